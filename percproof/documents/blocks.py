"""One name for each kind of block, however a format or an author spells it."""

import re

_SPELLINGS = {
    "theorem": "thm theo",
    "lemma": "lem",
    "corollary": "cor coro",
    "proposition": "prp prop",
    "conjecture": "cnj conj",
    "definition": "def defn dfn defi",
    "example": "exm ex eg exmp exampleblock",
    "exercise": "exr exer",
    "solution": "sol soln",
    "remark": "rem rmk",
    "proof": "pf",
    "algorithm": "alg algo",
    "figure": "fig",
    "table": "tbl",
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_OTHER_KINDS = (
    "admonition answer assumption attention axiom card caution claim counterexample danger dropdown epigraph error "
    "hint important margin note observation problem property question seealso sidebar tip toggle topic warning"
)
KINDS = frozenset([*_SPELLINGS, *_OTHER_KINDS.split()])


def block_name(written: str, title: str = "") -> str:
    """A block with a general name, such as an admonition, is known by its title: "Proof of ...", "Worked example"."""
    name = re.sub(r"^(prf:|callout-|ad-)|(-start|\*)$", "", written.lower())
    kinds = (word for word in re.findall(r"[a-z]+", title[:40].lower())[:2] if word in KINDS)
    if name in ("admonition", "dropdown", "toggle", "block", "note", "tip") and (kind := next(kinds, "")):
        return kind
    return "frame" if name.endswith("frame") else _NAMES.get(name, name)
