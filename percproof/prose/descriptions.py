"""What the prose says that a symbol is: "let A be a symmetric n × n matrix", "其中 n 为正整数"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, get_args

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.tree import ONE, ZERO, Expr, fn, node, rel
from percproof.goals import Trait, Variable
from percproof.latex.spelling import is_bold, is_capital, plain, stem
from percproof.prose.laws import Noun, described_distribution, tabled_distribution
from percproof.prose.phrases import features, grammar, phrases
from percproof.prose.places import Place
from percproof.prose.statements import UNSTATED, Remark, RemarkKind, Said, combined, sort_of

_VECTOR: dict[str, Any] = {"shape": (UNSTATED,)}
_MATRIX: dict[str, Any] = {"shape": (UNSTATED, UNSTATED)}
# What the features of the `sorts` tables say of a variable.
_FIELDS: dict[str, dict[str, Any]] = {
    **{trait: {**_MATRIX, "traits": (trait,)} for trait in get_args(Trait)},
    "invertible": {"traits": ("invertible",)},
    "unit": {**_VECTOR, "traits": ("unit",)},
    **dict.fromkeys(("matrix", "orthonormal columns"), _MATRIX),
    "vector": _VECTOR,
    **{name: {"traits": ("random", "identical")} for name in ("iid", "identical")},
    **{name: {"traits": ("random",)} for name in ("independent", "random")},
    "non-negative": {"low": ZERO},
    "non-positive": {"high": ZERO},
    "positive": {"low": ZERO, "open_low": True},
    "negative": {"high": ZERO, "open_high": True},
    "natural": {"kind": "integer", "low": ZERO},
    "integer": {"kind": "integer"},
    "complex": {"kind": "complex"},
}
_REMARKS: dict[str, RemarkKind] = {"constant": "constant", "event": "set", "smooth": "smooth"}
_REMARKS |= dict.fromkeys(["real", "integer", "number"], "real")
_NORMALISED: tuple[RemarkKind, ...] = ("distribution", "one-hot", "unnormalised")

_ADJECTIVES_START = r".*(?:[,;:，；：(/]|<opener>)"
_PREDICATE_END = r"[.;:，；。：]|,(?! *<adjective>)|<predicate end>"


class Description(Struct):
    symbols: list[Expr]
    place: Place
    said: list[Said] = field(default_factory=list)
    introduces: bool = False
    withdraws: bool = False  # what was assumed of the symbols before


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
        has_dots = any(noun.mention.clause.sides[0].op == "dots" for noun in group)
        if has_dots and symbols[0].args:  # the g_B of g_1, ..., g_B is of that family, whatever B is elsewhere
            symbols = [one for one in symbols if one.args or stem(one.name) != stem(symbols[0].name)]
        position += is_signature(nouns, position)
        before, sizes = _words_before(nouns, first)
        after, later_sizes, end = _words_after(nouns, position - 1)
        after = after or _bare_predicate(group, symbols)
        if grammar("<of a matrix>").fullmatch(after.strip()) and all(is_capital(symbol.name) for symbol in symbols):
            after += " matrix"
        description = Description(symbols, group[0].place)
        words = f"{before} {after}"
        verb = not is_counted(nouns, first) and re.match(r"\s*([a-z]+)\s*[,.]", group[-1].mention.after)
        _describe(description, before, after, sizes or later_sizes, _space(nouns, position, after))
        if distribution := tabled_distribution(symbols, nouns, position - 1) or described_distribution(
            symbols, words, nouns, position - 1, description.said
        ):
            description.said, position = distribution
        elif verb and not after and group[0].place.is_premise and not grammar("<opener>|<or>").fullmatch(verb[1]):
            description.said += [Remark(symbol.name, "condition", verb[1]) for symbol in symbols]  # "if they commute,"
        if variables := _depended_on(nouns, position):
            description.said = [said for said in description.said if not isinstance(said, Remark)]
            description.said += [Remark(symbol.name, "function of", about=variables) for symbol in symbols]
        description.said += _independence(symbols, words, () if nouns[position - 1].law else nouns[position:])
        description.withdraws = description.place.is_waived or bool(grammar("<denied>").search(after))
        if description.place.is_waived:
            description.said = [sort_of(said) for said in description.said if isinstance(said, Variable)]
        description.said += _extent(group) if description.said else ()
        position = max(position, end)
        yield description


def is_signature(nouns: Sequence[Noun], position: int) -> bool:
    """The ℝⁿ → ℝ of "f: ℝⁿ → ℝ". The words after it are about f."""
    return any(one.mention.clause.lead == ":" and r"\to" in one.mention.clause.signs for one in nouns[position:][:1])


def is_counted(nouns: Sequence[Noun], position: int) -> bool:
    """In "with k heads and m tails", the words after the symbols are nouns and not verbs."""
    before = nouns[position].mention.before
    if position and grammar(r"\s*[a-z]+,? <and>\s*").fullmatch(before):
        before = nouns[position - 1].mention.before
    return bool(grammar(r"<before a count>\s*$").search(before))


def _extent(group: Sequence[Noun]) -> list[Said]:
    """The n of x_1, ..., x_n."""
    if not (group[2:] and group[-2].mention.clause.sides[0].op == "dots" and group[0].symbols and group[-1].symbols):
        return []
    first, last = group[0].symbols[0], group[-1].symbols[0]
    return [Remark(last.name, "listed", about=last.args)] if (first.name, first.args) == (last.name, (ONE,)) else []


def _independence(symbols: Sequence[Expr], words: str, later: Sequence[Noun]) -> list[Said]:
    """Of each other, or of the variables named next, and of nothing else."""
    sorts = _properties(words)[0]
    if not {"iid", "independent"} & set(sorts):
        return []
    others = [symbol.name for symbol in symbols if symbol.args or symbols[1:]]
    if grammar(r"<member>\s*$").search(words) and later:
        count = next((at for at in range(1, len(later)) if not _is_listed(later, at)), len(later))
        others = [symbol.name for noun in later[:count] for symbol in noun.symbols]
    if not others:
        return [Remark(symbol.name, "condition", words.strip()) for symbol in symbols]
    return independent(symbols, others)


def independent(symbols: Sequence[Expr], others: Sequence[str]) -> list[Said]:
    """A family that is listed with itself has independent members."""
    names = [symbol.name for symbol in symbols]
    pairs = [*((name, others) for name in names), *((name, names) for name in others if name not in names)]
    return [
        Variable(name, traits=("random",), independent_of=tuple(o for o in partners if o != name or "#" in name))
        for name, partners in pairs
    ]


def _space(nouns: Sequence[Noun], position: int, predicate: str) -> Noun | None:
    """The ℝⁿ of "vectors u and v in ℝⁿ", if the noun at this position is that."""
    between = r"[^,.]*" * bool(predicate) + r"\s*<member>\s*"
    for noun in nouns[position : position + 1]:
        if not noun.mention.clause.signs and grammar(between).fullmatch(noun.mention.before):
            return noun
    return None


def _bare_predicate(group: Sequence[Noun], symbols: Sequence[Expr]) -> str:
    """As in "with U and V orthogonal", and "A ∈ ℝⁿˣⁿ symmetric"."""
    signs = group[-1].mention.clause.signs
    if signs != (r"\in",) and (signs or not grammar(r"<with>\s*$").search(group[0].mention.before)):
        return ""
    words = grammar(_PREDICATE_END).split(group[-1].mention.after)[0]
    words += " matrix" * (bool(words.strip()) and all(is_capital(symbol.name) for symbol in symbols))
    sorts, unknown = _properties(words)
    return words if any(len(_FIELDS.get(sort, ())) > 1 for sort in sorts) and "matrix" in sorts and not unknown else ""


def _depended_on(nouns: Sequence[Noun], position: int) -> tuple[Expr, ...]:
    """The x of "y is a function of x", if the noun at this position is that x."""
    if position >= len(nouns) or (mention := nouns[position].mention).clause.signs:
        return ()
    is_after = grammar(r"\s*<copula>\s*").fullmatch(mention.before) and grammar(r"\s*<its function>").match(
        mention.after
    )
    is_before = grammar(r"\s*<function of>\s*").fullmatch(mention.before)
    return tuple(nouns[position].symbols) if is_after or is_before else ()


def _is_listed(nouns: Sequence[Noun], position: int) -> bool:
    if position >= len(nouns):
        return False
    this, previous = nouns[position], nouns[position - 1]
    has_sides = all(s.symbols or s.mention.clause.sides[0].op == "dots" for s in (this, previous))
    signs = previous.mention.clause.signs
    is_open = not signs or signs == this.mention.clause.signs == (r"\sim",)
    if this.mention.clause.signs and this.symbols and previous.symbols:
        is_open &= _looks(this.symbols[0]) == _looks(previous.symbols[0])  # "vectors x and y, and λ > 0"
    return has_sides and is_open and bool(grammar(r"\s*(?:[,，、]|,? ?<and>)?\s*").fullmatch(this.mention.before))


def _looks(symbol: Expr) -> tuple[bool, ...]:
    return is_capital(symbol.name), is_bold(symbol.name), bool(symbol.args), len(plain(symbol.name)) > 1


def _words_before(nouns: Sequence[Noun], position: int) -> tuple[str, tuple[Expr, ...]]:
    """The adjectives and the noun that lead up to a symbol, with the article or quantifier that opens them."""
    words, sizes = nouns[position].mention.before, nouns[position - 1].sizes if position else ()
    if sizes and not grammar(_ADJECTIVES_START).match(words):
        words = nouns[position - 1].mention.before + " " + words
    else:
        sizes = ()
    start = opening.end() if (opening := grammar(_ADJECTIVES_START).match(words)) else 0
    is_arbitrary = opening and grammar("<arbitrary>[^,;:，；：]*$").search(words[max(0, start - 14) :])
    return " any " * bool(is_arbitrary) + words[start:], sizes


def _words_after(nouns: Sequence[Noun], position: int) -> tuple[str, tuple[Expr, ...], int]:
    words, sizes, end = nouns[position].mention.after, tuple[Expr, ...](), position + 1
    if not (verb := grammar(r"\s*(?:<copula>|(?=<article>))").match(words)):
        return "", (), end
    words = words[verb.end() :]
    if end < len(nouns) and nouns[end].sizes and not grammar(_PREDICATE_END).search(words):
        words, sizes, end = words + " " + nouns[end].mention.after, nouns[end].sizes, end + 1
    return grammar(_PREDICATE_END).split(words)[0], sizes, end


@cache
def _sorts() -> list[tuple[str, re.Pattern[str]]]:
    return [(one.feature, grammar(f"<{one.feature}>", "sorts")) for one in phrases("english", "sorts")]


@cache
def _any_sort() -> re.Pattern[str]:
    return grammar("|".join(f"<{sort}>" for sort, _ in _sorts()), "sorts")


@lru_cache(maxsize=4096)
def _properties(words: str) -> tuple[list[str], str]:
    """The sorts that the words name, and those of the words that are not understood."""
    denied, words = grammar("<denied>").findall(words), grammar("<denied>").sub(" ", words)
    words, *rest = grammar(r" <preposition> ").split(words, maxsplit=1)  # in "the rank of a matrix", it is another
    found, rest = [], [*denied, *rest]
    for sort, pattern in _sorts() if _any_sort().search(words) else ():
        words, count = pattern.subn(" ", words)
        found += [sort] * bool(count)
    unknown = grammar("<filler>").sub(" ", " ".join([words, *rest]))
    return found, re.sub(r"[\W\d_]", " ", unknown).strip()


def _variable(sorts: Sequence[str], sizes: tuple[Expr, ...]) -> Variable:
    found = Variable("")
    for stated in (Variable("", **_FIELDS.get(sort, {})) for sort in sorts):
        if not (found.shape and stated.shape) or len(stated.shape) == len(found.shape):
            found = combined(found, stated)
    if sizes and sorts:
        return replace(found, shape=sizes)
    return replace(found, **_MATRIX) if "invertible" in found.traits and not found.shape else found


def _describe(description: Description, before: str, after: str, sizes: tuple[Expr, ...], space: Noun | None) -> None:
    (leading, adjectives), (trailing, predicate) = _properties(before), _properties(after)
    sorts, is_posed = [*leading, *trailing], description.place.is_premise
    found, is_arbitrary = _variable(sorts, sizes), bool(grammar("<arbitrary>").search(before))
    if space and space.interval and (not after or sorts):
        found, sorts = combined(found, space.interval), [*sorts, "member"]
    is_definite = bool(grammar(r"\s*<definite>").match(after))
    description.introduces = is_arbitrary or (is_posed and bool(sorts) and not is_definite)
    remarks = [(_REMARKS[sort], "") for sort in sorts if sort in _REMARKS]
    if adjectives and (is_arbitrary or grammar(r"<head noun>\s*$").search(before)):  # "a sparse matrix"
        # "An idempotent matrix" has a property, and "a design matrix" only a purpose.
        is_property = grammar("<structure>" + "|<property>" * (is_posed or is_arbitrary)).search(adjectives)
        remarks.append(("condition" if is_property else "note", " ".join(before.split())))
    if predicate:
        narrows = not (sorts or grammar("<data>$").search(predicate)) or grammar("<property>|<denied>").search(
            predicate
        )
        is_noun = sorts == ["random"] and after.split()[-1:] == [predicate] and grammar(r"\s*<article>").match(after)
        narrows = None if is_noun and not grammar("<structure>").search(predicate) else narrows  # "a random prediction"
        remarks.append(("condition" if is_posed and narrows and not is_definite else "note", after.strip()))
    if not sorts:
        remarks += _kind_of_noun(description.place, before, after, space, is_arbitrary=is_arbitrary)
    is_owned = grammar(r"\s*<possesses>", "laws").match(description.place.mention.after)  # "X has a distribution"
    named = features("objects", f"{before} {'' if is_owned else after}")
    phrase = grammar(r"[.,;，。；]|<and>").split(description.place.mention.after)[0]
    named |= {kind: words for kind, words in features("objects", phrase).items() if kind == "one-hot" and not after}
    remarks += [(kind, named[kind]) for kind in _NORMALISED if kind in named]
    for symbol in description.symbols:
        if len(found.shape) == 2 and len(symbol.args) == 2:  # "the matrix a_{ij}"
            continue
        if symbol.name in ("e", r"\pi") and "constant" in sorts:
            continue
        if sorts or description.introduces:
            description.said.append(replace(found, name=symbol.name))
        if "non-zero" in sorts and not symbol.args:
            description.said.append(rel(fn("norm", symbol) if found.shape else symbol, "!=", ZERO))
        if "orthonormal columns" in sorts and not symbol.args:
            description.said.append(rel(node("mul", fn("transpose", symbol), symbol), "=", node("identity")))
        is_mean = symbol.name.startswith(r"\bar") and grammar("<sample mean>").search(f"{before} {after}")
        own = [Remark(symbol.name, kind, words) for kind, words in remarks]
        description.said += [Remark(symbol.name, "sample mean", about=symbol.args)] if is_mean else own


def _kind_of_noun(
    place: Place, before: str, after: str, space: Noun | None, *, is_arbitrary: bool
) -> list[tuple[RemarkKind, str]]:
    """Of a symbol that is introduced by a noun which is in no table of sorts."""
    nouns = [" ".join(grammar(r" <preposition> ").split(part)[0].split()) for part in (before, after)]
    for kind in ("set", "object"):
        if words := next((words for words in nouns if grammar(f"<{kind}>$").search(words)), ""):
            return [(kind, words)]
    if grammar("<count>").search(f"{place.mention.before[-40:]} {place.mention.after[:24]} {after}"):
        return [("count", "")]
    is_kind = is_arbitrary or (place.is_premise and not grammar("<definite>").search(f"{place.mention.before} {after}"))
    words = next((words for words in nouns[::-1] if _properties(words)[1]), "")
    if is_kind and not grammar("<quantity>").search(words) and (words or (space and not space.interval)):
        return [("noun", words or "a member of a set that is not known")]
    return []


def subjectless(place: Place) -> list[str]:
    """The sorts that its sentence quantifies over without naming a symbol, as in "for any three vectors, ..."."""
    found = []
    for phrase in grammar(r"(?:<conditional>|<arbitrary>)[^,:，：⟦]{0,60}(?=[,:，：])").findall(place.words + ","):
        noun = grammar(r" <preposition> ").split(phrase)[0]
        found += [*features("sorts", noun), *(kind for kind in ("set", "object") if grammar(f"<{kind}>").search(noun))]
    return found
