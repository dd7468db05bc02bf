"""Optima as JSON, and their checking with no solver.

A certificate holds each problem as trees and data, so the check starts from what was claimed and not from a matrix.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import asdict

from percproof.engines.convex.building import ConvexProblem, Value, build
from percproof.engines.convex.optimum import Optimum, certify, compare
from percproof.engines.convex.program import Pair
from percproof.expr.tree import Expr

KIND, VERSION = "convex", 1
_NUMBER = re.compile(r"-?\d+(?:[./]\d+)?")  # no exponent: 1e999999999 would never be read


def certificate(*groups: Sequence[Optimum]) -> dict[str, Any]:
    """Each group is one optimum, or two that are compared."""
    claims = [{"optima": [_written(optimum) for optimum in group], "relation": _relation(group)} for group in groups]
    return {"kind": KIND, "version": VERSION, "claims": claims}


def verify_certificate(data: dict[str, Any]) -> bool:
    """Whether each pair yields exactly the bounds, and the bounds the relation, that the certificate states."""
    try:
        groups = [[_read(optimum) for optimum in claim["optima"]] for claim in data["claims"]]
        return bool(groups) and all(map(_relation, groups)) and certificate(*groups) == data
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return False


def _relation(group: Sequence[Optimum]) -> str | None:
    return compare(group[0], group[-1]) if len(group) in (1, 2) else None


def _written(optimum: Optimum) -> dict[str, Any]:
    problem = optimum.problem
    return {
        "objective": problem.objective.to_data(),
        "constraints": [constraint.to_data() for constraint in problem.constraints],
        "unknowns": dict(problem.unknowns),
        "data": {name: _text(value) for name, value in problem.data.items()},
        "pair": {part: _text(vector) for part, vector in asdict(optimum.pair).items()},
        "bounds": [str(optimum.lower), str(optimum.upper)],
    }


def _read(written: dict[str, Any]) -> Optimum:
    objective, *constraints = trees = [Expr.from_data(tree) for tree in (written["objective"], *written["constraints"])]
    if not all(_NUMBER.fullmatch(part.name) for tree in trees for part in tree.walk() if part.op == "num"):
        raise ValueError("not a number")
    data = {name: _numbers(value) for name, value in written["data"].items()}
    problem = ConvexProblem(objective, tuple(constraints), written["unknowns"], data)
    return certify(problem, build(problem), Pair(**{part: _numbers(text) for part, text in written["pair"].items()}))


def _text(value: Value) -> Any:
    if isinstance(value, Sequence):
        return [_text(entry) for entry in value]
    return None if value is None else str(value)


def _numbers(text: Any) -> Value:
    if isinstance(text, list):
        return tuple(map(_numbers, text))
    if text is not None and not _NUMBER.fullmatch(text):
        raise ValueError("not a number")
    return None if text is None else Fraction(text)
