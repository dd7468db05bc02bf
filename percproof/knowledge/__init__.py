"""Roles: what a formula claims by being given as a solution, an optimum, a density and so on."""
