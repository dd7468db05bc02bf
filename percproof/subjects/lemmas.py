"""Steps that hold for all values. Each is a function of its variables, called with symbols and again with numbers."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from inspect import signature
from random import Random
from typing import Any

from msgspec import Struct

from percproof.subjects.steps import ProofStep, require

# A z3 context costs more than a lemma, so they share one. Earlier lemmas can change the work that one takes, but not
# its answer: the procedure is complete, and a test shows that none takes a hundredth of this limit.
WORK_LIMIT = 2_000_000
EXACT_DRAWS = 200
FLOAT_DRAWS = 100
_EXACT_VALUES = (-2, -1, -1, Fraction(-1, 2), 0, 0, Fraction(1, 3), Fraction(1, 2), 1, 1, 1, 2, 3)


class Implication(Struct, frozen=True):
    premises: tuple[Any, ...]
    conclusions: tuple[Any, ...] = ()

    def then(self, *conclusions: Any) -> "Implication":
        return Implication(self.premises, conclusions)


def given(*premises: Any) -> Implication:
    return Implication(premises)


def lemma(text: str, claim: Callable[..., Implication]) -> ProofStep:
    """An implication between polynomial relations of real numbers, proved by z3 from satisfiable premises."""
    import z3

    names, rng = list(signature(claim).parameters), Random(0)
    drawn = (claim(*rng.choices(_EXACT_VALUES, k=len(names))) for _ in range(EXACT_DRAWS))
    valid = [case for case in drawn if all(case.premises)]
    require(all(all(case.conclusions) for case in valid), text)

    symbolic = claim(*z3.Reals(names))
    solver = z3.Tactic("qfnra-nlsat").solver()
    solver.set(rlimit=WORK_LIMIT)
    solver.add(*symbolic.premises)
    require(valid or solver.check() == z3.sat, text)
    denial = z3.Not(reduce(z3.And, symbolic.conclusions))
    solver.add(denial)
    require(solver.check() == z3.unsat, text)
    # The solver's own export has commands that only z3 reads.
    lines = ["(set-logic QF_NRA)", *(f"(declare-const {name} Real)" for name in names)]
    lines += [f"(assert {formula.sexpr()})" for formula in (*symbolic.premises, denial)]
    return ProofStep(text, "z3", proves=True, cases=len(valid), script="\n".join([*lines, "(check-sat)"]))


def identity(text: str, sides: Callable[..., tuple[Any, Any]]) -> ProofStep:
    """`sides(m, ...)` are equal wherever both are defined. They take their functions from `m`: sympy, then math."""
    return _equal(text, list(signature(sides).parameters)[1:], sides, sides)


def derivative(text: str, pair: Callable[..., tuple[Any, Any]]) -> ProofStep:
    """As `identity`, for a function and its derivative by the first variable."""

    def symbolic(m: Any, x: Any, *others: Any) -> tuple[Any, Any]:
        function, slope = pair(m, x, *others)
        return function.diff(x), slope

    def numeric(m: Any, x: float, *others: float) -> tuple[float, float]:
        step = 1e-6
        return (pair(m, x + step, *others)[0] - pair(m, x - step, *others)[0]) / (2 * step), pair(m, x, *others)[1]

    return _equal(text, list(signature(pair).parameters)[1:], symbolic, numeric)


def matrix_identity(text: str, sides: Callable[..., tuple[Any, Any]]) -> ProofStep:
    """An identity for all p and N. A variable's name gives its shape, and `X` has one pattern in each row."""
    import sympy

    p, n = sympy.symbols("p N", integer=True, positive=True)
    shapes = {
        "X": (p, n),
        **dict.fromkeys("UA", (n, n)),
        **dict.fromkeys("wvd", (n, 1)),
        **dict.fromkeys("zrc", (p, 1)),
    }
    left, right = sides(*(sympy.MatrixSymbol(name, *shapes[name]) for name in signature(sides).parameters))
    require((left - right).doit().expand().doit().is_ZeroMatrix, text)
    return ProofStep(text, "sympy", proves=True)


def _equal(text: str, names: list[str], symbolic: Callable[..., Any], numeric: Callable[..., Any]) -> ProofStep:
    import sympy

    rng = Random(0)
    for _ in range(FLOAT_DRAWS):
        left, right = numeric(math, *(rng.uniform(-0.9, 0.9) for _ in names))
        require(math.isclose(left, right, rel_tol=1e-6, abs_tol=1e-8), text)
    left, right = symbolic(sympy, *sympy.symbols(names, real=True))
    difference = (left - right).replace(sympy.log, lambda argument: sympy.log(sympy.cancel(argument)))
    # Far cheaper than `cancel`. The denominator is not 0 everywhere, since the draws had values.
    numerator, _ = sympy.expand_func(difference.rewrite(sympy.tanh, sympy.exp)).as_numer_denom()
    require(numerator.expand() == 0, text)
    return ProofStep(text, "sympy", proves=True, cases=FLOAT_DRAWS)
