"""The way through: file, document, steps, evidence, verdicts, report."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.checking import advice, faults, fixes, gathering
from percproof.checking.adding import added
from percproof.checking.deciding import job_of, results_of, try_repairs
from percproof.checking.early import EarlyFindings, OnFinding
from percproof.checking.judge import Answer, judge, judge_theorem
from percproof.checking.presenting import Presenter
from percproof.checking.ranges import end_of_context, files_to_read, is_selected, ranges_in
from percproof.checking.recalling import Meaning, recall
from percproof.checking.theorems import check_theorem
from percproof.documents.directives import DirectiveError, parse_directive
from percproof.documents.files import Shelf, UnreadableError
from percproof.documents.model import Directive, Document, Problem, Prose
from percproof.documents.reading import read_document, read_text
from percproof.errors import is_fault
from percproof.evidence import Finding, Interrupted
from percproof.expr.tree import Span
from percproof.goals import Budget
from percproof.results import CheckedFile, Illustration, Report, Result
from percproof.run.cache import Cache
from percproof.run.runner import Job, Runner
from percproof.settings import Annotation, LineRange, Settings
from percproof.steps.step import Step
from percproof.subjects.loading import BUILT_IN, code_of, key_of, load_subject
from percproof.subjects.parts import Figure, Subject, Theorem
from percproof.subjects.placing import Placer, as_used, gives_notation, mentions_any

if TYPE_CHECKING:
    from percproof.steps.interpretation import Interpretation

Progress = Callable[[int, int], None] | None
OnSteps = Callable[[Sequence[Step], int], None]  # as for `interpret`
# It may also return the answers for the steps, if it has waited for them.
Interpreter = Callable[["Source", OnSteps], tuple["Interpretation", list[Answer] | None]]
_LONG = 100_000  # characters
_DELIMITERS = re.compile(r"^\s*(?:\$+|\\[(\[])|(?:\$+|\\[)\]])\s*$")
_COMMENT = re.compile(r"(?<![\\\d])%.*")


class Source(Struct, frozen=True):
    """What there is to interpret."""

    document: Document
    subjects: dict[str, Subject]
    annotations: list[tuple[str, Directive]]
    until: int  # the offset from which no step is needed
    defers: bool = False  # what the engines are asked of it depends on what its subjects prove


class _File(Struct):
    document: Document
    subjects: dict[str, Subject]
    meaning: Meaning
    interpretation: Callable[[], Interpretation]  # all of it, which only a figure needs
    theorems: list[tuple[str, Theorem, int]]
    ranges: tuple[LineRange, ...]
    defers: bool
    answers: list[Answer] = field(default_factory=list)
    keys: list[bytes | None] = field(default_factory=list)  # of the steps' jobs, unless it came with its answers
    theorem_keys: list[bytes] = field(default_factory=list)


def check_paths(
    paths: Sequence[str], settings: Settings, progress: Progress = None, on_finding: OnFinding | None = None
) -> Report:
    documents, problems, shelf = [], list[Problem](), Shelf()
    for path in files_to_read(paths, settings, problems):
        with faults.contained(path, problems):
            try:
                documents.append(read_document(path, settings, shelf))
            except UnreadableError as error:
                problems.append(Problem(error.path, error.reason))
    report = check_documents(documents, settings, progress, on_finding)
    return replace(report, problems=(*problems, *report.problems))


def check_formula(latex: str, assume: Sequence[str], settings: Settings) -> Report:
    """The formula is taken as a claim, whatever its shape."""
    stated = tuple(f"assume {text}" if "$" in text else f"assume ${text}$" for text in assume)
    formula = " ".join(_DELIMITERS.sub("", _COMMENT.sub("", latex)).split())
    document = read_text(f"$${formula}$$ <!-- percproof: claim for all values -->\n", "<formula>")
    return check_documents([document], replace(settings, annotations=(Annotation(stated),)), advises=False)


def check_documents(
    documents: Sequence[Document],
    settings: Settings,
    progress: Progress = None,
    on_finding: OnFinding | None = None,
    *,
    advises: bool = True,
) -> Report:
    """A long check tells `on_finding` of refuted and suspect steps as it goes. The report has them too."""
    with runner_for(settings, progress) as runner:
        runner.anticipate(gathering.warm_up, repr([settings.subjects, *(document.text for document in documents)]))
        is_long = sum(len(document.text) for document in documents) > _LONG and not settings.ranges
        early = EarlyFindings(runner, settings.budget, on_finding) if on_finding and is_long else None

        def interpreter(source: Source, on_steps: OnSteps) -> tuple[Interpretation, None]:
            def start_jobs(steps: Sequence[Step], offset: int) -> None:
                """The engines need not wait until all has been interpreted."""
                due = () if settings.ranges or source.defers else steps
                for job in filter(None, (job_of(step, settings.budget) for step in due)):
                    runner.submit(job)
                on_steps(steps, offset)
                runner.poll(wait=False)

            return _interpreted(source, start_jobs)

        return check_with(
            runner,
            documents,
            settings,
            interpreter,
            recalls=True,
            early=early,
            trying_hints=interpreter if advises else None,
        )


def advised(
    runner: Runner, file: CheckedFile, settings: Settings, interpreter: Interpreter, problems: list[Problem]
) -> CheckedFile:
    """The runner knows the evidence on the steps that a directive leaves alone, so a trial repeats none of that."""
    with faults.contained(file.document.path, problems):
        return advice.advised(
            file, settings, lambda copy: check_with(runner, [copy], settings, interpreter), runner.cache
        )
    return file


def runner_for(settings: Settings, progress: Progress = None) -> Runner:
    return Runner(settings, progress, salt="".join(map(code_of, _chosen(settings))))


def _chosen(settings: Settings) -> dict[str, Subject]:
    return {key: load_subject(key) for key in map(key_of, settings.subjects)}


def _interpreted(source: Source, on_steps: OnSteps) -> tuple[Interpretation, None]:
    from percproof.steps.interpretation import interpret  # slow to import, and a cached run does without

    return interpret(source.document, source.subjects, source.annotations, None, on_steps, until=source.until), None


def check_with(
    runner: Runner,
    documents: Sequence[Document],
    settings: Settings,
    interpreter: Interpreter,
    *,
    recalls: bool = False,
    core_first: bool = False,
    early: EarlyFindings | None = None,
    trying_hints: Interpreter | None = None,
) -> Report:
    """If it `recalls`, the steps of a document are taken from the cache, and stored there. Hints need an interpreter
    for the copies in which they are tried."""
    subjects, kept = _chosen(settings), runner.cache if recalls else None
    passes, checked, problems, reasons = [], [], list[Problem](), set[str]()
    for document in documents:
        with faults.contained(document.path, problems):
            own = _read(document, subjects, settings, problems, kept, interpreter, early, core_first)
            for file in (file for file in own if not file.defers):
                _submit(runner, file, settings.budget)
            passes.append(own)
    if early:
        early.finish()
    for own in passes:  # the workers are meanwhile busy with the later files
        with faults.contained(own[0].document.path, problems):
            together = _together(runner, own, settings.budget, reasons)
            checked.append(advised(runner, together, settings, trying_hints, problems) if trying_hints else together)
    problems += faults.as_problems(checked, sorted(filter(is_fault, reasons)))
    return Report(tuple(checked), (*problems, *_suggestion([own[-1] for own in passes], settings)))


def _together(runner: Runner, passes: Sequence[_File], budget: Budget, reasons: set[str]) -> CheckedFile:
    core, informed = passes[0], passes[-1]
    checked = _checked(runner, informed, budget, reasons)
    if core is informed:
        return checked
    if core.defers:
        # A proof in the subjects' notation outranks the core's counterexample, so that need not be explained.
        proved = {result.span for result in checked.results if (result.source, result.verdict) == ("text", "proved")}
        _submit(runner, core, budget, proved, asked=set(informed.keys))
    own = _checked(runner, core, budget, reasons)
    results = added(own.results, checked.results, gives_notation(informed.subjects.values()))
    return replace(checked, results=tuple(sorted(results, key=_place)))


def _place(result: Result) -> tuple[int, int, bool, int]:
    return result.cell or 0, result.line, result.source == "subject", result.column


def _submit(
    runner: Runner, file: _File, budget: Budget, proved: Container[Span] = (), asked: Container[bytes | None] = ()
) -> None:
    """Of a step that is `proved` already, only a confirmation is sought, unless all was `asked` of it anyway."""

    def key_of_step(step: Step | None) -> bytes | None:
        job = job_of(step, budget) if step else None
        if step and job and step.span in proved and runner.key(job) not in asked:
            job = job_of(step, budget, is_bare=True)
        return runner.submit(job) if job else None

    file.keys = [] if file.answers else list(map(key_of_step, _needed(file)))
    theorems = (Job(check_theorem, (key, theorem.name), Finding) for key, theorem, _ in file.theorems)
    file.theorem_keys = list(map(runner.submit, theorems))


def _needed(file: _File) -> list[Step | None]:
    """The steps on the chosen lines, and their premises: what follows from a refuted step must not be confirmed."""
    steps = file.meaning.steps
    needed = {at for at, step in enumerate(steps) if is_selected(step.span, file.document, file.ranges)}
    positions = {step.span: at for at, step in enumerate(steps)}
    for at in reversed(range(len(steps))) if file.ranges else ():
        if at in needed:
            needed |= {positions[span] for span in steps[at].premises if span in positions}
    chains = {steps[at].chain for at in needed} - {-1}  # the other links of a chain are weighed too
    needed |= {at for at, step in enumerate(steps) if step.chain in chains}
    return [step if at in needed else None for at, step in enumerate(steps)]


def read_meaning(document: Document, settings: Settings) -> tuple[Interpretation, list[Problem]]:
    """How a check would understand the document, without checking it."""
    problems: list[Problem] = []
    return _read(document, _chosen(settings), settings, problems, None, _interpreted)[-1].interpretation(), problems


def _read(
    document: Document,
    chosen: Mapping[str, Subject],
    settings: Settings,
    problems: list[Problem],
    kept: Cache | None,
    interpreter: Interpreter,
    early: EarlyFindings | None = None,
    core_first: bool = False,
) -> list[_File]:
    """As the core reads it, and then as it is read with its subjects, if it has any."""
    problems += document.problems
    annotations = list(_annotations(document, settings, problems))
    subjects = _suited(chosen, document)
    for directive in (*document.pieces, *(directive for _, directive in annotations)):
        if isinstance(directive, Directive) and directive.keyword == "with":
            subjects |= _named(directive, document, chosen, problems)
    annotations = [entry for entry in annotations if entry[1].keyword != "with"]
    ranges = ranges_in(document, settings, problems)
    others = (name for name in BUILT_IN if name not in subjects and settings.finds_subjects)
    suited = _suited({name: load_subject(name) for name in others}, document)
    # A subject looks at the whole text, and may explain away what the core finds.
    until, early = (len(document.text), None) if subjects or suited else (end_of_context(document, ranges), early)
    core = Source(document, {}, annotations, until, defers=gives_notation(_as_used(subjects, document).values()))

    def informed() -> _File:
        source = Source(document, _as_used(subjects, document), annotations, until)
        return _pass(source, ranges, kept, interpreter, lambda *_: None)

    # The workers would wait for it. But the core may yet find more subjects, and an editor shows its results first.
    ahead = informed() if core.defers and not (suited or core_first) else None
    passes = [_pass(core, ranges, kept, interpreter, lambda steps, _: early.take(document, steps) if early else None)]
    if early:
        early.take_all(document, passes[0].meaning.steps)
    if suited and (found := _by_their_roles(passes[0], suited)):
        message = f"checked --with {','.join(found)}, whose roles were found in it; --with '' turns that off"
        problems.append(Problem(document.path, message, "note"))
        subjects |= found
    if subjects:
        passes.append(ahead or informed())
    problems += passes[-1].meaning.problems
    return passes


def _as_used(subjects: Mapping[str, Subject], document: Document) -> dict[str, Subject]:
    return {key: as_used(subject, document.text) for key, subject in subjects.items()}


def _by_their_roles(core: _File, suited: Mapping[str, Subject]) -> dict[str, Subject]:
    from percproof.steps.duties import has_roles, statements_of  # slow to import

    statements = statements_of(core.meaning.steps, core.document.text)
    return {name: subject for name, subject in suited.items() if has_roles(subject, statements)}


def _pass(
    source: Source, ranges: tuple[LineRange, ...], kept: Cache | None, interpreter: Interpreter, on_steps: OnSteps
) -> _File:
    document, subjects = source.document, source.subjects
    answers: list[Answer] = []

    @cache
    def interpretation() -> Interpretation:
        interpreted, answered = interpreter(source, on_steps)
        # A role or a subject may change what is asked of a step after its early answer.
        is_stale = source.defers or any(step.obligation for step in interpreted.steps)
        answers.extend(() if is_stale else answered or ())
        return interpreted

    def understood() -> Meaning:
        placer = Placer(document.text if subjects else "")
        wanted = [theorem.terms for subject in subjects.values() for theorem in subject.theorems]
        wanted += [figure.terms for subject in subjects.values() for figure in subject.figures]
        places = {tuple(terms): placer.place(terms) for terms in wanted}
        return Meaning(interpretation().steps, interpretation().problems, places, source.until)

    if kept and set(subjects) <= set(BUILT_IN):
        inputs = document, list(subjects), source.annotations
        meaning = recall(kept, document.path + "\0" * bool(subjects), inputs, source.until, understood)
    else:
        meaning = understood()
    meaning = meaning.before(source.until, document)
    placed = [(key, t, meaning.places[tuple(t.terms)]) for key, subject in subjects.items() for t in subject.theorems]
    theorems = [(key, t, at) for key, t, at in placed if at is not None and is_selected((at, at), document, ranges)]
    return _File(document, subjects, meaning, interpretation, theorems, ranges, source.defers, answers)


def _suited(subjects: Mapping[str, Subject], document: Document) -> dict[str, Subject]:
    return {key: subject for key, subject in subjects.items() if mentions_any(subject.terms, document.text)}


def _annotations(document: Document, settings: Settings, problems: list[Problem]) -> Iterator[tuple[str, Directive]]:
    path, root = Path(document.path).resolve(), settings.root.resolve()
    relative = path.relative_to(root) if path.is_relative_to(root) else Path(path.name)
    for annotation in settings.annotations:
        from pathspec import GitIgnoreSpec  # slow to import, and seldom needed

        if GitIgnoreSpec.from_lines([annotation.files]).match_file(relative):
            for text in annotation.directives:
                try:
                    yield annotation.section, parse_directive(text)
                except DirectiveError as error:
                    problems.append(Problem(document.path, f"{text}: {error}"))


def _named(
    directive: Directive, document: Document, chosen: Mapping[str, Subject], problems: list[Problem]
) -> dict[str, Subject]:
    """A document may name a subject of ours, or one that is already loaded. It never loads code."""
    found = {}
    for name in re.findall(r"[^\s,]+", " ".join(piece.text for piece in directive.pieces if isinstance(piece, Prose))):
        key = next((key for key, subject in chosen.items() if subject.name == name), name)
        if key in chosen or key in BUILT_IN:
            found[key] = load_subject(key)
        else:
            message = f"{name} is not a built-in subject; only --with or the configuration can load another"
            problems.append(Problem(document.path, message, "error", document.locate(directive.start)))
    return found


def _checked(runner: Runner, file: _File, budget: Budget, reasons: set[str]) -> CheckedFile:
    """`reasons` gains those for which any of its jobs was stopped."""
    steps = file.meaning.steps

    def is_wanted(position: int) -> bool:
        return is_selected(steps[position].span, file.document, file.ranges)

    runner.wait_for([key for key in (*file.keys, *file.theorem_keys) if key is not None])
    answers = file.answers or [None if key is None else runner.result(key) for key in file.keys]
    findings = list(map(runner.result, file.theorem_keys))
    candidates = fixes.candidates(steps, answers, judge(steps, answers, {}))
    mended = try_repairs(runner, candidates, budget)
    reasons.update(one.reason for one in (*answers, *findings, *mended.values()) if isinstance(one, Interrupted))
    presenter = Presenter(file.document, steps)
    results = results_of(presenter, answers, candidates, mended, is_wanted, partial(runner.poll, wait=False))
    for (_, theorem, offset), finding in zip(file.theorems, findings, strict=True):
        results.append(presenter.theorem(theorem, offset, finding, judge_theorem(finding)))
    results.sort(key=_place)
    return CheckedFile(file.document, tuple(results), tuple(_illustrations(file)), is_whole=not file.ranges)


def _illustrations(file: _File) -> Iterator[Illustration]:
    for figure in (figure for subject in file.subjects.values() for figure in subject.figures):
        if (offset := file.meaning.places[tuple(figure.terms)]) is not None:
            at = file.document.locate(offset)
            yield Illustration(
                figure.name, figure.caption, at.line, at.cell, partial(_draw, figure, file.interpretation, offset)
            )


def _draw(figure: Figure, interpretation: Callable[[], Interpretation], offset: int, canvas: object) -> None:
    figure.draw(canvas, next(passage for (_, end), passage in interpretation().passages if offset < end))


def _suggestion(files: Sequence[_File], settings: Settings) -> list[Problem]:
    if settings.subjects or not settings.finds_subjects:
        return []
    built_in = {name: load_subject(name) for name in BUILT_IN}
    likely = [(file, name) for file in files if not file.subjects for name in _suited(built_in, file.document)]
    if not likely:
        return []
    names = ",".join(sorted({name for _, name in likely}))
    return [Problem(likely[0][0].document.path, f"this looks like a known subject: --with {names} checks more", "note")]
