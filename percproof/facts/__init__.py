"""All that the text has said, how far away it is, and the part of it that a step needs."""
