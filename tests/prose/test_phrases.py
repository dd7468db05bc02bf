from pathlib import Path

import pytest

from percproof import prose
from percproof.prose.phrases import LANGUAGES, features, find, phrases

TABLES = sorted(path.stem for path in Path(prose.__file__).with_name("english").glob("*.toml"))
ENTRIES = [(table, phrase) for language in LANGUAGES for table in TABLES for phrase in phrases(language, table)]


@pytest.mark.parametrize(("table", "phrase"), ENTRIES, ids=[f"{t}-{p.language}-{p.feature}" for t, p in ENTRIES])
def test_each_phrase_is_found_in_its_example_and_not_in_a_bare_formula(table, phrase):
    assert phrase.compiled.search(phrase.example.lower())
    assert phrase.feature in {found.feature for found in find(table, phrase.example)}
    assert not phrase.compiled.search("⟦ 123")


@pytest.mark.parametrize(
    ("text", "is_stated"),
    [
        ("Angles are in radians.", True),
        ("Angles are not in radians.", False),
        ("Angles aren’t in radians.", False),
        ("They are not small, and in radians.", True),
        ("We do not assume that the angles are given in radians.", False),
    ],
)
def test_a_denied_phrase_gives_no_feature(text, is_stated):
    assert ("radians" in features("conventions", text)) == is_stated


@pytest.mark.parametrize("table", TABLES)
def test_each_phrase_is_found_wherever_a_search_for_it_alone_finds_it(table: str) -> None:
    own = [phrase for language in LANGUAGES for phrase in phrases(language, table)]
    text = " ".join(phrase.example for phrase in own * 2).lower().replace("’", "'")
    alone = [(phrase.feature, *match.span()) for phrase in own for match in phrase.compiled.finditer(text)]
    assert sorted((one.feature, one.start, one.end) for one in find(table, text)) == sorted(alone)
