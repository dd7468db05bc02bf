"""Optimisation problems, solved with cvxpy and then certified in exact rationals. It knows no subject."""

from percproof.engines.convex.building import ConvexProblem, NotQuadratic
from percproof.engines.convex.certificates import certificate, verify_certificate
from percproof.engines.convex.optimum import Optimum, compare, solve
from percproof.engines.convex.solving import hard_margin

__all__ = [
    "ConvexProblem",
    "NotQuadratic",
    "Optimum",
    "certificate",
    "compare",
    "hard_margin",
    "solve",
    "verify_certificate",
]
