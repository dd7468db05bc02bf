"""The proof report, as HTML and as Markdown, and the parts that it is made of."""
