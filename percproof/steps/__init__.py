"""A document becomes steps, each with the question that the engines are asked about it."""
