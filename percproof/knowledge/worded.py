"""A claim in words: "the derivative of ... is ...", and the like."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from percproof.expr.binding import free_names, substitute
from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, ZERO, Expr, fn, node, rel, sym
from percproof.goals import Variable
from percproof.knowledge.instances import is_candidate
from percproof.knowledge.objects import objects
from percproof.knowledge.roles import TABLE, Context, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import entries, minus, name_of
from percproof.latex.spelling import is_capital
from percproof.prose.phrases import grammar
from percproof.prose.places import Place

_VARIABLES = ("x", "t", "z", "u", r"\theta", "w", "y")
_Worded = Callable[[Context, Expr, Sequence[Place], Expr], "tuple[Expr, bool] | None"]


def as_claim_in_words(context: Context) -> RoleClaim | None:
    line, (feature, formulas) = context.line, context.introduction
    if feature not in _CLAIMS or context.listed[0] is not line.place or not context.ends_its_clause:
        return None
    if line.start is not None or line.tree.op == "and" or line.sign not in ("", "="):
        return None
    value = line.tree.args[0] if line.sign else line.tree
    if line.sign and value.op in ("sym", "call"):  # "the inverse of A is B = ..."
        value = line.tree.args[1]
    is_named = bool(formulas) and not grammar(r"<by a variable>\s*$", TABLE).search(formulas[0].mention.before)
    has_law = is_named and formulas[0].mention.clause.signs == (r"\sim",)
    operand = context.read(formulas[0], 0 if has_law else -1) if is_named else _antecedent(context, feature)
    if operand is None or value.has("diff", "integral", "antiderivative", "limit", "expect", "variance"):
        return None
    head, formulas = (context.read(formulas[0]) or operand, formulas[1:]) if is_named else (operand, formulas)
    if line.sign and not is_named and line.head.op not in ("sym", "call"):
        return None  # it says for itself what it is of
    if head.op == "sym" and (parameters := context.table.parameters(head.name)):
        operand = node("call", head, *parameters)
    elif head.op == "call" and context.table.is_function(head.args[0].name):
        operand = head
    if (found := _CLAIMS[feature](context, operand, formulas, value)) is None:
        return None
    statement, is_sure = found
    if feature.endswith("transform"):
        return RoleClaim(statement, f"it must be the {feature}", not (line.place.is_premise or context.listed[1:]))
    if feature == "characteristic polynomial":  # books differ on its sign
        opposite = Variant(statement.with_args(fn("det", node("neg", statement.args[0].args[0])), value))
        return RoleClaim(
            statement,
            f"it must be the {feature}",
            not line.place.is_premise,
            value.free - operand.free,
            variants=(opposite,),
        )
    subject, claimed = context.table.expanded(operand), context.table.expanded(value)
    others = {name for place in formulas if (tree := context.read(place, -1)) for name in tree.free}
    laws = {
        name for one in subject.free if (said := context.table.variable(one)) and said.law for name in said.law.free
    }
    if not claimed.free - {"C"} <= subject.free | others | laws:
        return None  # it names the result, as in "the mean of X is μ"
    is_explicit = not subject.has("call") and (subject.op != "sym" or bool(laws) or context.table.has_law(subject.name))
    if not is_explicit:
        return None
    variants = (
        Variant(rel(fn("transpose", statement.args[0]), "=", statement.args[1]), excuse="it may be laid out as a row"),
    )
    is_certain = is_sure and not line.place.is_premise and not context.listed[1:]
    varied = frozenset(part.args[part.op == "diff"].name for part in statement.find("diff", "integral", "limit"))
    return RoleClaim(
        statement, f"it must be the {feature}", is_certain, varied, variants=variants * (feature == "derivative")
    )


def _antecedent(context: Context, feature: str) -> Expr | None:
    """What "its" stands for: the one thing of the right kind that this sentence or the one before has brought in."""
    store, now = context.table.store, context.place.sentence.moment.sentence
    if feature in ("mean", "variance"):
        facts = (fact for name in list(store.facts) for fact in store.about(name) if now - fact.born.sentence <= 1)
        random = {said.name for fact in facts if isinstance(said := fact.content, Variable | Definition)}
        random = {name for name in random if any(map(context.table.is_random, context.expanded(sym(name)).free))}
        is_alone = len(random) == 1 and "#" not in min(random) and context.table.has_law(min(random))
        return sym(min(random)) if is_alone and "opening" in context.line.said else None
    near = [line for line in context.earlier if now - line.place.sentence.moment.sentence <= 1]
    formulas = [line for line in near if line.start is None and (line.tree.args[-1:] or (ZERO,))[0].op != "num"]
    used = free_names(*(line.tree.args[1] for line in formulas if line.is_equation))
    heads = [line.head for line in formulas if name_of(line.head) not in used]
    is_defined = len(heads) == 1 and heads[0].op in ("sym", "call") and context.table.definitions(name_of(heads[0]))
    return unplaced(heads[0]) if is_defined and name_of(heads[0]) not in context.line.tree.free else None


def _variable(context: Context, operand: Expr, said: Sequence[Place]) -> tuple[Expr, bool] | None:
    """The one that the words name, the function's only argument, or the only symbol; and whether that is sure."""
    if said:
        named = context.read(said[0])
        return (named, True) if named and named.op == "sym" else None
    if operand.op == "call" and len(operand.args) == 2 and operand.args[1].op == "sym":
        return operand.args[1], True
    names = context.table.expanded(operand).free
    usual = [name for name in _VARIABLES if name in names] or [
        name for name in names if len(names) == 1 and "#" not in name
    ]
    return (sym(usual[0]), len(usual) == 1) if usual else None


def _derivative(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    found = _variable(context, operand, rest)
    return found and (rel(node("diff", operand, found[0]), "=", value), found[1])


def _second(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    found = _variable(context, operand, rest)
    return found and (rel(node("diff", node("diff", operand, found[0]), found[0]), "=", value), found[1])


def _antiderivative(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    found = _variable(context, operand, rest)
    if found is None or found[0].name not in value.free:  # a number is an integral over some range
        return None
    return rel(operand, "=", node("diff", value, found[0])), found[1]


def _integral(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    found, limits = _variable(context, operand, ()), [end for place in rest if (end := context.read(place, -1))]
    if len(limits) == 1:  # an interval reads as a column
        limits = entries(limits[0]) if limits[0].op == "matrix" else []
    if found is None or len(limits) != 2:
        return None
    return rel(node("integral", found[0], operand, *limits), "=", value), found[1]


def _limit(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    whole = context.table.expanded(operand)
    if not rest and not value.free:  # of a sequence or a series
        if whole.op == "sum":
            return (rel(operand, "=", value), True) if not whole.free else None
        is_sequence = len(whole.free) == 1 and min(whole.free) in "nkm"
        return (rel(node("limit", sym(min(whole.free)), operand, INFINITY), "=", value), True) if is_sequence else None
    is_whole = bool(rest[1:]) or (bool(rest) and rest[0].mention.clause.signs == (r"\to",))
    variable, point = (context.read(rest[0]), context.read(rest[-1], -1)) if is_whole else (None, None)
    if variable is None or point is None or variable.op != "sym":
        return None
    return rel(node("limit", variable, operand, point), "=", value), variable.name in whole.free


def _inverse(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    whole = context.table.expanded(operand)
    if whole.has("matrix") or any(context.table.rank(name) == 2 or is_capital(name) for name in whole.free):
        return rel(node("mul", operand, value), "=", node("identity")), whole.has("matrix") or all(
            map(context.table.rank, whole.free)
        )
    found = _variable(context, operand, ())
    if found is None or (operand.op != "call" and not whole.has("fn", "pow")) or found[0].name not in value.free:
        return None
    # "Inverse" may also mean the reciprocal, which has the same symbols.
    return rel(substitute(whole, {found[0].name: value}), "=", found[0]), operand.op == "call"


def _of_matrix(function: str) -> _Worded:
    def claim(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
        return (rel(fn(function, operand), "=", value), True) if context.table.expanded(operand).has("matrix") else None

    return claim


def _characteristic(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
    matrix = context.table.expanded(operand)
    if matrix.op != "matrix" or len(names := value.free - matrix.free) != 1 or value.has("matrix", "identity", "fn"):
        return None
    return rel(fn("det", minus(node("mul", sym(min(names)), node("identity")), operand)), "=", value), True


def _moment(operator: str) -> _Worded:
    def claim(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
        names = context.table.expanded(operand).free
        random = [name for name in names if context.table.is_random(name)]
        is_known = len(random) == 1 and context.table.has_law(random[0]) and not value.free & {*random}
        return (rel(node(operator, operand), "=", value), True) if is_known else None

    return claim


def _transform(known: str) -> _Worded:
    def claim(context: Context, operand: Expr, rest: Sequence[Place], value: Expr) -> tuple[Expr, bool] | None:
        transform, whole = objects()[known], context.table.expanded(operand)
        frequencies = value.free.intersection(transform.parameters["s"].split()) - whole.free
        if len(frequencies) != 1 or not value.free - frequencies <= whole.free or value.has("call"):
            return None
        is_explicit = all(is_candidate(use.args[0].name, context.vocabulary.topics) for use in whole.find("call"))
        use = node("call", sym(transform.letters[0]), whole)
        return (rel(use, "=", value), True) if is_explicit and whole.op != "sym" else None

    return claim


_CLAIMS: dict[str, _Worded] = {
    "derivative": _derivative,
    "second derivative": _second,
    "antiderivative": _antiderivative,
    "integral": _integral,
    "limit": _limit,
    "inverse": _inverse,
    "determinant": _of_matrix("det"),
    "trace": _of_matrix("trace"),
    "rank": _of_matrix("rank"),
    "characteristic polynomial": _characteristic,
    "mean": _moment("expect"),
    "variance": _moment("variance"),
    **{name: _transform(name) for name in ("laplace transform", "fourier transform", "z transform")},
}
