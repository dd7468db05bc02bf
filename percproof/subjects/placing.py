"""The place in a text for a theorem or a figure."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import compress, count

_NEIGHBOURING_LINES = 3


class Placer:
    def __init__(self, text: str) -> None:
        found = [line for line in re.finditer(".+", text) if not line[0].isspace()]
        self._starts, self._lines = [line.start() for line in found], [line[0] for line in found]
        self._hits: dict[str, list[int]] = {}  # the lines that have each term

    def place(self, terms: Sequence[str]) -> int | None:
        """The start of the first line that has all the terms, or else of the first few that have them together."""
        anchors = self._lines_with_one_of(terms) if terms else []
        for width in range(1, _NEIGHBOURING_LINES + 1):
            for first in sorted({max(0, anchor - above) for anchor in anchors for above in range(width)}):
                if all(any(map(_pattern(term).search, self._lines[first : first + width])) for term in terms):
                    return self._starts[first]
        return None

    def _lines_with_one_of(self, terms: Sequence[str]) -> list[int]:
        """Any of them will do, and searching the whole text is slow."""
        term = next((term for term in terms if term in self._hits), terms[0])
        if term not in self._hits:
            self._hits[term] = list(compress(count(), map(_pattern(term).search, self._lines)))
        return self._hits[term]


@cache
def _pattern(term: str) -> re.Pattern[str]:
    return re.compile(term, re.IGNORECASE)
