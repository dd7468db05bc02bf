"""Where one version of a text differs from the one before."""

from bisect import bisect_left

from msgspec import Struct


class Change(Struct, frozen=True):
    """The old text from `start` to `end` was replaced by one that is `growth` characters longer."""

    start: int
    end: int
    growth: int

    @classmethod
    def between(cls, old: str, new: str) -> "Change":
        """The shortest single stretch that holds every difference."""
        most = min(len(old), len(new))
        start = bisect_left(range(1, most + 1), True, key=lambda size: old[:size] != new[:size])
        kept = bisect_left(range(1, most - start + 1), True, key=lambda size: old[-size:] != new[-size:])
        return cls(start, len(old) - kept, len(new) - len(old))

    def moved(self, span: tuple[int, int]) -> tuple[int, int] | None:
        """Where a stretch of the old text now is, unless the change touches it."""
        if span[1] < self.start:
            return span
        return (span[0] + self.growth, span[1] + self.growth) if span[0] > self.end else None
