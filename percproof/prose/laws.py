"""Random variables described in words: "X is normal with mean μ and variance σ²", "with values in [0, 1]"."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import Definition
from percproof.expr.tree import ONE, ZERO, Expr, fn, node, rel
from percproof.goals import Variable
from percproof.latex.spelling import is_bold
from percproof.prose.phrases import features, grammar
from percproof.prose.places import Place
from percproof.prose.sentences import Mention
from percproof.prose.statements import Remark, Said, with_law

# The roles of each law's parameters, as the `laws` tables name them.
_LAWS = {
    "normal": ("mean", "variance"),
    "poisson": ("parameter|rate|mean",),
    "bernoulli": ("parameter|probability|mean",),
    "binomial": ("parameter", "next"),
    "geometric": ("parameter|probability",),
    "exponential": ("rate|parameter",),
    "uniform": (),
}
_ROLES = ("mean", "variance", "deviation", "parameter", "rate", "probability", "range")


class Noun(Struct):
    """A clause, as the prose around it may use it."""

    place: Place
    symbols: list[Expr]
    sizes: tuple[Expr, ...] = ()  # if it is "n × p"
    value: Expr | None = None  # if it is a lone expression
    interval: Variable | None = None  # what its members are, if it is "[0, 1]" or "ℝⁿ"
    law: Expr | None = None  # if it is "N(0, 1)"

    @property
    def mention(self) -> Mention:
        return self.place.mention


def _says(template: str, words: str) -> bool:
    return bool(grammar(template, "laws").fullmatch(words))


def described_distribution(
    symbols: Sequence[Expr], words: str, nouns: Sequence[Noun], position: int, said: Sequence[Said]
) -> tuple[list[Said], int] | None:
    """All that is said of the symbols at `position` if they are random, and the position of the first noun after it."""
    variable = next((found for found in said if isinstance(found, Variable)), Variable(""))
    law, count = next((name for name in _LAWS if name in features("laws", words)), None), None
    if _says(r"\s*<average of>\s*", nouns[position].mention.after) and nouns[position + 1 :]:
        position += 1
        count, law = nouns[position].value, None
        if count is None or not {"independent", "iid"} & features("sorts", nouns[position].mention.after).keys():
            return None
        variable = Variable("", traits=("random",))
    for noun in nouns[position + 1 : position + 2] if count is None else ():
        if noun.law and _says(r"\s*<drawn from>\s*", noun.mention.before):
            return [with_law(symbol, noun.law) for symbol in symbols], position + 2
    stated, end = _parameters(nouns, position + 1)
    stated = _in_words(nouns[position:end], nouns[position].mention.before) | stated
    if law is None and "random" not in variable.traits:
        has_moments = "mean" in stated and stated.keys() & {"variance", "deviation"}
        is_posed = nouns[position].place.is_premise and not nouns[position].mention.clause.signs
        is_posed |= "noise" in features("laws", nouns[position].mention.before[-20:])
        if not (has_moments and is_posed) or symbols[0].args or variable.shape or is_bold(symbols[0].name):
            return None
        variable = replace(variable, traits=("random",))
    if law is not None and not variable.shape:
        if (arguments := _arguments(law, words, stated)) is None:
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
    is_understood = set(stated) <= {"mean", "variance", "deviation", "range"}
    if not is_alike and is_understood and len(symbols) == 1 and not count:
        found.append(Remark(symbols[0].name, "alike", " and ".join(stated).replace("deviation", "variance")))
    elif not (is_alike and is_understood):
        found += [Remark(symbol.name, "condition", words.strip()) for symbol in symbols]
    return found, end


def tabled_distribution(symbols: Sequence[Expr], nouns: Sequence[Noun], position: int) -> tuple[list[Said], int] | None:
    """As in "X takes the value a with probability p and b with probability q", or "with probabilities p and q"."""
    if len(symbols) != 1 or not _says(r"\s*<takes>\s*", nouns[position].mention.after):
        return None
    values: list[Expr] = []
    chances: list[Expr] = []
    for noun in nouns[position + 1 :]:
        before = noun.mention.before
        is_chance = _says(r"\s*<with probability>\s*", before) or len(values) > len(chances) > 0
        if noun.value is None or not (is_chance or not values or _says(r"[\s,]*<next value>?\s*", before)):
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
        roles = [role for role in _ROLES if _says(rf".*<{role}>\s*", before)]
        if not roles and not (list(stated) == ["parameter"] and grammar(r"\s*(?:<and>|,)\s*").fullmatch(before)):
            break
        stated.setdefault(roles[0] if roles else "next", noun)
    return stated, position + len(stated)


def _in_words(nouns: Sequence[Noun], before: str) -> dict[str, Noun]:
    """As in "with zero mean and unit variance"."""
    parts = (grammar(r"[.;:]|<predicate end>").split(noun.mention.after)[0] for noun in nouns)
    said = features("laws", " ".join([grammar(r"[,.;:]|<and>").split(before)[-1], *parts]))
    values = {"mean": ("zero mean", ZERO), "variance": ("unit variance", ONE)}
    return {role: Noun(nouns[0].place, [], value=value) for role, (words, value) in values.items() if words in said}


def _arguments(law: str, words: str, stated: dict[str, Noun]) -> list[Expr] | None:
    values = {role: value for role, noun in stated.items() if (value := noun.value or next(iter(noun.symbols), None))}
    if law == "uniform":
        interval = stated["range"].interval if "range" in stated else None
        return (
            [interval.low, interval.high]
            if interval and interval.low and interval.high and not interval.values and interval.kind != "integer"
            else None
        )
    if law == "normal" and "standard normal" in features("laws", words):
        return [ZERO, ONE]
    if "deviation" in values:
        values["variance"] = node("mul", values["deviation"], values["deviation"])
    found = [next((values[role] for role in roles.split("|") if role in values), None) for roles in _LAWS[law]]
    return [value for value in found if value] if all(found) else None


def as_stated(law: Expr, words: str) -> Expr | None:
    """The law with its parameters as the words say that they are meant, or None if they do not say."""
    said, last = features("laws", words).keys(), law.args[-1]
    if law.name == "normal" and "precision" in said and last.op != "pow" and not last.has("div"):
        return law.with_args(law.args[0], node("div", ONE, last))
    if law.name == "normal" and last.name == r"\sigma" and "variance" not in said:
        return law.with_args(law.args[0], node("mul", last, last))
    if law.name == "normal" and len(said & {"deviation", "variance"}) == 1:
        is_deviation = "deviation" in said and not (last.op == "pow" or last.has("mul"))
        return law.with_args(law.args[0], node("mul", last, last)) if is_deviation else law
    if law.name == "exponential" and bool(said & {"mean", "scale"}) != ("rate" in said):
        return law if "rate" in said or last.op == "div" else law.with_args(node("div", ONE, last))
    if law.name == "gamma" and ("scale" in said or last.name == r"\theta") != ("rate" in said):
        return law if "rate" in said else law.with_args(law.args[0], node("div", ONE, last))
    return None


def _equal(written: Expr, moment: Expr) -> Said:
    if written.op == "sym" and not written.args:
        return Definition(written, moment)
    if written.op == "pow" and written.args[0].op == "sym" and written.args[1].name == "2":
        return Definition(written.args[0], fn("sqrt", moment))
    return rel(moment, "=", written)
