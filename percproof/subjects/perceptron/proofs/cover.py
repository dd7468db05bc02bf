"""Cover's count of dichotomies: the recursion, and the closed form."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import Any

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, identity, lemma, matrix_identity
from percproof.subjects.perceptron.counting import Labelling, cover, dichotomies, separable_labellings
from percproof.subjects.perceptron.linear import Rows, dot, fields, null_space, signed
from percproof.subjects.perceptron.mixtures import shortest_weights
from percproof.subjects.perceptron.proofs.samples import integer_rows, moved
from percproof.subjects.perceptron.units import sign
from percproof.subjects.steps import ENOUGH_CASES, ProofStep, argued, checked, tested

SMALL_SIZES = list(product(range(1, 8), range(1, 5)))


@cache
def _point_sets() -> list[tuple[Rows, set[Labelling]]]:
    """Drawn points in general position, with their separable labellings."""
    rng, found = Random(0), list[tuple[Rows, set[Labelling]]]()
    while len(found) < ENOUGH_CASES:
        points = integer_rows(rng, rng.randint(2, 5), rng.randint(2, 3), 20)
        with suppress(ValueError):
            found.append((points, separable_labellings(points)))
    return found


@cache
def _extensions() -> list[tuple[Rows, set[Labelling], set[Labelling], set[Labelling]]]:
    """Points; the dichotomies of them all; those of all but the last; and those of a plane through the last."""
    found = []
    for points, labellings in _point_sets()[:50]:
        *old, new = points
        plane = null_space([new], len(new))
        found.append(
            (points, labellings, separable_labellings(old), separable_labellings([fields(plane, x) for x in old]))
        )
    return found


def general_position_suffices() -> Finding:
    return tested(
        r"Drawn points give the same counts as the points $(1, t, t^2, \dots)$ for $t = 0, 1, 2, \dots$",
        checked(
            "The lists of separable labellings are equally long",
            (len(labellings) == dichotomies(len(points), len(points[0])) for points, labellings in _point_sets()),
        ),
    )


def independence_in_plane() -> Finding:
    def sides(m: Any, a: Any, b: Any, c: Any, d: Any, t: Any) -> tuple[Any, Any]:
        along = moved((c, d), -1, (a, b))
        point = moved((a, b), t, along)
        return dot(along, along) * dot(point, point), (a * d - b * c) ** 2 + dot(point, along) ** 2

    return tested(
        r"The line's distance from the origin is $|\det(P, Q)|/\|Q - P\|$.",
        identity(r"A point $R$ of the line has $\|Q - P\|^2\|R\|^2 = \det(P, Q)^2 + (R \cdot (Q - P))^2$", sides),
        argued("The last term is 0 at one point of the line, so the line has $R = 0$ just when the determinant is 0"),
    )


@cache
def _new_point() -> tuple[ProofStep, ...]:
    return (
        lemma(
            "If two planes for a dichotomy put the new point on opposite sides, a mixture of them passes through it "
            "and keeps each old point on its side",
            lambda old1, old2, new1, new2: given(old1 > 0, old2 > 0, new1 > 0, new2 < 0).then(
                new1 * new2 - new2 * new1 == 0, new1 * old2 - new2 * old1 > 0
            ),
        ),
        lemma(
            "A plane through the new point can be tilted either way, by so little that no old point changes side",
            lambda old, tilt: given(old > 0, tilt * tilt < old * old).then(old + tilt > 0, old - tilt > 0),
        ),
        checked(
            "In drawn sets, just the dichotomies of a plane through the new point extend in both ways",
            (
                sum((*labels, side) in extended for side in (1, -1)) == 1 + (labels in through)
                for _, extended, before, through in _extensions()
                for labels in sorted(before)
            ),
        ),
    )


@cache
def _projection() -> tuple[ProofStep, ...]:
    return (
        matrix_identity(
            r"Moving a point by a multiple $v$ of $P$ changes its field by $w \cdot v$, which is 0 "
            "for a plane through $P$",
            lambda w, d, v: (w.T @ (d - v), w.T @ d - w.T @ v),
        ),
        argued(
            "So those planes divide the points as they divide their projections orthogonal to $P$. "
            "Any $N - 1$ of these "
            "are independent, because the points were so together with $P$"
        ),
        checked(
            "In drawn sets, planes through the last point give $C(p, N - 1)$ dichotomies of the others",
            (len(through) == dichotomies(len(points) - 1, len(points[0]) - 1) for points, *_, through in _extensions()),
        ),
    )


def new_point_cases() -> Finding:
    return tested(
        "The weights for one dichotomy form an open convex cone, and that is all the proof needs.", *_new_point()
    )


def projection_argument() -> Finding:
    def realised(points: Rows, labels: Labelling) -> bool:
        *old, new = points
        w = shortest_weights(signed([moved(x, Fraction(-dot(x, new), dot(new, new)), new) for x in old], labels))
        return w is not None and dot(w, new) == 0 and tuple(map(sign, fields(old, w))) == labels

    return tested(
        "A plane through $P$ cannot tell a point from its projection.",
        *_projection(),
        checked(
            "The optimal plane for the projections passes through $P$ and divides the points themselves",
            (
                realised(points, labels) == (labels in through)
                for points, _, before, through in _extensions()[:6]
                for labels in sorted(before)
            ),
        ),
    )


@cache
def _one_point() -> tuple[ProofStep, ...]:
    return (
        lemma(
            r"For one point $\xi \neq 0$ and either label, $w = \zeta\xi$ gives the field "
            r"$\zeta\|\xi\|^2$, of the right sign",
            lambda zeta, xx: given(zeta * zeta == 1, xx > 0).then(zeta * (zeta * xx) > 0),
        ),
        checked("Listing the labellings of one point gives 2", (dichotomies(1, n) == 2 for n in range(1, 11))),
    )


def _choose(m: Any, n: Any, k: Any) -> Any:
    return m.gamma(n + 1) / (m.gamma(k + 1) * m.gamma(n - k + 1))


@cache
def _closed_form() -> tuple[ProofStep, ...]:
    """F is the closed form. In the lemma, `after` is F(p+1, N), `same` is F(p, N) and `lower` is F(p, N-1)."""
    return (
        argued(r"So $C(p + 1, N) = C(p, N) + C(p, N - 1)$. Let $F(p, N) = 2\sum_{i<N}\binom{p-1}{i}$"),
        identity(
            r"Pascal's rule: $\binom{p}{N} = \binom{p-1}{N} + \binom{p-1}{N-1}$",
            lambda m, p, n: (_choose(m, p, n), _choose(m, p - 1, n) + _choose(m, p - 1, n - 1)),
        ),
        lemma(
            "$F$ obeys the same recursion at $N = 0$, where all is 0, and by Pascal's rule at "
            "$N + 1$ if it does at $N$",
            lambda after, same, lower, top, left, right: given(after == same + lower, top == left + right).then(
                after + 2 * top == (same + 2 * left) + (lower + 2 * right)
            ),
        ),
        argued("$F$ and $C$ agree at $p = 1$ and at $N = 0$, so by induction on $p$ they agree everywhere"),
        checked(
            "Listing the separable labellings gives $F$", (dichotomies(*size) == cover(*size) for size in SMALL_SIZES)
        ),
    )


def cover_formula() -> Finding:
    return tested(
        "The closed form follows from the recursion by induction, for all $p$ and $N$.",
        *_one_point(),
        *_new_point(),
        *_projection(),
        *_closed_form(),
    )


@cache
def half_of_the_row() -> tuple[ProofStep, ...]:
    return (
        argued(
            r"By Cover's formula, $C(2N, N)$ is twice the sum of the first $N$ of the $2N$ numbers $\binom{2N-1}{i}$"
        ),
        identity(
            r"$\binom{2N-1}{i} = \binom{2N-1}{2N-1-i}$ pairs these with the last $N$",
            lambda m, n, i: (_choose(m, 2 * n - 1, i), _choose(m, 2 * n - 1, 2 * n - 1 - i)),
        ),
        argued("So it is the sum of the whole row, which is $2^{2N-1}$ by the binomial theorem"),
        checked("The closed form agrees", (cover(2 * n, n) == 2 ** (2 * n - 1) for n in range(1, ENOUGH_CASES + 1))),
        checked("So does listing the labellings", (dichotomies(2 * n, n) == 2 ** (2 * n - 1) for n in range(1, 4))),
    )


def half_at_2n() -> Finding:
    return tested(r"It holds exactly, for every $N \geq 1$.", *half_of_the_row())
