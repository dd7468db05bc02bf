"""Optimisation problems, solved with cvxpy and then certified in exact rationals. It knows no subject."""

from percproof.engines.convex.solving import hard_margin

__all__ = ["hard_margin"]
