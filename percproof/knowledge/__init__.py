"""Roles: what a formula claims by being given as a density, a solution or an expansion."""
