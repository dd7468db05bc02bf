"""The habits of a document's notation, learnt from all of its formulas and from its subjects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from percproof.expr.tree import Expr
from percproof.latex.spelling import (
    called_letters,
    core,
    factors,
    is_bold,
    is_capital,
    is_group,
    is_letter,
    items,
    letters,
    plain,
    stem,
    uncalled_letters,
)
from percproof.latex.syntax import Clause

USUAL_INDICES = frozenset([*"ijklmntdpNMKT", r"\ell"])
_SCRIPT_LETTERS = USUAL_INDICES - {"M", "K"} | {r"\top", "*", "H", r"\dagger"}
_LOG_BASES = frozenset({"base 2", "base 10", "base e"})
_TRANSFORMS = frozenset({"laplace transform", "fourier transform", "z transform"})
_LAYOUTS = frozenset({"numerator layout", "denominator layout"})


class Family(Struct, frozen=True):
    """A subject's symbol with all of its indices."""

    lower: tuple[str, ...]
    upper: tuple[str, ...]


class Vocabulary(Struct, frozen=True):
    indices: frozenset[str] = USUAL_INDICES
    upper_indices: frozenset[str] = frozenset()
    raised: frozenset[str] = frozenset()  # letters that carry an upper index somewhere
    standalone: frozenset[str] = frozenset()  # letters that occur outside the scripts of other letters
    values: frozenset[str] = frozenset()  # letters that are somewhere not followed by brackets
    called: frozenset[str] = frozenset()  # letters that are somewhere plainly functions
    compounds: frozenset[str] = frozenset()  # letters w for which "\delta w" is one symbol
    mentioned: frozenset[str] = frozenset()  # all of its letters
    column_binomials: bool = False  # a column of two in round brackets is a binomial coefficient
    counts_from_zero: bool = False  # it has a subscript such as 01, so 10 is a pair of indices too
    primes_transpose: bool = False  # it has a product such as X'X
    adjoints: frozenset[str] = frozenset()  # the marks with which it has a product such as A^* A
    derivatives: frozenset[tuple[str, str]] = frozenset()  # the y and x of each dy/dx
    iterates: frozenset[tuple[str, str]] = frozenset()  # the x and k of each x^{k+1} that is no power
    decimal_commas: bool = False  # it has a number such as 0{,}5, so 1{,}250 is no thousand
    units: dict[str, set[str]] = field(default_factory=dict)  # those in which each letter is given a value
    sequences: frozenset[str] = frozenset()  # letters that are somewhere written as in x[n]
    norm_orders: frozenset[str] = frozenset()  # the subscripts of its norms
    spaces: frozenset[str] = frozenset()  # the p of each ℓ_p or L^p that stands alone in its prose
    own_norms: frozenset[str] = frozenset()  # letters for which it spells out an unusual norm or inner product
    has_floors: bool = False  # so that square brackets are not needed for them
    # From subjects.
    ranges: dict[str, Expr] = field(default_factory=dict)
    families: dict[str, Family] = field(default_factory=dict)
    component: str = ""
    # From the prose.
    complex_numbers: bool = False
    topics: frozenset[str] = frozenset()  # the features of the `conventions` tables

    def in_passage(self, topics: frozenset[str]) -> Vocabulary:
        """For the next passage. A base of logarithms or a layout lasts until another is stated."""
        lasting = [kind & topics or kind & self.topics for kind in (_LOG_BASES, _LAYOUTS, _TRANSFORMS)]
        return replace(self, topics=topics.union(*lasting))

    def is_entry(self, name: str) -> bool:
        """Whether a subject knows the symbol as one number of a family, whatever the prose calls the whole."""
        return "#" in name and stem(name) in self.families


def survey(clauses: Iterable[Clause]) -> Vocabulary:
    """Few clauses show anything that those before have not, and after an edit it is known which."""
    seen, telling = set[object](), []
    for clause in clauses:
        if not (shown := _shown_by(clause)) <= seen:
            seen |= shown
            telling.append(clause)
    return _survey(telling)[0]


@lru_cache(maxsize=32768)
def _shown_by(clause: Clause) -> frozenset[object]:
    vocabulary, superscripts = _survey([clause])
    shown: set[object] = {*superscripts}
    for name, value in asdict(vocabulary).items():
        if value and isinstance(value, dict):
            shown.update((name, key, frozenset(entry)) for key, entry in value.items())
        elif value and isinstance(value, frozenset):
            shown.update((name, member) for member in (value - USUAL_INDICES if name == "indices" else value))
        elif value:
            shown.add((name, value))
    return frozenset(shown)


def _survey(clauses: Iterable[Clause]) -> tuple[Vocabulary, set[tuple[str, str]]]:
    """Each clause only adds to what is found. The pairs are letters with their superscripts."""
    indices, upper, standalone, compounds = set(USUAL_INDICES), set[str](), set[str](), set[str]()
    superscripts, column_binomials = set[tuple[str, str]](), False
    values, called, counts_from_zero = set[str](), set[str](), False
    primes_transpose = decimal_commas = False
    units: dict[str, set[str]] = {}
    sequences, norm_orders, own_norms, has_floors = set[str](), set[str](), set[str](), False
    spaces, mentioned, adjoints = set[str](), set[str](), set[str]()
    derivatives, iterates = set[tuple[str, str]](), set[tuple[str, str]]()
    for clause in clauses:
        decimal_commas |= clause.has_decimal_comma
        for side in clause.sides:
            standalone.update(_standalone(side))
            values.update(uncalled_letters(side) if side.args else ())
            called.update(called_letters(side))
            primes_transpose |= side.has("prime") and any(map(_transposes_by_prime, side.find("row", "prime")))
            indices.update(_last_indices(side) if side.has("dots") else ())
            for part in side.walk():
                if part.op == "letter":
                    mentioned.add(part.name)
                elif part.op == "row":
                    sequences.update(core(one).name for one, after in pairwise(part.args) if _is_sample(after))
                    adjoints.update(one.args[2].name for one, after in pairwise(part.args) if _is_gram(one, after))
                elif part.op == "derivative" and len(part.args) == 2 and all(is_letter(core(p)) for p in part.args):
                    derivatives.add((core(part.args[0]).name, core(part.args[1]).name))
                elif part.op == "group":
                    has_floors |= part.name == "floor"
                elif part.op == "script" and is_group(part.args[0], "norm"):
                    norm_orders.add(part.args[1].name)
                elif part.op == "big" and part.name in ("sum", "prod"):
                    bound = bound_letters(part.args[1])
                    scripts = part.args[0].find("script")
                    indices.update(bound & {name for script in scripts for name in letters(script.args[1])})
                    if part.args[2].op == "none" and not part.args[1].has("chain"):
                        upper.update(bound & {script.args[2].name for script in scripts} - USUAL_INDICES)
                elif part.op == "script" and part.args[1].name in ("00", "01"):
                    counts_from_zero = True
                elif part.op == "script" and _is_index_pair(part.args[1]):
                    indices.update(letters(part.args[1]))
                if part.op == "script" and is_bold(part.args[0].name) and not is_capital(part.args[0].name):
                    iterates.update((part.args[0].name, one.name) for one in _shifted(part.args[2]))
                if part.op == "script" and is_letter(part.args[0]) and is_letter(part.args[2]):
                    superscripts.add((part.args[0].name, part.args[2].name))
        if len(clause.sides) == 1 and is_letter(core(alone := clause.sides[0]), r"\ell", "l", "L", r"\infty"):
            spaces.update(part.name for part in alone.args[1:] or [alone])
        if clause.signs:
            head = factors(clause.sides[0])
            iterates.update(_updated(*clause.sides[:2]))
            if clause.signs[0] in ("=", ":=") and _is_unusual_norm(*clause.sides[:2]):
                own_norms |= letters(clause.sides[0])
            for quantity in (part for side in clause.sides for part in side.find("quantity")):
                units.setdefault(" ".join(core(part).name for part in head), set()).add(quantity.name)
            if len(head) == 2 and is_letter(head[0], r"\delta") and is_letter(core(head[1])):
                compounds.add(core(head[1]).name)
            column_binomials |= any(map(is_pair_column, clause.sides)) and any(map(_is_binomial, clause.sides))
    return Vocabulary(
        indices=frozenset(indices | upper),
        upper_indices=frozenset(upper),
        raised=frozenset(base for base, script in superscripts if script in upper and base != "e"),
        standalone=frozenset(standalone),
        values=frozenset(values),
        called=frozenset(called),
        compounds=frozenset(compounds),
        mentioned=frozenset(mentioned),
        column_binomials=column_binomials,
        counts_from_zero=counts_from_zero,
        primes_transpose=primes_transpose,
        adjoints=frozenset(adjoints),
        derivatives=frozenset(derivatives),
        iterates=frozenset(iterates),
        units=units,
        sequences=frozenset(sequences),
        norm_orders=frozenset(norm_orders),
        spaces=frozenset(spaces),
        own_norms=frozenset(own_norms),
        has_floors=has_floors,
        decimal_commas=decimal_commas,
    ), superscripts


def bound_letters(lower: Expr) -> set[str]:
    """The letters that a sum with this subscript may bind."""
    bound = set[str]()
    for item in items(lower):
        sides = item.args if item.op == "chain" else (item,)
        bound |= letters(sides[1] if len(sides) == 3 else sides[0])
    return bound


def is_pair_column(node: Expr) -> bool:
    return node.op == "matrix" and node.name == "()" and [len(row.args) for row in node.args] == [1, 1]


def is_array(node: Expr) -> bool:
    """By its looks: a capital or bold letter that has no argument, or brackets with one inside."""
    return any(is_capital(name) or is_bold(name) for name in uncalled_letters(node))


def _transposes_by_prime(node: Expr) -> bool:
    r"""X'X, X'WX, \mathbf{x}'\mathbf{x} or (AB)'."""
    if node.op == "prime":
        inner = node.args[0].args[0] if is_group(node.args[0], "()") and node.args[0].args else node
        return node.name == "1" and inner.op == "row" and all(is_letter(p) and is_array(p) for p in inner.args)
    return any(
        part.op == "prime"
        and part.name == "1"
        and is_array(part)
        and part.args[0] in node.args[max(0, at - 1) : at + 3]
        for at, part in enumerate(node.args)
        if not any(is_group(following, "()") for following in node.args[at + 1 : at + 2])
    )


def _shifted(upper: Expr) -> tuple[Expr, ...]:
    """The k of k + 1."""
    return upper.args[:1] if upper.op == "add" and is_letter(upper.args[0]) and len(letters(upper)) == 1 else ()


def _updated(head: Expr, body: Expr) -> Iterator[tuple[str, str]]:
    """x^{k+1} = x^k + ... is an update if what is added is more than powers of x."""
    if head.op == "script" and is_letter(head.args[0]) and body.op == "add" and letters(body) - letters(head):
        for counter in _shifted(head.args[2]):
            if body.args[0] == head.with_args(*head.args[:2], counter):
                yield head.args[0].name, counter.name


def _is_gram(first: Expr, second: Expr) -> bool:
    is_marked = first.op == "script" and first.args[0] == second and is_letter(first.args[2], "*", "H")
    return is_marked and is_letter(second) and is_capital(second.name)


def _is_sample(node: Expr) -> bool:
    return is_group(node, "[]") and len(node.args) == 1 and is_letter(node.args[0], *USUAL_INDICES - set("NMKT"))


def _is_unusual_norm(head: Expr, body: Expr) -> bool:
    """‖x‖ in terms of x with no root, or ⟨u, v⟩ with an integral, a weight or a matrix between them."""
    if not is_group(head, "norm", "<>") or not all(map(is_letter, head.args)):
        return False
    if head.name == "norm" and body.op == "script" and body.args[0] == head:
        return body.args[1].name in ("1", r"\infty", "p")
    own, used = set(map(plain, letters(head))), set(map(plain, letters(body)))
    if not own <= used or any(is_group(part, "norm", "<>") for part in body.walk()):
        return False
    if head.name == "norm":
        return body.has("integral") or (body.has("big", "word", "add") and not body.has("root", "frac", "times"))
    is_weighted = any(part.args[0].op == "num" for part in body.find("row")) or used - own - _SCRIPT_LETTERS
    return len(head.args) == 2 and bool(is_weighted or body.has("integral"))


def _last_indices(side: Expr) -> set[str]:
    """In u_1 + ... + u_D, the D is an index."""
    lowers = [(part.args[0], part.args[1]) for part in side.find("script") if is_letter(part.args[0])]
    counted = {base for base, lower in lowers if lower.op == "num"}
    plain_ones = (lower for base, lower in lowers if base in counted and not lower.has("word", "script", "chain"))
    return {name for lower in plain_ones if len(factors(lower)) < 3 for name in letters(lower) if name.isalpha()}


def _is_index_pair(lower: Expr) -> bool:
    """In v_{kb}, the b is an index because the k is."""
    pair = factors(lower)
    return len(pair) == 2 and all(is_letter(p) and p.name.islower() for p in pair) and bool(letters(lower) & set("ijk"))


def _is_binomial(node: Expr) -> bool:
    return node.op == "binom" or (node.op == "frac" and all(part.has("factorial") for part in node.args))


def _standalone(node: Expr) -> Iterator[str]:
    if node.op == "letter":
        yield node.name
    elif node.op == "script" and is_letter(core(node)):
        yield from [core(node).name] * (node.args[1].op == "none")
    else:
        for child in node.args:
            yield from _standalone(child)
