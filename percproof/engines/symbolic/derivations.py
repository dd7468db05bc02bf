"""What a proof has used so far: its steps in words, its lemmas and its scripts."""

from __future__ import annotations

from msgspec import Struct

from percproof.engines.symbolic.display import Note
from percproof.engines.symbolic.polynomials import Poly


class Derivation(Struct, frozen=True):
    notes: tuple[Note, ...] = ()
    lemmas: frozenset[int] = frozenset()
    scripts: tuple[str, ...] = ()

    def __add__(self, other: Derivation) -> Derivation:
        return Derivation(self.notes + other.notes, self.lemmas | other.lemmas, self.scripts + other.scripts)


def noted(text: str, *values: Poly, briefly: str = "") -> Derivation:
    return Derivation((Note(text, values, briefly),))


def resting_on(lemma: int | None) -> Derivation:
    return Derivation(lemmas=frozenset([] if lemma is None else [lemma]))
