"""What the prose says that a symbol is: "let A be a symmetric n × n matrix", "其中 n 为正整数"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.tree import ZERO, Expr, fn, rel
from percproof.goals import Variable
from percproof.latex.spelling import is_capital
from percproof.meaning.cues import whole
from percproof.meaning.distributions import Noun, described_distribution, tabled_distribution
from percproof.meaning.scope import CONSTANT, FUNCTION_OF, REAL, UNSTATED, Remark, Said, combined
from percproof.meaning.sentences import Mention

_VECTOR: dict[str, Any] = {"shape": (UNSTATED,)}
_MATRIX: dict[str, Any] = {"shape": (UNSTATED, UNSTATED)}
_RANDOM = ("random",)
# Longer phrases come first, since each is struck out once it has been understood.
_PROPERTIES: list[tuple[str, dict[str, Any]]] = [
    (r"positive[- ]semi-?definite|半正定", {**_MATRIX, "traits": ("positive-semidefinite",)}),
    (r"positive[- ]definite|covariance matri(?:x|ces)|正定", {**_MATRIX, "traits": ("positive-definite",)}),
    (r"(?:with )?(?:a )?positive diagonal(?: entries)?", {**_MATRIX, "traits": ("positive-diagonal",)}),
    (r"(?:of |with |has )?full(?: column| row)? rank|[列行]?满秩", {**_MATRIX, "traits": ("full-rank",)}),
    (r"(?<!skew-)(?<!anti-)(?<!a)(?<!anti)symmetric|(?<![反非])对称", {**_MATRIX, "traits": ("symmetric",)}),
    (r"hessian(?: matrix)?|(?:gram|kernel|correlation) matrix", {**_MATRIX, "traits": ("symmetric",)}),
    (r"(?<!non-)invertible|non-?singular|(?<!不)可逆", {"traits": ("invertible",)}),
    (r"orthogonal(?=.*matri)|正交(?=矩?阵)", {**_MATRIX, "traits": ("orthogonal",)}),
    (r"lower[- ]triangular|下三角", {**_MATRIX, "traits": ("lower-triangular",)}),
    (r"upper[- ]triangular|上三角", {**_MATRIX, "traits": ("upper-triangular",)}),
    (r"diagonal(?=.*matri)|对角", {**_MATRIX, "traits": ("diagonal",)}),
    (r"square(?=.*matri)|方阵", {**_MATRIX, "traits": ("square",)}),
    (r"unit(?=.*vector)|单位(?=[向矢]量)", {**_VECTOR, "traits": ("unit",)}),
    (r"matri(?:x|ces)|矩阵|阵", _MATRIX),
    (r"(?:column )?vectors?|列?[向矢]量", _VECTOR),
    (r"iid|独立同分布", {"traits": ("random", "independent", "identical")}),
    (r"identically distributed", {"traits": ("random", "identical")}),
    (r"(?<!linearly )independent(?! variable)|(?<!线性)(?:相互)?独立", {"traits": ("random", "independent")}),
    (r"random(?: variables?)?|随机(?:变量)?", {"traits": _RANDOM}),
    (r"non-?negative|非负", {"low": ZERO}),
    (r"non-?positive|非正", {"high": ZERO}),
    (
        r"(?:strictly )?positive|正(?=[整实常]?数)|(?<=为)正|standard deviations?|标准差",
        {"low": ZERO, "open_low": True},
    ),
    (r"(?:strictly )?negative|负(?=[整实常]?数)|(?<=为)负", {"high": ZERO, "open_high": True}),
    (r"natural numbers?|自然数", {"kind": "integer", "low": ZERO}),
    (r"integers?|whole numbers?|整数", {"kind": "integer"}),
    (r"complex(?: numbers?)?|复数", {"kind": "complex"}),
    (r"reals?(?:[- ]valued| numbers?)?|scalars?|numbers?(?! of)|实数|标量", {}),
    (r"constants?|events?|常数?|事件", {}),
    (r"(?:\w+ )?(?:differentiable|smooth|continuous)|functions?|连续|可[导微]|函数", {}),
    (r"non-?zero|非零|finite (?:means?|variances?|(?:second )?moments?|expectations?)", {}),
]
_PATTERNS = [(re.compile(whole(words), re.I), fields) for words, fields in _PROPERTIES]
_FILLER = re.compile(
    whole(
        r"an?|the|any|all|every|each|some|two|three|both|also|arbitrary|general|given|fixed|and|or|of|with|"
        r"its|their|our|this|these|that|be|is|are|size|finite|mutually|entries|same|dimensional|by|in"
    )
    + r"|任意|任何|所有|一个|两个|都|均|的|且|和|是|为|维|阶|实|[\W\d_]",
    re.IGNORECASE,
)
_OPENERS = whole(
    r"an?|the|for|let|if|when|where|given|of|to|and|that|is|are|in|on|by|from|with|any|every|all|each|two|some|arbitrary"
)
_ADJECTIVES_START = re.compile(
    rf".*(?:[,;:，；：(/]|{_OPENERS}|设|令|若|对于?|当|其中|任意|给定|已知|定义|[的是为个于])",
    re.IGNORECASE | re.DOTALL,
)
_PREDICATE = re.compile(rf"\s*(?:{whole('be|is|are|denotes?|has|have')}|(?=an? )|[均都]?[为是])", re.IGNORECASE)
_PREDICATE_END = re.compile(
    r"[.;:，；。：]|,(?! *(?:identically|independent|symmetric|positive|invertible))|时|"
    + whole("then|so|and let|such that|whose|which|we"),
    re.IGNORECASE,
)
_NOUN_AT_END = re.compile(
    r"(?:matri(?:x|ces)|vectors?|integers?|numbers?|functions?|variables?|events?|阵|量|数|事件)\s*$", re.IGNORECASE
)
# "An idempotent matrix" has a property, and "a design matrix" only a purpose.
_PROPERTY = re.compile(
    r"(?:ent|ant|ic|al|ive|ian|ary|ed|ar|ous|ble|ing|tion|ity|ex|ave)\b|\b(?:even|odd|prime|zero|skew|anti|non|unit)|[^\0-~]",
    re.IGNORECASE,
)
_STRUCTURE = re.compile(  # properties wherever they are mentioned
    r"permutation|stochastic|unitary|hermitian|rotation|reflection|projection|potent|skew|orthonormal|centering",
    re.IGNORECASE,
)
_DEPENDS = re.compile(r"\s*(?:(?:is|be|are|as) (?:an? )?(?:differentiable |smooth )?functions? of|depends? on)\s*")
_DENIED = re.compile(
    r"\b(?:not (?:necessarily )?|non-?(?!neg|pos|sing|zero)|half-|block[- ]|pairwise |conditionally )\w+"
    r"|orthogonal projection",
    re.IGNORECASE,
)
_LIST_GLUE = re.compile(r"\s*(?:,|，|、|,? ?and|和|与|及)?\s*", re.IGNORECASE)
_ARBITRARY = re.compile(whole("any|every|all|arbitrary|general") + "|任意|任何", re.IGNORECASE)


class Description(Struct):
    symbols: list[Expr]
    mention: Mention
    said: list[Said] = field(default_factory=list)
    introduces: bool = False


def descriptions(nouns: Sequence[Noun]) -> Iterator[Description]:
    position = 0
    while position < len(nouns):
        first = position
        while _is_listed(nouns, position + 1):
            position += 1
        group, position = nouns[first : position + 1], position + 1
        symbols = list({symbol.name: symbol for noun in group for symbol in noun.symbols}.values())
        if not symbols:
            continue
        before, sizes = _words_before(nouns, first)
        after, later_sizes, end = _words_after(nouns, position - 1)
        after = after or _bare_predicate(group, symbols)
        description = Description(symbols, group[0].mention)
        _describe(description, before, after, sizes or later_sizes, group[0].is_condition)
        if distribution := tabled_distribution(symbols, nouns, position - 1) or described_distribution(
            symbols, f"{before} {after}", nouns, position - 1, description.said
        ):
            description.said, position = distribution
        elif (
            group[0].is_condition
            and not after
            and re.match(r"\s*(?!and|or|in|to)[a-z]+\s*[,.]", group[-1].mention.after)
        ):
            words = group[-1].mention.after.split()[0].strip(",.")  # a verb: "if A and B commute,"
            description.said += [Remark(symbol.name, words, condition=True) for symbol in symbols]
        if variables := _depended_on(nouns, position):
            description.said = [said for said in description.said if not isinstance(said, Remark)]
            description.said += [Remark(symbol.name, FUNCTION_OF, about=variables) for symbol in symbols]
        position = max(position, end)
        yield description


def _bare_predicate(group: Sequence[Noun], symbols: Sequence[Expr]) -> str:
    """As in "with U and V orthogonal"."""
    if not group[0].mention.before.rstrip().endswith("with") or group[-1].mention.clause.signs:
        return ""
    words = _PREDICATE_END.split(group[-1].mention.after)[0]
    words += " matrix" * (bool(words.strip()) and all(is_capital(symbol.name) for symbol in symbols))
    understood, unknown = _properties(words)
    return words if any(found.traits and found.shape for found in understood) and not unknown else ""


def _depended_on(nouns: Sequence[Noun], position: int) -> tuple[Expr, ...]:
    """The x of "y is a function of x", if the noun at this position is that x."""
    if position >= len(nouns) or (mention := nouns[position].mention).clause.signs:
        return ()
    is_chinese = mention.before.strip() in ("是", "为") and mention.after.lstrip().startswith("的函数")
    return tuple(nouns[position].symbols) if is_chinese or _DEPENDS.fullmatch(mention.before) else ()


def _is_listed(nouns: Sequence[Noun], position: int) -> bool:
    if position >= len(nouns):
        return False
    this, previous = nouns[position], nouns[position - 1]
    has_sides = all(s.symbols or s.mention.clause.sides[0].op == "dots" for s in (this, previous))
    is_open = not previous.mention.clause.signs
    return has_sides and is_open and bool(_LIST_GLUE.fullmatch(this.mention.before))


def _words_before(nouns: Sequence[Noun], position: int) -> tuple[str, tuple[Expr, ...]]:
    """The adjectives and the noun that lead up to a symbol, with the article or quantifier that opens them."""
    words, sizes = nouns[position].mention.before, nouns[position - 1].sizes if position else ()
    if sizes and not _ADJECTIVES_START.match(words):
        words = nouns[position - 1].mention.before + " " + words
    else:
        sizes = ()
    opening = _ADJECTIVES_START.match(words)
    quantifier = " any " if _ARBITRARY.search(words[max(0, opening.end() - 14) :] if opening else "") else ""
    return quantifier + words[opening.end() if opening else 0 :], sizes


def _words_after(nouns: Sequence[Noun], position: int) -> tuple[str, tuple[Expr, ...], int]:
    words, sizes, end = nouns[position].mention.after, tuple[Expr, ...](), position + 1
    if not (verb := _PREDICATE.match(words)):
        return "", (), end
    words = words[verb.end() :]
    if end < len(nouns) and nouns[end].sizes and not _PREDICATE_END.search(words):
        words, sizes, end = words + " " + nouns[end].mention.after, nouns[end].sizes, end + 1
    return _PREDICATE_END.split(words)[0], sizes, end


@lru_cache(maxsize=1024)
def _properties(words: str) -> tuple[list[Variable], str]:
    """What the words say, and those of them that are not understood."""
    # In "the rank of a matrix", the matrix is something else.
    words, *rest = re.split(r" (?:of|for|between|in|to|on|at|from) (?!full|size)", words, maxsplit=1)
    found, rest, words = [], [*_DENIED.findall(words), *rest], _DENIED.sub(" ", words)
    for pattern, fields in _PATTERNS:
        words, count = pattern.subn(" ", words)
        if count:
            found.append(Variable("", **fields))
    return found, _FILLER.sub(" ", " ".join([words, *rest])).strip()


def _describe(description: Description, before: str, after: str, sizes: tuple[Expr, ...], is_condition: bool) -> None:
    found, understood = Variable(""), False
    (leading, adjectives), (trailing, predicate) = _properties(before), _properties(after)
    for stated in (*leading, *trailing):
        if not (found.shape and stated.shape) or len(stated.shape) == len(found.shape):
            found, understood = combined(found, stated), True
    if sizes and understood:
        found = replace(found, shape=sizes)
    if "invertible" in found.traits and not found.shape:
        found = replace(found, **_MATRIX)
    text, is_arbitrary = before + " " + after, bool(_ARBITRARY.search(before))
    description.introduces = is_arbitrary or (is_condition and understood and " the " not in text)
    for symbol in description.symbols:
        if len(found.shape) == 2 and len(symbol.args) == 2:  # "the matrix a_{ij}"
            continue
        if understood or description.introduces:
            description.said.append(replace(found, name=symbol.name))
        if re.search(r"constant|常数", text, re.IGNORECASE):
            description.said.append(Remark(symbol.name, CONSTANT))
        if re.search(r"\breals?\b(?! part)|integer|[实整]数", text, re.IGNORECASE):
            description.said.append(Remark(symbol.name, REAL))
        if re.search(r"non-?zero|非零", text, re.IGNORECASE) and not symbol.args:
            description.said.append(rel(fn("norm", symbol) if found.shape else symbol, "!=", ZERO))
        if adjectives and (is_arbitrary or _NOUN_AT_END.search(before)):  # "any projection", "a sparse matrix"
            is_property = bool((_PROPERTY if is_condition or is_arbitrary else _STRUCTURE).search(adjectives))
            description.said.append(Remark(symbol.name, " ".join(before.split()), is_property))
        if predicate and not (symbol.name.startswith(r"\bar") and re.search(r"sample mean|average|样本均值", after)):
            is_named = bool(re.match(r"\s*(?:the|its|our|their|finite|called|known|termed)\b", after, re.IGNORECASE))
            is_property = is_condition and not is_named and (not understood or bool(_PROPERTY.search(predicate)))
            description.said.append(Remark(symbol.name, after.strip(), is_property))
