"""A goal in normal form: what is known, and what is to be shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.symbolic import statements
from percproof.engines.symbolic.conditions import NONZERO, Bounds, Condition, Either, Sign, conjuncts
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.elimination import project
from percproof.engines.symbolic.factors import base, denominators, real_only
from percproof.engines.symbolic.kinds import KindContext
from percproof.engines.symbolic.parts import Surroundings
from percproof.engines.symbolic.polynomials import ZERO, Atom, Poly, Stuck
from percproof.engines.symbolic.reading import TreeReader
from percproof.expr import tree as trees
from percproof.expr.binding import free_names, free_symbols
from percproof.expr.tree import INFINITY, Expr, fn, node, rel, sym
from percproof.goals import Goal, Variable

_AVERAGES = ("expect", "prob", "variance", "covariance")
_IDENTITY = node("identity")
_TRAITS = {
    "unit": lambda v: [rel(node("dot", v, v), "=", trees.ONE)],
    "orthogonal": lambda q: [rel(node("mul", fn("transpose", q), q), "=", _IDENTITY)],
}


class QuantifiedFact(Struct, frozen=True):
    """The body holds for all values of the variables that lie within their bounds and meet the guards."""

    body: Sign | Either
    variables: tuple[Atom, ...] = ()
    guards: tuple[Sign, ...] = ()
    lemma: int | None = None


class ProofProblem(Struct, frozen=True):
    context: Context
    claim: Condition
    sides: tuple[Poly, ...]  # of a relation between scalars
    premises: tuple[QuantifiedFact, ...]  # the context's facts hold as well
    hints: tuple[Condition, ...]
    vectors: tuple[tuple[Atom, Poly], ...]

    def is_consistent(self) -> bool:
        """As far as linear arithmetic on the plainest premises can tell."""
        plain = [p.body for p in self.premises if isinstance(p.body, Sign) and not p.variables and not p.guards]
        return not project(ZERO, plain, is_integer=False).is_empty


def directions(goal: Goal) -> Iterator[tuple[tuple[Expr, ...], Expr]]:
    """Hypotheses and a conclusion: once for most statements, and both ways round for an equivalence."""
    parts = goal.statement.args
    if goal.statement.op in ("implies", "iff"):
        yield parts[:1], parts[1]
        yield from [(parts[1:], parts[0])] if goal.statement.op == "iff" else []
    else:
        yield (), goal.statement


def forms(goal: Goal, hypotheses: Sequence[Expr], conclusion: Expr) -> Iterator[Expr]:
    """The conclusion, and then the same multiplied through by a matrix whose inverse starts or ends one of its terms.
    An assumed equation that was solved with that inverse matches only the second."""
    yield conclusion
    if conclusion.name != "=" or not any(tree.name == "=" for tree in (*goal.assumptions, *hypotheses)):
        return
    arrays = {variable.name for variable in goal.variables if len(variable.shape) == 2}
    terms = [term for side in conclusion.args for term in _operands(side, "add", "neg")]
    ends = ((_operands(term, "mul")[end], end) for term in terms for end in (0, -1))
    for factor, end in dict.fromkeys(ends):
        if factor.op == "pow" and trees.literal(factor.args[1]) == -1 and factor.free & arrays:
            products = ((side, factor.args[0]) if end else (factor.args[0], side) for side in conclusion.args)
            yield conclusion.with_args(*(node("mul", *product) for product in products))


def _operands(tree: Expr, *ops: str) -> list[Expr]:
    return [part for child in tree.args for part in _operands(child, *ops)] if tree.op in ops else [tree]


def formalise(goal: Goal, hypotheses: Sequence[Expr], conclusion: Expr, evaluates: bool) -> ProofProblem:
    reader = TreeReader(_context(goal), evaluates)
    context = reader.context
    if conclusion.has(*_AVERAGES) and any(map(context.is_random, _outcomes(hypotheses))):
        raise Stuck  # an assumption is about every outcome, but a hypothesis may be about this one
    premises = [premise for tree in (*goal.assumptions, *hypotheses) for premise in _assume(reader, tree)]
    premises += [premise for variable in goal.variables for premise in _of_variable(reader, variable)]
    claim, sides = _read_claim(reader, conclusion)
    if _learn_domain(reader, claim):  # what one side needs may simplify the other
        claim, sides = _read_claim(reader, conclusion)
        _learn_domain(reader, claim)
    if not context.is_consistent():
        raise Stuck
    return ProofProblem(
        context, claim, sides, tuple(premises), tuple(dict.fromkeys(reader.hints)), tuple(reader.vectors)
    )


def _outcomes(parts: Sequence[Expr]) -> Iterator[str]:
    """The symbols that are not under an average."""
    for part in (part for part in parts if part.op not in _AVERAGES):
        yield from [part.name] if part.op == "sym" else []
        yield from _outcomes(part.args)


def _context(goal: Goal) -> Context:
    everything = (goal.statement, *goal.assumptions)
    has_i = any(part == Expr("const", name="i") for tree in everything for part in tree.walk())
    context = KindContext({variable.name: _with_support(variable) for variable in goal.variables})
    context.is_complex = has_i or any(variable.kind == "complex" for variable in goal.variables)
    plain = TreeReader(KindContext(context.variables, names=context.names))  # no bound is simplified by another
    for name, variable in list(context.variables.items()):
        if variable.kind != "complex":
            context.bounds[name] = _bounds(plain, variable, Surroundings(is_guarded=True))
    return context


def _bounds(reader: TreeReader, variable: Variable, scope: Surroundings) -> Bounds:
    """One that cannot be read is left out, and so the proof is of more than was asked."""
    limits: list[Poly | None] = [None, None]
    for place, limit in enumerate((variable.low, variable.high)):
        with suppress(Stuck):
            limits[place] = real_only(reader.scalar(limit, scope)) if limit else None
    return Bounds(limits[0], limits[1], variable.open_low, variable.open_high)


def _with_support(variable: Variable) -> Variable:
    law = variable.law
    if law and law.name in ("finite", "bernoulli") and not variable.values:
        return replace(variable, values=law.args[::2] if law.name == "finite" else (trees.ZERO, trees.ONE))
    if law and law.name in ("binomial", "poisson", "geometric"):
        first = trees.ONE if law.name == "geometric" else trees.ZERO
        return replace(variable, kind="integer", low=first, open_low=False)
    return variable


def _read_claim(reader: TreeReader, tree: Expr) -> tuple[Condition, tuple[Poly, ...]]:
    if tree.op != "rel":
        return reader.condition(tree, Surroundings()), ()
    left, right = statements.sides(reader, tree, Surroundings())
    sides = (left, right) if isinstance(left, Poly) and isinstance(right, Poly) else ()
    return statements.relation(reader.context, tree.name, left, right), sides


def _learn_domain(reader: TreeReader, condition: Condition) -> bool:
    """Assume that what was read is defined. Returns whether that is news."""
    context, known = reader.context, len(reader.context.facts)
    for need in reader.domain:
        context.assume(need.value, need.allowed)
    reader.domain.clear()
    for dummies, part in conjuncts(condition):
        for factor in denominators(part.value) if isinstance(part, Sign) and not dummies else ():
            context.assume(base(factor), NONZERO)
    return len(context.facts) > known


def _assume(reader: TreeReader, tree: Expr) -> list[QuantifiedFact]:
    """An assumption that cannot be read is left out."""
    if tree.op == "and":
        return [premise for part in tree.args for premise in _assume(reader, part)]
    try:
        condition = reader.condition(tree, Surroundings())
    except Stuck:
        reader.domain.clear()
        return []
    _learn_domain(reader, condition)
    premises = [QuantifiedFact(part, dummies) for dummies, part in conjuncts(condition)]
    for premise in premises:
        if isinstance(premise.body, Sign) and not premise.variables:
            reader.context.assume(premise.body.value, premise.body.allowed)
    return premises


def _of_variable(reader: TreeReader, variable: Variable) -> list[QuantifiedFact]:
    """What its traits and values say, for every member of its family."""
    context = reader.context
    letters = [sym(f"#{place}") for place in range(variable.name.count("#"))]
    member = sym(variable.name, *letters)
    facts = [fact for trait in variable.traits if trait in _TRAITS for fact in _TRAITS[trait](member)]
    if "orthogonal" in variable.traits and len(set(variable.shape)) == 1:
        facts += _TRAITS["orthogonal"](fn("transpose", member))
    if variable.values and not variable.shape and not variable.law:
        facts.append(node("or", *(rel(member, "=", value) for value in variable.values)))
    family = tuple(context.dummy("index", Bounds()) for _ in letters) if facts else ()
    scope = Surroundings(
        {letter.name: dummy.poly for letter, dummy in zip(letters, family, strict=False)}, is_guarded=True
    )
    premises = []
    for fact in facts:
        with suppress(Stuck):
            premises += [
                QuantifiedFact(part, family + dummies) for dummies, part in conjuncts(reader.condition(fact, scope))
            ]
    return premises


def with_lemmas(problem: ProofProblem, goal: Goal) -> ProofProblem:
    premises, vectors = list(problem.premises), list(problem.vectors)
    for position, lemma in enumerate(goal.lemmas):
        for general in dict.fromkeys([(), _general_names(goal, lemma)]):
            with suppress(Stuck):
                reader, found = _read_lemma(problem.context, goal, lemma, general)
                premises += [replace(premise, lemma=position) for premise in found]
                vectors += reader.vectors
    return replace(problem, premises=tuple(premises), vectors=tuple(vectors))


def _general_names(goal: Goal, lemma: Expr) -> tuple[str, ...]:
    """The variables that a lemma uses as indices or arguments, unless they are the sizes of its other variables."""
    slots = [slot for symbol in free_symbols(lemma) for slot in symbol.args]
    slots += [slot for part in lemma.walk() if part.op == "call" for slot in part.args[1:]]
    used, declared = free_names(lemma), {variable.name: variable for variable in goal.variables}
    plain = {symbol.name for slot in slots for symbol in free_symbols(slot) if not symbol.args} & used
    special = {name for name, v in declared.items() if v.shape or v.values or v.traits or v.law or v.kind == "complex"}
    names = plain - special - {part.args[0].name for part in lemma.walk() if part.op == "call"}
    for variable in (declared[name] for name in used - names if name in declared):
        parts = (*variable.shape, *variable.values, variable.low, variable.high, variable.law)
        names = names - free_names(*filter(None, parts))
    return tuple(sorted(names))


def _read_lemma(
    context: Context, goal: Goal, lemma: Expr, general: tuple[str, ...]
) -> tuple[TreeReader, list[QuantifiedFact]]:
    """A lemma holds only where it is defined, and where the assumptions hold of the same values."""
    declared = [context.variables.get(name, Variable(name)) for name in general]
    dummies = tuple(context.dummy("index" if v.kind == "integer" else "real", Bounds()) for v in declared)
    scope = Surroundings({name: dummy.poly for name, dummy in zip(general, dummies, strict=True)})
    plain = TreeReader(KindContext(context.variables, names=context.names))
    limits = [_bounds(plain, variable, scope.guarded()) for variable in declared]
    for variable, dummy, bounds in zip(declared, dummies, limits, strict=True):
        if (variable.low not in (None, node("neg", INFINITY)) and bounds.low is None) or (
            variable.high not in (None, INFINITY) and bounds.high is None
        ):
            raise Stuck
        context.bounds[dummy.name] = bounds
    reader = TreeReader(context.fork(*dummies))
    assumed = [reader.condition(tree, scope) for tree in goal.assumptions if free_names(tree) & set(general)]
    guards = [part for condition in assumed for part in conjuncts(condition)]
    parts = list(conjuncts(reader.condition(lemma, scope)))
    if reader.has_hidden_domain or any(inner or not isinstance(guard, Sign) for inner, guard in guards):
        raise Stuck
    tests = (*(guard for _, guard in guards if isinstance(guard, Sign)), *reader.domain)
    if general or reader.domain:  # nothing would guard what is said of their lengths
        reader.vectors.clear()
    return reader, [QuantifiedFact(part, dummies + inner, tests) for inner, part in parts]
