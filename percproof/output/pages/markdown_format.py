"""The Markdown report, in GitHub's dialect."""

import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from percproof.documents.model import Problem
from percproof.outcome import below_bar
from percproof.output.coverage import Cause, causes, claims, shares
from percproof.output.pages.errata import KEY, Erratum, errata, gravest_first, place, tally
from percproof.output.pages.excerpts import Excerpts, is_active, split_formulas, without_labels
from percproof.output.pages.figures import Drawing
from percproof.output.wording import hint_lead, plural
from percproof.results import CheckedFile, Result

_SIGNATURE = "<!-- Written by percproof. -->"
# GitHub refuses \operatorname and \mbox, and mistakes < and > for markup.
_SPELLINGS = (
    (re.compile(r"\\operatorname\*?\s*(\{[^{}]*\})"), r"\\mathop{\\mathrm\1}"),
    (re.compile(r"\\mbox\b"), r"\\text"),
    (re.compile("<"), r"\\lt "),
    (re.compile(">"), r"\\gt "),
    (re.compile(r"\\\|"), r"\\Vert "),  # a bar would end a table's cell
    (re.compile(r"\|"), r"\\vert "),
)
_UNTYPESETTABLE = re.compile(r"`|(?<!\\)\$|\\text[a-z]*\s*\{[^{}]*[<>|]")


def markdown_report(file: CheckedFile, name: str, figures: Mapping[str, Drawing], problems: Sequence[Problem]) -> str:
    """`figures` are keyed by the names of their files, beside the report."""
    excerpts = Excerpts(file.document)
    blocks = [
        _SIGNATURE,
        f"# Proof report: {_escape(name)}",
        f"[All reports]({'../' * name.count('/')}index.report.md)",
    ]
    blocks += [_totals(file.results), *_problems(problems), "## Errata"]
    groups = errata(file.results)
    if "Errors" not in groups:
        blocks.append("No step was refuted.")
    for title, group in groups.items():
        blocks.append(f"### {title}")
        blocks += (block for erratum in group for block in _erratum(erratum, excerpts))
    if found := causes(file.results):
        blocks += ["## Left open, by cause", "\n".join(map(_cause, found))]
    if figures:
        blocks += ["## Figures", *(block for target, drawing in figures.items() for block in _figure(target, drawing))]
    blocks += _steps(file, excerpts)
    if theorems := [result for result in file.results if result.source == "subject"]:
        blocks += [
            "## Background",
            "Theorems to compare with the prose. They pass no verdict on what is written there.",
        ]
        for theorem in theorems:
            blocks += [f"#### Beside {place(theorem)}", *_theorem(theorem)]
    return _join(blocks)


def markdown_index(files: Mapping[str, CheckedFile], problems: Sequence[Problem]) -> str:
    rows = [
        [f"[{_escape(name)}]({quote(name)}.report.md)", *(str(counts.get(kind, 0)) for kind in KEY)]
        for name, counts in gravest_first(files).items()
    ]
    results = [result for file in files.values() for result in file.results]
    totals = tally(results)
    rows += [["**All**", *(f"**{totals.get(kind, 0)}**" for kind in KEY)]] * (len(rows) > 1)
    key = "\n".join(f"- **{kind}:** {meaning}" for kind, meaning in KEY.items())
    return _join(
        [_SIGNATURE, "# Proof reports", _totals(results), _table(["Notes", *KEY], rows), *_problems(problems), key]
    )


def _totals(results: Sequence[Result]) -> str:
    return f"**{plural(len(claims(results)), 'claim')}:** {', '.join(shares(results).values())}."


def _cause(cause: Cause) -> str:
    line = f"- **{plural(len(cause.steps), 'claim')}:** {_text(cause.reason)} ({cause.places})"
    return "".join([line, *(f"\n  - {_hint(step)}" for step in cause.hinted)])


def _hint(step: Result) -> str:
    return f"{hint_lead(step)} {_code(step.hint, in_table=False)}"


def _erratum(erratum: Erratum, excerpts: Excerpts) -> Iterator[str]:
    step = erratum.step
    yield f"#### {place(step).capitalize()}: {_verdict(step)}"
    printed, corrected = excerpts.change(step) or (excerpts.printed(step), "")
    yield from ("**Printed**", _code(step.text) if step.verdict == "unread" and not corrected else _display(printed))
    if corrected:
        yield from ("**Probably meant**" if step.suspect else "**Should be**", _display(corrected))
    yield _labelled("Why", step.message)
    yield _witness(step)
    yield _labelled("Fix", step.fix.description if step.fix else "")
    yield f"**To settle it:** {_hint(step)}" if step.hint else ""
    if erratum.consequences:
        yield "**Consequences**"
    for other in erratum.consequences:
        yield f"- {place(other).capitalize()} ({other.verdict}): {_inline(excerpts.printed(other))}"
        yield f"  {_text(other.message)}"
    for theorem in erratum.theorems:
        yield from ("**Background**", *_theorem(theorem))


def _verdict(step: Result) -> str:
    return f"{step.verdict}, suspect" if step.suspect else step.verdict


def _theorem(theorem: Result) -> Iterator[str]:
    yield _text(theorem.text)
    yield f"*{theorem.verdict.capitalize()}* ({_text(theorem.method)}). {_text(theorem.message)}"
    yield "\n".join(f"1. {_text(step)}" for step in theorem.proof)
    yield _witness(theorem)


def _witness(result: Result) -> str:
    if (witness := result.witness) is None:
        return ""
    values = [f"{_inline(symbol)} = {_escape(value)}" for symbol, value in witness.values.items()]
    sides = [
        f"{side} side {_escape(value)}" for side, value in (("left", witness.left), ("right", witness.right)) if value
    ]
    return "**Witness:** " + "; ".join(", ".join(part) for part in (values, sides) if part)


def _figure(target: str, drawing: Drawing) -> Iterator[str]:
    illustration = drawing.illustration
    yield _escape(drawing.failure) or f"![{_escape(illustration.name)}]({quote(target)})"
    yield _text(illustration.caption)


def _steps(file: CheckedFile, excerpts: Excerpts) -> Iterator[str]:
    by_id = {result.id: result for result in file.results}
    steps = [result for result in file.results if result.source == "text"]
    rows = [
        [
            place(step),
            _code(step.text) if step.verdict == "unread" else _inline(excerpts.printed(step)),
            f"**{_verdict(step)}**" if below_bar(step, "qualified") else step.verdict,
            _text(step.message or step.method),
            "; ".join(dict.fromkeys(place(by_id[name]) for name in step.rests_on if name in by_id)),
        ]
        for step in steps
        if step.verdict != "given"
    ]
    counts = ([f"**{verdict}**", str(count), KEY[verdict]] for verdict, count in tally(file.results).items())
    yield from (
        "## Steps",
        _table(["Verdict", "Steps", "Meaning"], list(counts)),
        _table(["Place", "Step", "Verdict", "Why", "Rests on"], rows),
    )
    if given := dict.fromkeys(place(step) for step in steps if step.verdict == "given"):
        yield f"The given steps are at {'; '.join(given)}."


def _problems(problems: Sequence[Problem]) -> list[str]:
    return [f"> **{problem.severity}:** {_escape(f'{problem.path}: {problem.message}')}" for problem in problems]


def _labelled(label: str, text: str) -> str:
    return f"**{label}:** {_text(text)}" if text else ""


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = ("| " + " | ".join(cells) + " |" for cells in (header, ["---"] * len(header), *rows))
    return "\n".join(lines) if rows else ""


def _join(blocks: list[str]) -> str:
    return "\n\n".join(block.rstrip() for block in blocks if block.strip()) + "\n"


def _text(text: str) -> str:
    parts = [_inline(part) if is_formula else _escape(part) for part, is_formula in split_formulas(text)]
    # GitHub sees a formula only after a space or a bracket, and not before a letter.
    for at in range(1, len(parts), 2):
        parts[at - 1] = re.sub(r"(?<=[^\s(])$", " ", parts[at - 1])
        parts[at + 1] = re.sub(r"^(?=\w|$)", " ", parts[at + 1])
    return "".join(parts).strip()


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", re.sub(r"\s+", " ", text))


def _code(text: str, *, in_table: bool = True) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}".replace("|", r"\|" if in_table else "|")


def _tex(tex: str) -> str:
    """Empty for a formula that has to be shown as its source."""
    if is_active(tex) or _UNTYPESETTABLE.search(tex):
        return ""
    tex = without_labels(tex)
    for pattern, replacement in _SPELLINGS:
        tex = pattern.sub(replacement, tex)
    return " ".join(tex.split())


def _inline(tex: str) -> str:
    return f"$`{safe}`$" if (safe := _tex(tex)) else _code(tex)


def _display(tex: str) -> str:
    return f"```math\n{safe}\n```" if (safe := _tex(tex)) else _code(tex)
