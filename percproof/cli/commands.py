"""What each command does. Each returns the exit status."""

import os
import re
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import chdir, closing
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from percproof.baseline import Baseline, apply_baseline
from percproof.checking import pipeline
from percproof.checking.ranges import split_ranges
from percproof.cli import terminal
from percproof.cli.telling import Teller
from percproof.config import CONFIG_FILES, Config, find_config, require_trust, subject_names
from percproof.documents.model import Problem
from percproof.documents.reading import read_text
from percproof.documents.walking import find_files
from percproof.errors import UsageError, is_fault
from percproof.files import OWN_FOLDER
from percproof.outcome import Outcome, below_bar, require_formulas
from percproof.output import coverage, wording
from percproof.results import CheckedFile, Report, Result
from percproof.run.cache import cache_folder
from percproof.settings import Settings

DEMO_SUBJECTS = ("perceptron", "svm")  # each has notes of the same name
_PLACE = re.compile(r"(?P<path>.+?)(?::cell ?(?P<cell>\d{1,9}))?:(?P<line>\d{1,9})(?::(?P<column>\d{1,9}))?:?", re.S)


def run(arguments: Namespace) -> int:
    commands = {
        "check": check,
        "annotate": annotate,
        "demo": demo,
        "explain": explain,
        "verify": verify,
        "recheck": recheck,
        "server": server,
    }
    with terminal.reporting_errors():
        return commands[arguments.command](arguments)
    return 2


def check(arguments: Namespace) -> int:
    if arguments.diff and (arguments.format != "text" or "-" in arguments.paths):
        raise UsageError("--diff prints a patch for files, so it cannot go with --format or standard input")
    if arguments.watch and (arguments.write_baseline or "-" in arguments.paths):
        raise UsageError("--watch cannot go with --write-baseline or standard input")
    if arguments.since is not None and (arguments.watch or arguments.write_baseline or "-" in arguments.paths):
        raise UsageError("--since cannot go with --watch, --write-baseline or standard input")
    _require_folder(arguments.report)
    if arguments.watch:
        return _watch(arguments)
    paths, config, settings = _plan(arguments)
    baseline = _baseline(arguments, config)
    if arguments.since is not None:
        from percproof import since

        revisions = since.revisions(arguments.since, [*paths, *(lines.path for lines in settings.ranges)])
    # Whether a finding is known already, or where it stands among all the steps, is clear only at the end.
    waits = baseline or arguments.since is not None or arguments.all or arguments.diff
    teller = Teller(arguments.format) if arguments.format in ("text", "concise") and not waits else None
    with terminal.progress() as progress:
        report = require_formulas(pipeline.check_paths(paths, settings, progress, teller), arguments.allow_empty)
    if baseline and arguments.write_baseline:
        recorded = wording.plural(baseline.record(report, config.fail_on), "finding")
        terminal.tell([Problem(str(baseline.path), f"recorded {recorded}", "note")])
    outcome = apply_baseline(report, config.fail_on, baseline)
    if arguments.since is not None:
        with terminal.progress() as progress:
            outcome = since.apply_since(outcome, arguments.since, revisions, settings, progress)
    _present(outcome, arguments, settings, teller.told(outcome.report) if teller else ())
    return outcome.exit_code


def annotate(arguments: Namespace) -> int:
    from percproof.output.patch import patch

    paths, _, settings = _plan(arguments)
    if settings.ranges or "-" in paths:
        raise UsageError("annotate prints a patch for whole files, so it takes no range and no standard input")
    with terminal.progress() as progress:
        report = pipeline.check_paths(paths, settings, progress)
    content, problems = patch(report, settings.encoding, lambda step: step.hint_edit)
    terminal.write(content)
    settled = wording.plural(sum(bool(step.hint) for step in report.results), "step")
    remark = f"the patch confirms {settled}; keep only what is meant" if content else "no directive was found to help"
    terminal.tell([*report.problems, *problems, Problem("", remark, "note")])
    return 2 if Outcome(report).exit_code == 2 else 0


def _watch(arguments: Namespace) -> int:
    from percproof.watch import Watcher, saves

    paths, config, settings = _plan(arguments)
    if settings.ranges:
        raise UsageError("--watch cannot go with a range, as lines move when a file is edited")
    if missing := [path for path in paths if not os.path.exists(path)]:
        raise UsageError(f"cannot watch {missing[0]}: no such file or folder")
    watcher, shown = Watcher(), None
    configuration = [str(file) for name in CONFIG_FILES if (file := settings.root / name).exists()]
    with closing(watcher):
        for saved in saves([*paths, *config.macros, *configuration], watcher.files):
            previous, shown = shown, None
            with terminal.reporting_errors():  # such as a configuration that is saved half written
                paths, config, settings = _plan(arguments)
                with terminal.progress() as progress:
                    report = watcher.check(paths, settings, saved, progress)
                shown = apply_baseline(report, config.fail_on, _baseline(arguments, config))
                if shown != previous:
                    terminal.clear()
                    _present(shown, arguments, settings)
                    terminal.tell([Problem("", "watching for changes; Ctrl-C stops", "note")])
    return 0


def demo(arguments: Namespace) -> int:
    from importlib import resources

    _require_folder(arguments.report)
    settings = _settings(arguments, Config(subjects=DEMO_SUBJECTS), Path.cwd())
    notes = [resources.files("percproof") / "demo" / f"{subject}.md" for subject in DEMO_SUBJECTS]
    documents = [read_text(file.read_text(encoding="utf-8"), f"percproof/demo/{file.name}") for file in notes]
    with terminal.progress() as progress:
        outcome = Outcome(pipeline.check_documents(documents, settings, progress))
    _present(outcome, arguments, settings)
    return 2 if outcome.exit_code == 2 else 0


def explain(arguments: Namespace) -> int:
    from percproof.output.explain import render

    place = _PLACE.fullmatch(arguments.place)
    if not place:
        raise UsageError(f"{arguments.place!r} is not FILE:LINE, or FILE:cellN:LINE in a notebook")
    if Path(place["path"]).is_dir():
        raise UsageError(f"{place['path']} is a folder")
    _, settings = _configure(arguments, [place["path"]])
    with terminal.progress() as progress:
        report = pipeline.check_paths([place["path"]], settings, progress)
    terminal.tell(report.problems)
    if not report.files:
        return 2
    cell, line, column = (int(place[name]) if place[name] else None for name in ("cell", "line", "column"))
    terminal.show(render(report, _results_at(report.files[0], cell, line or 0, column)))
    return 2 if any(is_fault(problem.message) for problem in report.problems) else 0


def verify(arguments: Namespace) -> int:
    from percproof.output.explain import render

    report = pipeline.check_formula(arguments.formula, arguments.assume, _configure(arguments, [])[1])
    outcome = Outcome(report, fail_on="undecided")  # the user asks whether it holds, and "perhaps" is not yes
    if arguments.format == "json":
        _print(outcome, "json")
    else:
        terminal.show(render(Report(tuple(map(_formula_alone, report.files))), report.results))
        terminal.tell(report.problems)
    if not outcome.exit_code and all(step.verdict == "given" for step in outcome.steps):
        raise UsageError("the formula makes no claim to check")
    return 2 if any(step.verdict == "unread" for step in outcome.steps) else outcome.exit_code


def recheck(arguments: Namespace) -> int:
    from percproof.checking import certificates

    directory = Path(arguments.directory).absolute()
    with chdir(OWN_FOLDER):
        checked = certificates.recheck(directory)
    if not checked:
        raise UsageError(f"no certificates in {arguments.directory}; `percproof check --report DIR` writes them")
    for name, status, detail in checked:
        if status != "verified":
            terminal.show(wording.opening(f"{name}: {status}: {detail}") + "\n")
    totals = Counter(status for _, status, _ in checked)
    parts = ", ".join(f"{totals[status]} {status}" for status in ("verified", "cross-checked", "invalid"))
    terminal.show(f"{wording.plural(len(checked), 'certificate')}: {parts}\n")
    return int(totals["invalid"] > 0)


def server(arguments: Namespace) -> int:
    from percproof.server.projects import Options
    from percproof.server.protocol import serve

    serve(
        Options(arguments.trust_config, arguments.jobs, arguments.seed, None if arguments.no_cache else cache_folder())
    )
    return 0


def _require_folder(path: str | None) -> None:
    """Before the check, which may be long. `--report notes.md` is an easy slip."""
    if path and os.path.isfile(path):
        raise UsageError(f"--report takes a folder, and {path} is a file")


def _formula_alone(file: CheckedFile) -> CheckedFile:
    """Without the directive that makes it a claim, which the user did not type."""
    text = file.document.text
    return replace(file, document=replace(file.document, text=text[: text.rfind("$") + 1]))


def _plan(arguments: Namespace) -> tuple[Sequence[str], Config, Settings]:
    named, ranges = split_ranges(arguments.paths)
    config, settings = _configure(arguments, [*named, *(lines.path for lines in ranges)])
    paths = named if arguments.paths else config.paths
    if not paths and not ranges:
        raise UsageError("nothing to check: name a file or a folder, or set paths in percproof.toml")
    if vars(arguments).get("force_exclude"):
        walked = set(map(os.path.realpath, find_files(config.paths or [str(settings.root)], settings)))
        paths = [path for path in paths if not os.path.isfile(path) or os.path.realpath(path) in walked]
        ranges = tuple(
            each for each in ranges if not os.path.isfile(each.path) or os.path.realpath(each.path) in walked
        )
    if ranges:  # a file that is also named whole is checked whole
        whole = set(map(os.path.realpath, find_files(paths, settings)))
        ranges = tuple(each for each in ranges if os.path.realpath(each.path) not in whole)
    return paths, config, replace(settings, ranges=ranges)


def _baseline(arguments: Namespace, config: Config) -> Baseline | None:
    if arguments.write_baseline:
        return Baseline.read(Path(arguments.write_baseline), missing_ok=True)
    return Baseline.read(Path(config.baseline)) if config.baseline else None


def _configure(arguments: Namespace, paths: Sequence[str]) -> tuple[Config, Settings]:
    config, root = find_config(paths)
    flags = vars(arguments)
    if not arguments.trust_config:
        # A key counts if this command has a flag for it, and the flag was not given.
        unused = {key for key in ("paths", "macros", "baseline") if flags.get(key, "") not in (None, [])}
        unused |= {key for key, flag in (("subjects", "subjects"), ("baseline", "write_baseline")) if flags.get(flag)}
        line = shlex.join(["percproof", arguments.command, "--trust-config", *arguments.words[1:]])
        require_trust(config, root, unused, f"run: {line}")
    config = config.overridden(
        subjects=subject_names(",".join(arguments.subjects) if flags.get("subjects") else None),
        **{name: flags.get(name) for name in ("macros", "encoding", "fail_on", "baseline")},
    )
    return config, _settings(arguments, config, root)


def _settings(arguments: Namespace, config: Config, root: Path) -> Settings:
    settings = config.settings(root)
    budget = settings.budget if arguments.seed is None else replace(settings.budget, seed=arguments.seed)
    return replace(settings, budget=budget, jobs=arguments.jobs, cache=None if arguments.no_cache else settings.cache)


def _results_at(file: CheckedFile, cell: int | None, line: int, column: int | None) -> list[Result]:
    in_cell = [result for result in file.results if result.cell == cell]
    on_line = [result for result in in_cell if result.line <= line <= result.end_line]
    if on_line:
        starting = [result for result in on_line if (result.line, result.column) == (line, column)]
        return starting or on_line
    if not file.results:
        raise UsageError(f"{file.document.path} has no step")
    nearest = min(file.results, key=lambda result: (abs((result.cell or 0) - (cell or 0)), abs(result.line - line)))
    raise UsageError(f"there is no step on that line; the nearest is at {wording.place(nearest)}")


def _print(outcome: Outcome, style: str, everything: bool = False, told: Collection[str] = ()) -> None:
    module = import_module(f"percproof.output.{'json_format' if style == 'json' else style}")
    if style in ("text", "concise"):
        terminal.show(module.render(outcome, everything, told))
        if style == "concise" and outcome.report.files:
            terminal.show(coverage.totals_line(outcome) + "\n")
    else:
        terminal.write(module.render(outcome))
    terminal.tell(outcome.report.problems)


def _without_guesses(outcome: Outcome) -> Report:
    """A suspect may be right as it stands, so its fix is applied only for a user who fails the run on suspects."""

    def sure(file: CheckedFile) -> CheckedFile:
        return replace(file, results=tuple(r for r in file.results if not r.suspect or below_bar(r, outcome.fail_on)))

    return replace(outcome.report, files=tuple(map(sure, outcome.news.files)))


def _present(outcome: Outcome, arguments: Namespace, settings: Settings, told: Collection[str] = ()) -> None:
    if getattr(arguments, "diff", False):
        from percproof.output.patch import patch

        content, problems = patch(_without_guesses(outcome), settings.encoding)
        terminal.write(content)
        terminal.tell([*outcome.report.problems, *problems])
    elif arguments.command == "demo" and arguments.format == "text" and not arguments.all:
        from percproof.output.text import digest

        terminal.show(digest(outcome))
        terminal.tell(outcome.report.problems)
    else:
        _print(outcome, arguments.format, arguments.all, told)
    if arguments.report and outcome.report.files:
        from percproof.output.reports import write_reports

        write_reports(outcome.report, Path(arguments.report))
