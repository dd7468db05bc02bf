"""Random variables described in words: "X is normal with mean μ and variance σ²", "with values in [0, 1]"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import Definition
from percproof.expr.tree import ONE, ZERO, Expr, fn, node, rel
from percproof.goals import Variable
from percproof.meaning.cues import whole
from percproof.meaning.declarations import with_law
from percproof.meaning.scope import Remark, Said
from percproof.meaning.sentences import Mention

# The words for each law, and the roles of its parameters.
_LAWS = {
    "normal": (r"normal(?:ly)?(?! (?:vector|equation|to))|gaussian|正态|高斯", ("mean", "variance")),
    "poisson": (r"poisson|泊松", ("parameter|rate|mean",)),
    "bernoulli": (r"bernoulli|伯努利", ("parameter|probability|mean",)),
    "binomial": (r"binomial(?:ly)?(?! coeff)|二项分布", ("parameter", "next")),
    "geometric": (r"geometric(?:ally)?(?= random| distrib| with)", ("parameter|probability",)),
    "exponential": (r"exponential(?:ly)?(?= random| distrib| with)|指数分布", ("rate|parameter",)),
    "uniform": (r"uniform(?:ly)?|均匀分布", ()),
}
_ROLES = {
    "mean": r"mean|expectation|expected value|均值|期望",
    "variance": r"variance|方差",
    "deviation": r"standard deviation|标准差",
    "parameter": r"parameters?|参数",
    "rate": r"rate(?: parameter)?",
    "probability": r"probability|概率",
    "range": r"values in|on|over|取值于",
}
_TAKES = re.compile(r"\s*(?:takes?(?: on)?(?: the)?(?: values?)?|equals?|is|be)\s*")
_CHANCE = re.compile(r"\s*with probabilit(?:y|ies)\s*")
_AND = re.compile(r"[\s,]*(?:(?:and|or) )?(?:the value )?\s*")
_AVERAGE = re.compile(r"\s*(?:be|is|denotes?) the (?:sample )?(?:average|mean) of\s*$", re.IGNORECASE)


class Noun(Struct):
    """A mention, as the prose around it may use it."""

    mention: Mention
    symbols: list[Expr]
    sizes: tuple[Expr, ...] = ()  # if it is "n × p"
    value: Expr | None = None  # if it is a lone expression
    interval: Variable | None = None  # if it is "[0, 1]"
    is_condition: bool = False  # it stands in an "if", "let" or "for" clause


def described_distribution(
    symbols: Sequence[Expr], words: str, nouns: Sequence[Noun], position: int, said: Sequence[Said]
) -> tuple[list[Said], int] | None:
    """All that is said of the symbols at `position` if they are random, and the position of the first noun after it."""
    variable = next((found for found in said if isinstance(found, Variable)), Variable(""))
    law, count = _law_named(words), None
    if _AVERAGE.match(nouns[position].mention.after) and nouns[position + 1 :]:
        position += 1
        count, law = nouns[position].value, None
        if count is None or not re.search("independent|iid", nouns[position].mention.after):
            return None
        variable = Variable("", traits=("random",))
    if law is None and "random" not in variable.traits:
        return None
    stated, end = _parameters(nouns, position + 1)
    if law is not None and not variable.shape:
        is_joint = len(symbols) > 1 and "independent" not in variable.traits
        if is_joint or (arguments := _arguments(law, words, stated)) is None:
            return None
        return [with_law(symbol, node("law", *arguments, name=law)) for symbol in symbols], end
    if not (stated or count) or law is not None:
        return None
    if interval := stated["range"].interval if "range" in stated else None:
        variable = replace(interval, traits=variable.traits, shape=variable.shape)
    found: list[Said] = [replace(variable, name=symbol.name) for symbol in symbols]
    member = symbols[0].with_args(*(ONE for _ in symbols[0].args))
    spread = node("mul", count, node("variance", member)) if count else node("variance", member)
    for role, moment in (("mean", node("expect", member)), ("variance", spread), ("deviation", fn("sqrt", spread))):
        if role in stated and (value := stated[role].value) is not None:
            found.append(_equal(value, moment))
    is_alike = len(symbols) == 1 and (not symbols[0].args or "identical" in variable.traits)
    if not is_alike or set(stated) - {"mean", "variance", "deviation", "range"}:
        found += [Remark(symbol.name, words.strip(), condition=True) for symbol in symbols]
    return found, end


@lru_cache(maxsize=1024)
def _law_named(words: str) -> str | None:
    return next((name for name, (pattern, _) in _LAWS.items() if re.search(pattern, words, re.IGNORECASE)), None)


def tabled_distribution(symbols: Sequence[Expr], nouns: Sequence[Noun], position: int) -> tuple[list[Said], int] | None:
    """As in "X takes the value a with probability p and b with probability q", or "with probabilities p and q"."""
    if len(symbols) != 1 or not _TAKES.fullmatch(nouns[position].mention.after):
        return None
    values: list[Expr] = []
    chances: list[Expr] = []
    for noun in nouns[position + 1 :]:
        before = noun.mention.before
        is_chance = bool(_CHANCE.fullmatch(before)) or len(values) > len(chances) > 0
        if noun.value is None or not (is_chance or not values or _AND.fullmatch(before)):
            break
        (chances if is_chance else values).append(noun.value)
    if len(values) != len(chances) or len(values) < 2:
        return None
    law = node("law", *(part for pair in zip(values, chances, strict=True) for part in pair), name="finite")
    return [with_law(symbols[0], law)], position + 1 + 2 * len(values)


def _parameters(nouns: Sequence[Noun], position: int) -> tuple[dict[str, Noun], int]:
    stated: dict[str, Noun] = {}
    for noun in nouns[position:]:
        before = noun.mention.before
        roles = [role for role, words in _ROLES.items() if re.search(rf"{whole(words)}[为是]?\s*$", before, re.I)]
        if not roles and not (list(stated) == ["parameter"] and re.fullmatch(r"\s*(?:and|,|和)\s*", before)):
            break
        stated.setdefault(roles[0] if roles else "next", noun)
    return stated, position + len(stated)


def _arguments(law: str, words: str, stated: dict[str, Noun]) -> list[Expr] | None:
    values = {role: value for role, noun in stated.items() if (value := noun.value or next(iter(noun.symbols), None))}
    if law == "uniform":
        interval = stated["range"].interval if "range" in stated else None
        return (
            [interval.low, interval.high]
            if interval and interval.low and interval.high and not interval.values and interval.kind != "integer"
            else None
        )
    if law == "normal" and re.search("standard (?:normal|gaussian)|标准正态", words, re.IGNORECASE):
        return [ZERO, ONE]
    if "deviation" in values:
        values["variance"] = node("mul", values["deviation"], values["deviation"])
    found = [next((values[role] for role in roles.split("|") if role in values), None) for roles in _LAWS[law][1]]
    return [value for value in found if value] if all(found) else None


def _equal(written: Expr, moment: Expr) -> Said:
    if written.op == "sym" and not written.args:
        return Definition(written, moment)
    if written.op == "pow" and written.args[0].op == "sym" and written.args[1].name == "2":
        return Definition(written.args[0], fn("sqrt", moment))
    return rel(moment, "=", written)
