"""Slips that show in a formula's form, with no value put in. docs/slips.md lists the rules."""
