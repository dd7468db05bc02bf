"""The rewording campaign: python -m benchmarks.rewording [FOLDER...]

It rewords the bundled notes and the folders in ways that change nothing for a reader, and prints each verdict that
changes, with the terms of the score that differ. It exits 1 if there is one.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.notes import BUNDLED, documents_in
from percproof.checking.pipeline import check_documents
from percproof.documents.model import Directive, Document, Formula, Piece, Prose
from percproof.latex.syntax import ParseError
from percproof.latex.tokens import tokenize
from percproof.outcome import standing
from percproof.results import Result
from percproof.settings import Settings
from percproof.subjects.loading import BUILT_IN

Replacement = str | Callable[[re.Match[str]], str]

_FIXED_FONT = re.compile(r"\\(?:mathbb|mathrm|Bbb)[\s{]*$")  # a set of numbers, or a unit
_SENTENCE = r"(^\s*|[.!?] +)(?=[A-Z][a-z]*\b[ ,])"
NEUTRAL_WORDS: dict[str, tuple[str, Replacement]] = {
    "of course": (_SENTENCE + r"(?![A-Z] )(.)", lambda found: f"{found[1]}Of course, {found[2].lower()}"),
    "an aside": (_SENTENCE, r"\1This deserves a moment. "),
    "we simply": (r"\b([Ww]e) (?=[a-z])", r"\1 simply "),
    "is actually": (r"\b(is|are) (?=[a-z])", r"\1 actually "),
    "just": (r"\b(is|get|have|obtain|gives|becomes)(?=\s*$)", r"\1 just"),
    "当然": (r"(^\s*|。)(?=[一-鿿])", r"\1当然，"),
}
# Any member of a group can stand for any other. They are written without regard to the phrase tables.
SYNONYMS = (
    ("hence", "thus", "therefore", "consequently", "accordingly"),
    ("we get", "we obtain", "we arrive at", "we end up with"),
    ("gives", "yields", "produces"),
    ("suppose", "assume"),
    ("for all", "for every", "for each", "for any"),
    ("note that", "notice that", "observe that"),
    ("recall that", "remember that"),
    ("it follows that", "we conclude that", "we deduce that"),
    ("because", "since"),
    ("becomes", "turns into"),
    ("is given by", "is equal to"),
    ("can be written as", "can be expressed as"),
    ("substituting", "plugging in", "inserting"),
    ("approximately", "roughly"),
    ("is defined by", "is defined as"),
    ("因此", "所以", "于是", "从而"),
    ("得到", "可得", "得出"),
    ("假设", "假定"),
    ("如果", "假如"),
)
# A letter becomes another of its own custom. Those that mean something by themselves, such as d, e and i, stay.
LETTERS = ("abc", "fgh", "jkl", "mn", "pq", "uvw", "xyz", "ABC", "XYZ")


class Difference(Struct, frozen=True):
    rewording: str
    before: Result
    after: Result | None  # None if no step is found there any more

    @property
    def change(self) -> str:
        return f"{standing(self.before)} -> {standing(self.after) if self.after else 'no step'}"

    def __str__(self) -> str:
        before, after = self.before, self.after or self.before
        moved = {name: after.score.get(name, 0) - before.score.get(name, 0) for name in before.score | after.score}
        terms = ", ".join(f"{name} {by:+.1f}" for name, by in moved.items() if abs(by) >= 0.05)
        reason = terms if before.score and after.score else f"{before.message} -> {after.message}"
        return "\t".join([self.change, self.rewording, before.id, " ".join(before.text.split()), reason])


def rewordings(document: Document, seed: int = 0, letters: bool = True) -> Iterator[tuple[str, Document]]:
    """Each is made throughout the document's pieces. Its text stays, so every step keeps its place."""
    changes: dict[str, Callable[[Piece], Piece]] = {
        name: partial(_in_prose, *rule) for name, rule in NEUTRAL_WORDS.items()
    }
    for group in SYNONYMS:
        pattern = rf"(?i)(?<![a-z])(?:{'|'.join(group)})(?![a-z]| of\b| rise\b)"
        changes["/".join(group)] = partial(_in_prose, pattern, partial(_synonym, _shifted(group, seed)))
    for free in _free_letters(document) if letters else ():
        names = _shifted(free, seed)
        changes[f"{''.join(names)} as {''.join(names.values())}"] = partial(_renamed, names)
    for name, change in changes.items():
        if (pieces := tuple(map(change, document.pieces))) != document.pieces:
            yield name, replace(document, pieces=pieces)


def _shifted(group: Sequence[str], seed: int) -> dict[str, str]:
    by = 1 + seed % (len(group) - 1)
    return {member: group[(at + by) % len(group)] for at, member in enumerate(group)}


def _in_prose(pattern: str, new: Replacement, piece: Piece) -> Piece:
    return replace(piece, text=re.sub(pattern, new, piece.text)) if isinstance(piece, Prose) else piece


def _synonym(synonyms: dict[str, str], found: re.Match[str]) -> str:
    new = synonyms[found[0].lower()]
    return new.capitalize() if found[0][0].isupper() else new


def _free_letters(document: Document) -> Iterator[Sequence[str]]:
    """A letter that the prose names outside a formula would not be renamed there."""
    prose = " ".join(piece.text for piece in document.pieces if isinstance(piece, Prose))
    named = set(re.findall(r"(?<![A-Za-z'’])[b-zB-Z](?![A-Za-z])", prose))
    return (free for group in LETTERS if len(free := [letter for letter in group if letter not in named]) > 1)


def _renamed(names: dict[str, str], piece: Piece) -> Piece:
    if isinstance(piece, Directive):
        return replace(piece, pieces=tuple(_renamed(names, part) for part in piece.pieces))
    if not isinstance(piece, Formula):
        return piece
    tex = list(piece.tex)
    with suppress(ParseError):
        for token in tokenize(piece.tex):
            is_plain = token.kind == "letter" and piece.tex[token.start : token.end] == token.text
            if is_plain and token.text in names and not _FIXED_FONT.search(piece.tex, 0, token.start):
                tex[token.start] = names[token.text]
    return replace(piece, tex="".join(tex))


def campaign(documents: Iterable[Document], settings: Settings, seed: int = 0) -> Iterator[Difference | None]:
    """One item for each step under each rewording: None where its verdict stays. A subject knows its symbols by
    their letters, so with one they are not renamed."""
    versions = [[("", one), *rewordings(one, seed, letters=not settings.subjects)] for one in documents]
    files = iter(check_documents([document for own in versions for _, document in own], settings).files)
    for own in versions:
        plain, *others = ([one for one in next(files).results if one.source == "text"] for _ in own)
        for (name, _), results in zip(own[1:], others, strict=True):
            for before in plain:
                here = [one for one in results if one.span == before.span]
                is_same = standing(before) in map(standing, here)
                yield None if is_same else Difference(name, before, here[0] if here else None)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--seed", type=int, default=0, help="chooses the synonyms and the letters")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args(arguments)
    settings, is_changed = Settings(jobs=options.jobs), False
    for title, paths, subjects in (("bundled notes", [BUNDLED], BUILT_IN), ("folders", options.folders, ())):
        found = list(campaign(documents_in(paths, settings), replace(settings, subjects=subjects), options.seed))
        differences = list(filter(None, found))
        counts = Counter(difference.change for difference in differences)
        print(*differences, f"{title}: {len(differences)} of {len(found)} verdicts changed", sep="\n")
        print(*(f"  {count} {change}\n" for change, count in counts.most_common()), sep="", end="", flush=True)
        is_changed |= bool(differences)
    return int(is_changed)


if __name__ == "__main__":
    raise SystemExit(main())
