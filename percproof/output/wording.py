"""The phrases that the terminal and machine formats share. All of them are safe to print."""

from percproof.documents.model import Position, Problem
from percproof.evidence import Witness
from percproof.output.readable import printable, readable, to_unicode
from percproof.results import Result, Verdict

MEANINGS: dict[Verdict, str] = {
    "refuted": "false under every reasonable reading",
    "qualified": "true only with a condition, or under a reading, that the text does not state",
    "proved": "true for every size and value that meets the assumptions",
    "tested": "no counterexample was found",
    "undecided": "understood, but neither shown nor refuted",
    "unread": "not understood",
    "given": "claims nothing",
}
SUSPECT = "probably wrong, although it was not refuted"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def opening(text: str) -> str:
    """Text that starts with a path, made fit to start a line: GitHub takes one that starts with :: for a command."""
    text = printable(text)
    return f"./{text}" if text.lstrip().startswith("::") else text


def place(result: Result) -> str:
    return opening(f"{result.path}:{place_in_file(result)}")


def place_in_file(at: Result | Position) -> str:
    return f"{f'cell {at.cell}:' if at.cell else ''}{at.line}:{at.column}"


def source(result: Result, limit: int = 60) -> str:
    """The step as its author typed it, on one short line."""
    text = printable(" ".join(result.text.split()))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def label(result: Result) -> str:
    return result.verdict if result.source == "text" else f"background, {result.verdict}"


def summary(result: Result) -> str:
    if result.source == "subject":
        return readable(f"{result.text} {result.message}".strip())
    text = readable(result.message or result.method or MEANINGS[result.verdict])
    return f"suspect: {text}" if result.suspect else text


def details(result: Result) -> list[tuple[str, str]]:
    """The witness and the remedy, as labelled lines."""
    return [*(_witness(result.witness) if result.witness else []), *remedies(result)]


def remedies(result: Result) -> list[tuple[str, str]]:
    lines = []
    if result.fix:
        lines.append(("fix", readable(result.fix.description)))
    if result.hint:
        lines.append(("hint", f"{hint_lead(result)} {printable(result.hint)}"))  # it is copied, so it stays LaTeX
    return lines


def hint_lead(result: Result) -> str:
    cell = f"cell {result.cell}, " if result.cell else ""
    return f"if that is meant, write above {cell}line {result.hint_edit.line if result.hint_edit else result.line}:"


def paragraph(result: Result) -> str:
    """All that there is to say of a result, without its place."""
    lines = [summary(result), *(f"{name}: {text}" for name, text in details(result))]
    if result.caused_by:
        lines.append(f"caused by: {printable(result.caused_by)}")
    return "\n".join(lines)


def _witness(witness: Witness) -> list[tuple[str, str]]:
    values = ", ".join(f"{to_unicode(symbol)} = {readable(value)}" for symbol, value in witness.values.items())
    lines = [("witness", values), ("left", readable(witness.left)), ("right", readable(witness.right))]
    return [(name, text) for name, text in lines if text]


def problem_line(problem: Problem) -> str:
    where = problem.path or "percproof"
    if problem.position:
        where += f":{place_in_file(problem.position)}"
    return opening(f"{where}: {problem.severity}: {problem.message}")
