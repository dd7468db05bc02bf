"""The expression tree: binders, substitution, definitions and printing. It imports nothing else of ours."""
