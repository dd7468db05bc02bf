"""A file becomes headings, prose and formulas with exact source spans."""
