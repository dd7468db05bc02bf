"""Syntax trees become the engines' trees: what each script, bracket and operator means."""
