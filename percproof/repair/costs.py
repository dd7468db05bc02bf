"""How often authors make each kind of slip.

The counts are of 201 commits in which the author of a public book mended a formula, from 16 repositories. They are
model-labelled: a model described each commit in a sentence, and a model put each sentence under the one edit that would
undo the slip. No book that is kept for validation was counted.
"""

from math import log

COUNTS = {
    "index": 46,  # of a symbol, or the letter that a sum runs over
    "symbol": 34,
    "sign": 21,
    "number": 20,
    "factor": 17,  # the chain rule's too
    "exponent": 12,  # a root too
    "order": 7,
    "bound": 6,
    "term": 4,
    "inverse": 4,
    "transpose": 3,
    "fraction": 2,
    "direction": 1,
    "function": 1,
    "sum": 0,
    "no single edit": 23,
}
_COUNTED_AS = {"chain rule": "factor", "root": "exponent"}


def cost_of(kind: str) -> float:
    """Minus the logarithm of the kind's share. One is added to each count, so that no kind is impossible."""
    return log((sum(COUNTS.values()) + len(COUNTS)) / (COUNTS[_COUNTED_AS.get(kind, kind)] + 1))
