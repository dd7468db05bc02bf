"""Where a text has a subject's terms: whether the subject suits it, and the place for a theorem or a figure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress, count, tee

from msgspec.structs import replace

from percproof.subjects.parts import Notation, Subject

_NEIGHBOURING_LINES = 3


class Placer:
    def __init__(self, text: str) -> None:
        found = [line for line in re.finditer(".+", text) if not line[0].isspace()]
        self._starts, self._lines = [line.start() for line in found], [line[0] for line in found]
        self._hits: dict[str, Iterator[int]] = {}  # the lines that have each term

    def place(self, terms: Sequence[str]) -> int | None:
        """The start of the first line that has all the terms, or else of the first few that have them together."""
        for width in range(1, _NEIGHBOURING_LINES + 1):
            for anchor in self._lines_with_one_of(terms) if terms else ():
                for first in range(max(0, anchor - width + 1), anchor + 1):
                    if all(any(map(_pattern(term).search, self._lines[first : first + width])) for term in terms):
                        return self._starts[first]
        return None

    def _lines_with_one_of(self, terms: Sequence[str]) -> Iterator[int]:
        """Any of them will do. Searching is slow, so no line is searched twice for it, nor before it is asked for."""
        term = next((term for term in terms if term in self._hits), terms[0])
        if term not in self._hits:
            self._hits[term] = compress(count(), map(_pattern(term).search, self._lines))
        self._hits[term], hits = tee(self._hits[term])
        return hits


def as_used(subject: Subject, text: str) -> Subject:
    """Without the notations that the text is not written in, and their models."""

    def is_used(notation: Notation) -> bool:
        return not notation.terms or mentions_any(notation.terms, text)

    models = [model for model in subject.models if is_used(model.notation)]
    return replace(subject, notation=subject.notation if is_used(subject.notation) else Notation(), models=models)


def gives_notation(subjects: Iterable[Subject]) -> bool:
    return any(subject.notation != Notation() for subject in subjects)


def mentions_any(terms: Iterable[str], text: str) -> bool:
    return any(_mentions(term, text) for term in terms)


@lru_cache(maxsize=64)  # models and duties share their terms
def _mentions(term: str, text: str) -> bool:
    return bool(_pattern(term).search(text))


@cache
def _pattern(term: str) -> re.Pattern[str]:
    return re.compile(term, re.IGNORECASE)
