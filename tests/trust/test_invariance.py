"""What changes nothing for a reader changes no verdict."""

import json
import os
import re
import subprocess
import sys
from random import Random

import pytest

from percproof.checking.pipeline import check_paths
from percproof.settings import Settings

NOTES = r"""# Algebra

For all real $a$ and $b$, $$(a + b)^2 = a^2 + 2 a b + b^2$$ and $$(a - b)^2 = a^2 + 2 a b + b^2.$$

Let $c = 5$ and $s = 12$. Then $\sqrt{c^2 + s^2} = 13$, and so $c s = 50$.

# Calculus

Let $f(u) = u^3$. Then $$f'(u) = 3 u^2 = u \cdot 2 u.$$

For every positive integer $n$, $$\sum_{k = 1}^{n} k = \frac{n (n + 1)}{2}.$$

Solve $2 v + 1 = 7$. This one is broken: $v = (1$.

# Order

For $r > 0$ and $q > 0$ we have $$\sqrt{r q} \leq \frac{r + q}{2}.$$

<!-- percproof: assume $y < 0$ -->
Then $$|y| = -y.$$

# 中文

当 $z < 0$ 时, 有 $\sqrt{z^2} = z$.
"""
_FORMULA = re.compile(r"(\$\$?)([^$]+)\1")
_TOKEN = re.compile(r"\\[A-Za-z]+ ?|[0-9]+|\S")
_NAMES = "abcsuvrqyz"


def in_formulas(change):
    return _FORMULA.sub(lambda found: found[1] + change(found[2], len(found[1]) == 2) + found[1], NOTES)


def renamed(seed):
    letters = [*_NAMES, "x", "w", r"\alpha ", r"\theta ", r"\rho "]
    names = dict(zip(_NAMES, Random(seed).sample(letters, len(_NAMES)), strict=True))
    names |= dict(zip("fnk", ("gmj", "hNi")[seed % 2], strict=True))
    return in_formulas(lambda tex, _: _TOKEN.sub(lambda token: names.get(token[0], token[0]), tex).strip())


def respaced(seed):
    rng = Random(seed)

    def change(tex, is_display):
        gaps = ["", " ", "  ", "\t"]
        spaced = "".join(token + rng.choice(gaps) for token in _TOKEN.findall(tex)).strip()
        return f"\n{spaced}\n" if is_display and rng.random() < 0.5 else spaced

    return in_formulas(change).replace("\n\n", "\n" * rng.randint(2, 4)).replace(". ", rng.choice([".  ", ".\n"]))


def full_width(characters):
    return NOTES.translate({ord(character): ord(character) + 0xFEE0 for character in characters})


VERSIONS = {
    **{f"renamed {seed}": renamed(seed) for seed in range(4)},
    **{f"respaced {seed}": respaced(seed) for seed in range(6)},
    "CRLF": NOTES.replace("\n", "\r\n"),
    "CR": NOTES.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + NOTES,
    "no last line break": NOTES.rstrip(),
    "trailing spaces": NOTES.replace("\n", "  \n"),
    "non-breaking spaces": re.sub(r"(?<!#) ", "\u00a0", NOTES),
    "ideographic spaces": re.sub(r"(?<!#) ", "\u3000", NOTES),
    "full-width punctuation": full_width("(),:"),
    "full-width operators": full_width("+=|"),
    "full-width digits": full_width("0123456789"),
    "a typeset minus and prime": in_formulas(lambda tex, _: tex.replace("-", "−").replace("'", "′")),
    "bracket delimiters": _FORMULA.sub(lambda f: (r"\({}\)", r"\[{}\]")[len(f[1]) - 1].format(f[2]), NOTES),
    "café, 数学 and cafe\u0301": NOTES,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("é and spaces")
    for name, text in {"plain": NOTES, **VERSIONS}.items():
        (folder / f"{name}.md").write_bytes(text.encode())
    return folder


@pytest.fixture(scope="module")
def verdicts(folder):
    names = ["plain", *VERSIONS]
    report = check_paths([str(folder / f"{name}.md") for name in names], Settings(jobs=1))
    found = {os.path.basename(file.document.path): [each.verdict for each in file.results] for file in report.files}
    return {name: found[f"{name}.md"] for name in names}


def test_the_plain_notes_have_verdicts_to_lose(verdicts):
    assert [verdicts["plain"].count(verdict) for verdict in ("proved", "refuted", "unread")] == [6, 4, 1]


@pytest.mark.parametrize("name", VERSIONS)
def test_no_verdict_changes(verdicts, name):
    assert verdicts[name] == verdicts["plain"]


def test_the_c_locale_changes_no_verdict(folder, verdicts):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["check", "café, 数学 and cafe\u0301.md", "--format", "json", "--no-cache", "--jobs", "1"]
    run = subprocess.run(
        [sys.executable, "-m", "percproof", *arguments], cwd=folder, env=environment, capture_output=True, timeout=200
    )
    assert [result["verdict"] for result in json.loads(run.stdout)["results"]] == verdicts["plain"]
