"""The mutation campaign: python -m benchmarks.mutation [FOLDER...]

It breaks each step of the bundled notes and of the folders, and counts the verdicts: those of the false mutants of
confirmed steps, and those of all mutants of the others. It exits 1 if a false mutant is proved, if too many are tested
or too few refuted, or if a mutant of an unconfirmed step is confirmed and is not true.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.mutants import Mutant, mutants, read_again
from benchmarks.notes import BUNDLED, documents_in
from percproof.checking.gathering import Question, examine
from percproof.checking.judge import CONFIRMED
from percproof.documents.model import Document
from percproof.engines.prover import prove
from percproof.goals import Budget, Reading
from percproof.settings import Settings
from percproof.subjects.loading import BUILT_IN

MOST_TESTED, LEAST_REFUTED = 0.002, 0.9
EVALUATOR_CASES = (20, 400)  # most false mutants fail at once
DISCARDED = ("proved true", "no counterexample", "no value")
# What the evaluator may find of a confirmed mutant of a step that was not confirmed.
TRUE, FOLLOWS = "confirmed and true", "confirmed, and true given earlier lines"


class Outcome(Struct, frozen=True):
    mutant: Mutant
    verdict: str  # or one of DISCARDED, TRUE or FOLLOWS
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
    seed, kept = settings.budget.seed, []
    for mutant in broken:
        readings = mutant.readings if mutant.was in CONFIRMED else ()
        if reason := next(filter(None, (why_discarded(one, seed) for one in readings)), None):
            yield Outcome(mutant, reason)
        else:
            kept.append(mutant)
    for mutant, found in read_again(document, settings, kept):
        if found in CONFIRMED:  # it may only follow from another mutant of its batch
            ((_, found),) = read_again(document, settings, [mutant])
        if mutant.was in CONFIRMED:
            # A check asks the prover to confirm only what the numeric engine has passed. Here nothing shields it.
            yield Outcome(mutant, found, prove(mutant.reading.goal(), settings.budget) is not None)
        else:
            yield Outcome(mutant, (found in CONFIRMED and _why_true(mutant, seed)) or found)


def _why_true(mutant: Mutant, seed: int) -> str | None:
    """Earlier lines count only if they leave the symbols free, or the step may be their solution."""
    step, budget = mutant.step, Budget(cases=EVALUATOR_CASES[-1], seed=seed + 1000)
    if why_discarded(mutant.reading, seed) in ("proved true", "no counterexample"):
        return TRUE
    for at in step.following:
        reading = replace(step.readings[at], statement=mutant.reading.statement, lemmas=())
        trial = examine(Question((reading,)), budget).attempts[-1].trial
        if trial.outcome == "holds" and (step.may_collapse or not trial.collapses):
            return FOLLOWS
    return None


def survey(paths: Sequence[str], settings: Settings, ways: int, verbose: bool) -> dict[str, Counter[str]]:
    """The counts, by the verdict of the unbroken step. Proved and tested steps are together, as "confirmed"."""
    counts = defaultdict[str, Counter[str]](Counter)
    for document in documents_in(paths, settings):
        for outcome in campaign(document, settings, mutants(document, settings, ways)):
            name, was = "fooled the prover" if outcome.fooled_prover else outcome.verdict, outcome.mutant.was
            counts["confirmed" if was in CONFIRMED else was][name] += 1
            if verbose or name in (*CONFIRMED, FOLLOWS) or outcome.fooled_prover:
                print(f"{was} -> {name}\t{_described(document, outcome.mutant)}", flush=True)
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


def confirms_no_open_step(counts: Mapping[str, Counter[str]]) -> bool:
    return not any(counts[was][verdict] for was in counts.keys() - {"confirmed"} for verdict in CONFIRMED)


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
        print(f"{title}: {_false(counts['confirmed'])} false mutants of confirmed steps")
        for was, row in sorted(counts.items()):
            print(f"  from {was}:", ", ".join(f"{n} {name}" for name, n in row.most_common()))
    print(f"{time.process_time():.0f} s of CPU time")
    is_met = meets_targets(bundled["confirmed"], others["confirmed"])
    return int(not (is_met and confirms_no_open_step(bundled) and confirms_no_open_step(others)))


if __name__ == "__main__":
    raise SystemExit(main())
