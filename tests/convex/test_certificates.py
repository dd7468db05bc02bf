import copy
import json
import subprocess
import sys
from fractions import Fraction
from math import inf

import pytest
from convex.problems import W, dual, primal, soft_cost, svm
from msgspec.structs import replace

from percproof.engines.convex import certificate, solve, verify_certificate
from percproof.engines.convex.building import build
from percproof.engines.convex.program import Pair, bounds
from percproof.expr.tree import fn

DATA = [(2, 1), (0, 3), (-1, -2), (1, 2)], [1, 1, -1, -1]


@pytest.fixture(scope="module")
def sound():
    low, unsquared = solve(primal(*DATA, 2)), solve(svm(soft_cost(fn("norm", W)), *DATA, 2))
    return json.loads(json.dumps(certificate((low, solve(dual(*DATA, 2))), (unsquared, solve(dual(*DATA, 9))))))


def leaves(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from leaves(data[key], (*path, key))
    else:
        yield path, data


def changed(data, path, value):
    part = result = copy.deepcopy(data)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return result


def test_a_certificate_is_verified_without_a_solver(sound):
    assert [claim["relation"] for claim in sound["claims"]] == ["=", "<"]
    script = (
        "import json, sys; from percproof.engines.convex import verify_certificate;"
        "print(verify_certificate(json.load(sys.stdin)), {'cvxpy', 'clarabel', 'numpy'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], input=json.dumps(sound), capture_output=True, text=True)
    assert run.stdout.strip() == "True set()"


def test_a_change_to_any_number_of_a_pair_or_a_bound_is_caught(sound):
    numbers = [(path, value) for path, value in leaves(sound) if {"pair", "bounds"} & set(path)]
    assert len(numbers) > 50
    for path, value in numbers:
        assert not verify_certificate(changed(sound, path, str(Fraction(value) + Fraction(1, 7)))), path


FIRST = ("claims", 0, "optima", 0)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("version",), 2),
        (("claims",), []),
        (("claims", 0, "optima"), []),
        (("claims", 0, "relation"), "<"),
        (("claims", 1, "relation"), "="),
        ((*FIRST, "data", "C"), "3"),
        ((*FIRST, "data", "C"), "1e999999999"),
        ((*FIRST, "data", "C"), "1/0"),
        ((*FIRST, "data", "C"), None),
        ((*FIRST, "data", "y", 0), "-1"),
        ((*FIRST, "unknowns", "w"), 10**9),
        ((*FIRST, "unknowns"), {"w": 10**12, "s": 2 - 10**12}),
        ((*FIRST, "objective", 0), "maximise"),
        ((*FIRST, "objective"), 5),
        ((*FIRST, "constraints"), []),
        ((*FIRST, "pair"), {}),
        ((*FIRST, "pair", "point"), ["1"]),
    ],
)
def test_a_tampered_or_malformed_certificate_is_false(sound, path, value):
    assert not verify_certificate(changed(sound, path, value))


@pytest.mark.parametrize("data", [{}, None, [], {"kind": "convex"}, {"claims": [None]}])
def test_what_is_no_certificate_is_false(data):
    assert not verify_certificate(data)


def test_a_lower_bound_needs_multipliers_of_the_right_sign_and_a_short_slope():
    problem = svm(soft_cost(fn("norm", W)), [(1, 1), (0, 0)], [1, -1], 5)
    program, pair = build(problem), solve(problem).pair
    assert bounds(program, pair)[0] > 1
    assert (
        bounds(
            replace(program, norm=tuple(tuple(a / 2 for a in row) for row in program.norm)),
            replace(pair, slope=tuple(2 * s for s in pair.slope)),
        )[0]
        == -inf
    )
    flipped = replace(program, inequalities=tuple(tuple(-a for a in row) for row in program.inequalities))
    assert bounds(flipped, replace(pair, multipliers=tuple(-u for u in pair.multipliers)))[0] == -inf
    assert bounds(program, Pair(multipliers=pair.multipliers))[0] == -inf
