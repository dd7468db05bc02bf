"""Inequalities and consequences, by z3. Each atom of a normal form becomes an unknown real number."""
