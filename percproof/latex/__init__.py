"""Formula text becomes a syntax tree."""
