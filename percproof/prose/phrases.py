"""The phrase tables, and the one matcher that reads them.

Each language has a folder of tables. An entry of a table is headed by its feature, and has:

    pattern     a regular expression in lower case, which matches whole words; ⟦ stands for a formula
    example     a sentence in which it is found; the tests run each one
    reach       how many words may stand between it and the formula that it is about, if that is limited
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import repeat
from pathlib import Path

from msgspec import Struct, convert
from msgspec.structs import replace

MARK = "⟦"
# What shows that a text may be in each language, and how that language's words are set apart.
LANGUAGES = {"english": (re.compile("[a-z]"), "(?<![a-z])(?:{})(?![a-z])"), "chinese": (re.compile("[一-鿿]"), "{}")}

_WORD = re.compile(rf"[a-z']+|[一-鿿]{{1,2}}|{MARK}")
_PAUSE = re.compile(r"[,;:，；：.。]")


class Phrase(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    pattern: str
    example: str
    reach: int | None = None
    feature: str = ""
    language: str = ""

    @property
    def source(self) -> str:
        return LANGUAGES[self.language][1].format(self.pattern.replace("\n", ""))

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.source)


class Found(Struct, frozen=True):
    feature: str
    start: int
    end: int
    words: str
    reach: int | None = None
    is_negated: bool = False


@cache
def phrases(language: str, table: str) -> tuple[Phrase, ...]:
    entries = tomllib.loads(Path(__file__).with_name(language).joinpath(f"{table}.toml").read_text(encoding="utf-8"))
    return tuple(
        convert(entry | {"feature": feature, "language": language}, Phrase)
        for feature, listed in entries.items()
        for entry in listed
    )


@lru_cache(maxsize=4096)
def find(table: str, text: str) -> tuple[Found, ...]:
    """The table's phrases in the text, in the order of their ends."""
    text = "".join(letter.lower()[0] for letter in text) if "İ" in text else text.lower()
    found = sorted(_matches(table, text.replace("’", "'")), key=lambda one: one.end)
    negations = [no for no in find("negations", text) if no.reach] if found and table != "negations" else ()
    if not negations:
        return tuple(found)
    return tuple(replace(one, is_negated=any(covers(no, one.start, text) for no in negations)) for one in found)


def features(table: str, text: str) -> dict[str, str]:
    """Each feature that the text has and does not deny, with its first words."""
    return {one.feature: one.words for one in reversed(find(table, text)) if not one.is_negated}


def covers(phrase: Found, position: int, text: str) -> bool:
    """Whether the position comes after the phrase, within its reach, and with no pause between them."""
    between = text[phrase.end : position]
    return phrase.end <= position and not _PAUSE.search(between) and is_within(phrase, between)


def is_within(phrase: Found, between: str) -> bool:
    return phrase.reach is None or len(_WORD.findall(between.lower())) <= phrase.reach


def _matches(table: str, text: str) -> Iterator[Found]:
    for language, (sign, _) in LANGUAGES.items():
        starts = [at.start() for at in _any_phrase(language, table).finditer(text)] if sign.search(text) else ()
        for phrase in phrases(language, table) if starts else ():
            end = 0
            for match in filter(None, map(phrase.compiled.match, repeat(text), starts)):
                if match.start() >= end:
                    yield Found(phrase.feature, match.start(), end := match.end(), match[0], phrase.reach)


@cache
def _any_phrase(language: str, table: str) -> re.Pattern[str]:
    """It finds where phrases start, many times faster than a search for each of them would."""
    patterns = "|".join(phrase.pattern.replace("\n", "") for phrase in phrases(language, table))
    return re.compile(f"(?={LANGUAGES[language][1].format(patterns)})")


@cache
def grammar(template: str, table: str = "grammar") -> re.Pattern[str]:
    """A regular expression in which `<feature>` stands for that feature's phrases, in any language."""

    def any_of(name: re.Match[str]) -> str:
        sources = (one.source for language in LANGUAGES for one in phrases(language, table) if one.feature == name[1])
        return f"(?:{'|'.join(sources)})"

    # A set that ignores case compiles far faster in ASCII.
    return re.compile(re.sub(r"<([a-z][a-z -]+)>", any_of, template), re.IGNORECASE | re.ASCII | re.DOTALL)
