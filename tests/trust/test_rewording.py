"""A quick slice of the rewording campaign, and that the campaign can fail."""

from benchmarks import rewording
from percproof.documents.model import Formula, Prose
from percproof.documents.reading import read_text
from percproof.settings import Settings

SETTINGS = Settings(jobs=1)
NOTES = r"""For all $a$ and $b$ we have $$(a + b)^2 = a^2 + 2 a b + b^2.$$ Hence $$(a - b)^2 = a^2 + 2 a b + b^2.$$

Suppose $f(x) = x^3$. Differentiating gives $$f'(x) = 2 x^2.$$

Assume that $u > 0$. Since the root is positive, we get $\sqrt{u^2} = u$.

Solve $3 p + 1 = 7$.

假设 $m < 0$。因此 $|m| = -m$。
"""


def words(document):
    return "".join(p.text if isinstance(p, Prose) else p.tex for p in document.pieces if isinstance(p, Prose | Formula))


def test_no_rewording_changes_a_verdict():
    found = list(rewording.campaign([read_text(NOTES)], SETTINGS))
    assert len(found) >= 100
    assert not [str(difference) for difference in found if difference]


def test_each_kind_of_rewording_is_made():
    document = read_text(r"Hence we get $\max(a, b) = ab \in \mathbb{Z}$, and $\text{a b} = c Z$.")
    texts = [words(each) for _, each in rewording.rewordings(document)]
    assert any(text.startswith("Of course, hence we get") for text in texts)
    assert any(text.startswith("Thus we get") for text in texts)
    assert any(r"\max(b, c) = bc \in" in text and r"\text{a b} = a Z" in text for text in texts)
    assert any(r"\mathbb{Z}" in text and "c X" in text for text in texts)


def test_a_letter_that_the_prose_names_keeps_its_name():
    document = read_text("The x axis is where $y = 0$, whatever $x$ is.")
    assert any("z = 0, whatever x" in words(each) for _, each in rewording.rewordings(document))


def test_words_that_do_matter_are_caught(monkeypatch):
    monkeypatch.setattr(rewording, "NEUTRAL_WORDS", {"disowned": ("Hence", "A common mistake is to write")})
    monkeypatch.setattr(rewording, "SYNONYMS", ())
    (difference,) = filter(None, rewording.campaign([read_text("Hence $2 + 2 = 5$.")], SETTINGS))
    assert difference.change == "refuted -> given"
    assert "disowns" in str(difference)
