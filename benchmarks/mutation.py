"""The mutation campaign: python -m benchmarks.mutation [FOLDER...]

It breaks each confirmed step of the bundled notes and of the folders, keeps the mutants that are false, and counts
their verdicts. It exits 1 if a false mutant is proved, or if too many are tested or too few refuted.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.mutants import Mutant, mutants, read_again
from percproof.checking.gathering import Question, examine, question_of
from percproof.checking.judge import CONFIRMED, judge
from percproof.documents.model import Document
from percproof.documents.reading import UnreadableError, read_document
from percproof.documents.walking import find_files
from percproof.engines.prover import prove
from percproof.goals import Budget, Reading
from percproof.settings import Settings
from percproof.steps.step import Step
from percproof.subjects.loading import BUILT_IN

MOST_TESTED, LEAST_REFUTED = 0.002, 0.9
EVALUATOR_CASES = (20, 400)  # most false mutants fail at once
BUNDLED = str(files("percproof") / "demo")
DISCARDED = ("proved true", "no counterexample", "no value")


class Outcome(Struct, frozen=True):
    mutant: Mutant
    verdict: str  # or one of DISCARDED
    fooled_prover: bool = False


def why_discarded(reading: Reading, seed: int) -> str | None:
    """None if the evaluator finds it false. Its cases are not those of the check that is being measured."""
    for number, cases in enumerate(EVALUATOR_CASES, 1):
        budget = Budget(cases=cases, seed=seed + 1000 * number)
        attempt = examine(Question((reading,)), budget).attempts[-1]
        if attempt.trial.outcome == "fails":
            return None
        if attempt.proof or attempt.trial.exhaustive:
            return "proved true"
        if attempt.trial.outcome != "holds" and not attempt.trial.cases:
            return "no value"
    return "no counterexample"


def campaign(document: Document, settings: Settings, broken: Iterable[Mutant]) -> Iterator[Outcome]:
    false = []
    for mutant in broken:
        if reason := next(filter(None, (why_discarded(one, settings.budget.seed) for one in mutant.readings)), None):
            yield Outcome(mutant, reason)
        else:
            false.append(mutant)
    for mutant, step in read_again(document, settings, false):
        # A check asks the prover to confirm only what the numeric engine has passed. Here nothing shields it.
        proof = prove(mutant.reading.goal(), settings.budget)
        found = verdict(step, mutant.change[0], settings.budget)
        if found in CONFIRMED:  # it may only follow from another mutant of its batch
            ((_, alone),) = read_again(document, settings, [mutant])
            found = verdict(alone, mutant.change[0], settings.budget)
        yield Outcome(mutant, found, proof is not None)


def verdict(step: Step, edited: int, budget: Budget) -> str:
    """That of a check in which the step's premises are confirmed, but for the links of its own chain up to the edit."""
    broken = [isinstance(lemma.origin, int) and step.span[0] <= lemma.origin <= edited for lemma in step.lemmas]
    unconfirmed = Step((-1, -1), "unread")
    premises = tuple(
        replace(lemma, steps=(unconfirmed.span,) * is_broken)
        for lemma, is_broken in zip(step.lemmas, broken, strict=True)
    )
    alone = replace(step, lemmas=premises, facts=((),) * len(step.readings))
    ruling = judge([unconfirmed, alone], [None, examine(question_of(step), budget) if step.readings else None], {})[1]
    return "suspect" if ruling.suspect else ruling.verdict


def survey(paths: Sequence[str], settings: Settings, ways: int, verbose: bool) -> Counter[str]:
    counts = Counter[str]()
    for path in find_files(paths, settings):
        try:
            document = read_document(path, settings)
        except UnreadableError:
            continue
        for outcome in campaign(document, settings, mutants(document, settings, ways)):
            name = "fooled the prover" if outcome.fooled_prover else outcome.verdict
            counts[name] += 1
            if verbose or name in CONFIRMED or outcome.fooled_prover:
                print(f"{name}\t{_described(document, outcome.mutant)}", flush=True)
    return counts


def _described(document: Document, mutant: Mutant) -> str:
    (first, last), (start, end, new), text = mutant.step.span, mutant.change, document.text
    shown = " ".join(f"{text[first:start]}«{text[start:end]}¦{new}»{text[end:last]}".split())
    return f"{document.path}:{document.locate(first).line}\t{mutant.kind}\t{shown}"


def _false(counts: Counter[str]) -> int:
    return sum(count for name, count in counts.items() if name not in DISCARDED)


def meets_targets(bundled: Counter[str], others: Counter[str]) -> bool:
    both = bundled + others
    is_sound = not both["proved"] and not both["fooled the prover"] and both["tested"] <= MOST_TESTED * _false(both)
    return is_sound and bundled["refuted"] >= LEAST_REFUTED * _false(bundled) > 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--ways", type=int, default=8, help="mutants of each step")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print every mutant")
    options = parser.parse_args(arguments)
    settings = Settings(budget=Budget(seed=options.seed))
    bundled = survey([BUNDLED], replace(settings, subjects=BUILT_IN), options.ways, options.verbose)
    others = survey(options.folders, settings, options.ways, options.verbose)
    for title, counts in (("bundled notes", bundled), ("folders", others)):
        print(f"{title}: {_false(counts)} false mutants;", ", ".join(f"{n} {name}" for name, n in counts.most_common()))
    print(f"{time.process_time():.0f} s of CPU time")
    return int(not meets_targets(bundled, others))


if __name__ == "__main__":
    raise SystemExit(main())
