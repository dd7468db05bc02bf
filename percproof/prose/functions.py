"""What a function is said to be: "let f be convex and L-smooth", "for a μ-strongly convex function g"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from percproof.prose.laws import Noun
from percproof.prose.phrases import MARK, Found, find, grammar
from percproof.prose.statements import Remark

CLASSES = ("strongly convex", "smooth", "lipschitz", "convex", "concave")

_HINT = re.compile("convex|concave|smooth|lipschitz|凸|光滑|利普希茨", re.IGNORECASE)
_RUN = r"(?:§|[\s,]|<no more>|<function>)*"  # each phrase of a class is blanked out with §
_PREDICATE = rf"⟦(?:\s*⟦)?\s*(?:<verb>|(?=§))({_RUN})([^.,;:，。；⟦]*)"
_ADJECTIVES = rf"(?:^|[,，设若对]|<opener>)({_RUN})<function>\s*(?=⟦)"


def classes(nouns: Sequence[Noun]) -> Iterator[tuple[Noun, list[Remark]]]:
    """Each function that is given a class, with a condition for each class and one for any other words."""
    text = nouns[0].place.sentence.text
    if not _HINT.search(text):
        return
    said: list[Found] = []
    blanked = text
    for one in sorted(find("functions", text), key=lambda one: (one.start, -one.end)):
        if one.feature in CLASSES and blanked[one.start] != "§":
            blanked = blanked[: one.start] + "§" * (one.end - one.start) + blanked[one.end :]
            said.append(one)
    opener = grammar("<opener>").pattern
    predicates = (found for at in re.finditer(MARK, blanked) if (found := _predicate(blanked, at.start())))
    adjectives = grammar(_ADJECTIVES.replace("<opener>", opener), "functions").finditer(blanked)
    owners = [*((one, one.start(), one[2]) for one in predicates), *((one, one.end(), "") for one in adjectives)]
    for found, at, rest in owners:
        noun, own = nouns[text.count(MARK, 0, at)], [one for one in said if one.start in range(*found.span(1))]
        if not (own and noun.symbols) or noun.place.is_waived or noun.place.is_disowned:
            continue
        constants = [nouns[text.count(MARK, 0, one.start) : text.count(MARK, 0, one.end)] for one in own]
        name, values = noun.symbols[0].name, [tuple(filter(None, (one.value for one in each))) for each in constants]
        remarks = [Remark(name, "condition", one.feature, value) for one, value in zip(own, values, strict=True)]
        rest = grammar(r"<predicate end>|<supposing>|<conditional>|<with>|<new clause>").split(rest)[0]
        yield noun, remarks + [Remark(name, "condition", rest.strip())] * bool(rest.strip())


def _predicate(text: str, start: int) -> re.Match[str] | None:
    return grammar(_PREDICATE, "functions").match(text, start)
