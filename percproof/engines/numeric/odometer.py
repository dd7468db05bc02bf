"""Every combination of values in turn, for a goal that has few."""

from percproof.engines.numeric.domains import Domain
from percproof.engines.numeric.meter import Unmet
from percproof.engines.numeric.scalars import Value


class NotFinite(Exception):
    pass


class Odometer:
    """Each combination of finite domains in turn, where a domain may depend on the values drawn before it. Of an
    unbounded integer it takes only the first `window` values."""

    def __init__(self, window: int) -> None:
        self.window = window
        self.complete = True
        self.wheels: list[list[int]] = []  # the position and the count of each draw
        self.drawn = 0

    def draw(self, domain: Domain) -> Value:
        options = domain.options()
        if options is None:
            if domain.kind != "integer" or domain.shape != (1, 1):
                raise NotFinite
            least, most = domain.integer_ends()
            start = least if least is not None else -(self.window // 2) if most is None else most + 1 - self.window
            options, self.complete = range(start, start + self.window), False
        if not options:
            raise Unmet("a symbol's range is empty")
        if self.drawn == len(self.wheels):
            self.wheels.append([0, len(options)])
        self.drawn += 1
        return options[self.wheels[self.drawn - 1][0]]

    def advance(self) -> bool:
        while self.wheels and self.wheels[-1][0] + 1 == self.wheels[-1][1]:
            self.wheels.pop()
        if self.wheels:
            self.wheels[-1][0] += 1
        self.drawn = 0
        return bool(self.wheels)
