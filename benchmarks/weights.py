"""Fits the weights of the score: python -m benchmarks.weights LABELS.tsv [--write]

Each row of the table has `book`, `path`, `first`, `last` and `label`, and may have a `weight`. `sound` says that no
step on those lines is an error, and `wrong` that at least one is. It prints what the fit finds in each book when that
book is left out of it, and with --write puts the weights from all of them into percproof/checking/weights.toml.
"""

from __future__ import annotations

import argparse
import csv
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from percproof.checking.pipeline import check_paths
from percproof.checking.ranges import split_ranges
from percproof.checking.score import WEIGHTS_FILE, upper_threshold, weights
from percproof.files import write_atomically
from percproof.settings import Settings

PRIOR = tomllib.loads(Path(__file__).with_name("prior.toml").read_text(encoding="utf-8"))
SPREAD = 0.7  # how far a weight is expected to lie from its prior
_ROUNDS, _NEWTON_STEPS = 4, 12


class Example(Struct, frozen=True):
    book: str
    is_wrong: bool
    steps: Sequence[Mapping[str, float]]  # the terms of each; if it is wrong, the likeliest is taken to be the error
    weight: float = 1.0


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """Logistic regression, with a normal prior. A term that no example has keeps its prior weight."""
    names = list(PRIOR)
    prior = np.array([PRIOR[name] for name in names])
    tables = [np.array([[terms.get(name, 0.0) for name in names] for terms in one.steps]) for one in examples]
    labels, masses = np.array([one.is_wrong for one in examples]), np.array([one.weight for one in examples])
    found = prior.copy()
    for _ in range(_ROUNDS):
        rows = np.array([table[np.argmax(table @ found)] for table in tables])
        for _ in range(_NEWTON_STEPS):
            chances = 0.5 + 0.5 * np.tanh(rows @ found / 2)
            gradient = rows.T @ (masses * (chances - labels)) + (found - prior) / SPREAD**2
            hessian = (rows.T * (masses * chances * (1 - chances))) @ rows + np.eye(len(names)) / SPREAD**2
            step = np.linalg.solve(hessian, gradient)
            found -= step / max(1.0, np.abs(step).max())
            found[found * prior < 0] = 0  # few examples cannot turn a term's meaning round
    return {name: round(float(weight), 1) for name, weight in zip(names, found, strict=True)}


def tiers(examples: Sequence[Example], fitted: Mapping[str, float]) -> Counter[tuple[str, bool]]:
    counts = Counter[tuple[str, bool]]()
    for one in examples:
        scores = ((sum(value * fitted[name] for name, value in terms.items()), terms) for terms in one.steps)
        best, terms = max(scores, key=lambda pair: pair[0])
        tier = "refuted" if best >= upper_threshold(terms) else "suspect" if best >= weights().suspect else "quiet"
        counts[tier, one.is_wrong] += 1
    return counts


def left_out(examples: Sequence[Example]) -> Iterator[tuple[str, Counter[tuple[str, bool]]]]:
    for book in sorted({one.book for one in examples}):
        others, own = ([one for one in examples if (one.book == book) == is_own] for is_own in (False, True))
        yield book, tiers(own, fit(others) if others else PRIOR)


def write(fitted: Mapping[str, float]) -> None:
    def line(match: re.Match[str]) -> str:
        return f"{match[1]} = {fitted[name] + 0.0}" if (name := match[1].strip('"')) in fitted else match[0]

    text = re.sub(r'(?m)^("[^"]+"|[\w-]+) = \S+', line, WEIGHTS_FILE.read_text(encoding="utf-8"))
    write_atomically(WEIGHTS_FILE, text.encode())


def _examples(table: Path) -> Iterator[Example]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    paths, ranges = split_ranges([f"{row['path']}:{row['first']}-{row['last']}" for row in rows])
    results = [result for result in check_paths(paths, Settings(ranges=ranges)).results if result.terms]
    for row in rows:
        first, last, weight = int(row["first"]), int(row["last"]), float(row.get("weight") or 1)
        own = [one.terms for one in results if one.path == row["path"] and one.line <= last and first <= one.end_line]
        if row["label"] == "sound":
            yield from (Example(row["book"], False, [terms], weight) for terms in own)
        elif own:
            yield Example(row["book"], True, own, weight)


def _described(counts: Counter[tuple[str, bool]]) -> str:
    shares = (
        f"{tier} {counts[tier, True]} wrong and {counts[tier, False]} sound" for tier in ("refuted", "suspect", "quiet")
    )
    return "; ".join(shares)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args(arguments)
    examples, total = list(_examples(options.labels)), Counter[tuple[str, bool]]()
    for book, counts in left_out(examples):
        print(f"{book}: {_described(counts)}")
        total += counts
    print(f"in all: {_described(total)}")
    if options.write:
        write(fit(examples))


if __name__ == "__main__":
    main()
