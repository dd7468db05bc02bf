"""What a report opens with: each root cause once, with its consequences, and the steps that their author doubts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from percproof.output.text import theorems_at
from percproof.output.wording import MEANINGS
from percproof.results import Result, Verdict


@dataclass(frozen=True)
class Erratum:
    step: Result
    consequences: tuple[Result, ...]
    theorems: tuple[Result, ...]  # those at the line of a doubted step


def errata(results: tuple[Result, ...]) -> dict[str, list[Erratum]]:
    """By the title of each group that is not empty, gravest first."""
    steps = {result.id: result for result in results if result.source == "text"}
    consequences = defaultdict(list)
    for step in steps.values():
        if (root := _root(step, steps)) is not step:
            consequences[root.id].append(step)
    explained = {step.id for group in consequences.values() for step in group}
    titles = {"refuted": "Errors", "qualified": "True only with a condition"}
    groups: dict[str, list[Erratum]] = {title: [] for title in (*titles.values(), "Doubted by the author")}
    for step in steps.values():
        faulty = step.verdict in titles and step.id not in explained
        if faulty or step.doubted:
            beside = theorems_at(step, results) if step.doubted else []
            erratum = Erratum(step, tuple(consequences[step.id]), tuple(beside))
            groups[titles[step.verdict] if faulty else "Doubted by the author"].append(erratum)
    return {title: group for title, group in groups.items() if group}


def _root(step: Result, steps: dict[str, Result]) -> Result:
    root, seen = step, {step.id}
    while root.caused_by in steps and steps[root.caused_by].verdict in {"refuted", "qualified"}:
        if root.caused_by in seen:
            return step
        seen.add(root.caused_by)
        root = steps[root.caused_by]
    return root


def tally(results: Iterable[Result]) -> dict[Verdict, int]:
    """The verdicts that occur among the text's own steps, gravest first."""
    counts = Counter(result.verdict for result in results if result.source == "text")
    return {verdict: counts[verdict] for verdict in MEANINGS if counts[verdict]}


def place(result: Result) -> str:
    lines = f"line {result.line}" if result.line == result.end_line else f"lines {result.line}–{result.end_line}"
    return lines if result.cell is None else f"cell {result.cell}, {lines}"
