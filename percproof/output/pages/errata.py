"""What a report opens with: each root cause once, with its consequences, and the steps that their author doubts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from percproof.outcome import standing
from percproof.output.grouping import root_cause, theorems_at
from percproof.output.wording import MEANINGS, SUSPECT
from percproof.results import CheckedFile, Result

KEY = {"refuted": MEANINGS["refuted"], "suspect": SUSPECT} | {str(name): text for name, text in MEANINGS.items()}
_TITLES = {"refuted": "Errors", "suspect": "Suspect steps", "qualified": "True only with a condition"}
_DOUBTED = "Doubted by the author"


class Erratum(Struct, frozen=True):
    step: Result
    consequences: tuple[Result, ...]
    theorems: tuple[Result, ...]  # those at the line of a doubted step


def errata(results: tuple[Result, ...]) -> dict[str, list[Erratum]]:
    """By the title of each group that is not empty, gravest first."""
    steps = {result.id: result for result in results if result.source == "text"}
    causes = {name: step for name, step in steps.items() if standing(step) in _TITLES}
    consequences = defaultdict(list)
    for step in steps.values():
        if (root := root_cause(step, causes)) is not step:
            consequences[root.id].append(step)
    explained = {step.id for group in consequences.values() for step in group}
    groups: dict[str, list[Erratum]] = {title: [] for title in (*_TITLES.values(), _DOUBTED)}
    for step in steps.values():
        faulty = standing(step) in _TITLES and step.id not in explained
        if faulty or step.doubted:
            beside = theorems_at(step, results) if step.doubted else []
            erratum = Erratum(step, tuple(consequences[step.id]), tuple(beside))
            groups[_TITLES[standing(step)] if faulty else _DOUBTED].append(erratum)
    return {title: group for title, group in groups.items() if group}


def tally(results: Iterable[Result]) -> dict[str, int]:
    """The verdicts that occur among the text's own steps, gravest first. The suspect ones are counted apart."""
    counts = Counter[str](standing(result) for result in results if result.source == "text")
    return {name: counts[name] for name in KEY if counts[name]}


def gravest_first(files: Mapping[str, CheckedFile]) -> dict[str, dict[str, int]]:
    """The tally of each file, by its name."""
    tallies = {name: tally(file.results) for name, file in files.items()}
    return dict(sorted(tallies.items(), key=lambda item: [-item[1].get(kind, 0) for kind in _TITLES]))


def place(result: Result) -> str:
    lines = f"line {result.line}" if result.line == result.end_line else f"lines {result.line}–{result.end_line}"
    return lines if result.cell is None else f"cell {result.cell}, {lines}"
