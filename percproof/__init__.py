"""A spell-checker for the mathematics in lecture notes."""
