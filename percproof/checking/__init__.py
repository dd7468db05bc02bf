"""Evidence is gathered and weighed, and becomes results."""
