"""LaTeX's counters, and the ways in which it writes their values."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_THEOREM = re.compile(
    r"\\newtheorem(\*?)\s*\{([^{}]*)\}\s*(?:\[([^\[\]]*)\])?\s*\{([^{}]*)\}(?:\s*\[([^\[\]]*)\])?",
)
_WITHIN = re.compile(r"\\(?:numberwithin|counterwithin)\s*\{(\w+)\}\s*\{(\w+)\}")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Counters:
    def __init__(self, source: str) -> None:
        self.values = Counter[str]()
        self.styles = {"part": "I", "subequation": "a"}
        self.theorems: dict[str, tuple[str, str]] = {}  # an environment, to its title and any counter
        self._parents = {child: parent for parent, child in pairwise(SECTIONS[2:])}
        if re.search(r"\\chapter\s*[\[{]", source):
            self._parents |= dict.fromkeys(("section", "equation", "figure", "table"), "chapter")
        for starred, name, shared, title, parent in _THEOREM.findall(source):
            self.theorems[name] = (title, "" if starred else shared or name)
            self._parents |= {name: parent} if parent in SECTIONS and name not in SECTIONS else {}
        self._parents |= {name: up for name, up in _WITHIN.findall(source) if up in SECTIONS and name not in SECTIONS}
        self.top = "chapter" if "section" in self._parents else "section"
        self._children = defaultdict(list)
        for child, parent in self._parents.items():
            self._children[parent].append(child)

    def step(self, name: str) -> str:
        self.values[name] += 1
        self._reset_under(name)
        return self._written(name)

    def _reset_under(self, name: str) -> None:
        for child in self._children[name]:
            self.values[child] = 0
            self._reset_under(child)

    def _written(self, name: str) -> str:
        own = numeral(self.values[name], self.styles.get(name, "1"))
        return f"{self._written(self._parents[name])}.{own}" if name in self._parents else own


def numeral(value: int, style: str) -> str:
    """`style` is how the number one is written: 1, a, A, i or I."""
    if style in "aA" and 0 < value <= 26:
        return chr(ord(style) + value - 1)
    if style not in "iI" or not 0 < value < 4000:
        return str(value)
    written = ""
    for letters, worth in _ROMAN.items():
        times, value = divmod(value, worth)
        written += letters * times
    return written if style == "i" else written.upper()
