"""The ways in which an evaluation gives no value, and the state that it shares, as flint's precision is shared."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class NoValue(ValueError):
    """An evaluation gave nothing. Its message is a clause for the author."""


class Undefined(NoValue):
    """The expression has no value at these values."""


class Diverges(Undefined):
    """A series or an integral runs off to `sign` times infinity."""

    def __init__(self, message: str, sign: int) -> None:
        super().__init__(message)
        self.sign = sign


class Unmet(NoValue):
    """The values do not meet the assumptions."""


class Imprecise(NoValue):
    """The precision or the method was not enough to tell."""


class TooCostly(NoValue):
    """More work than is allowed."""


class Unsupported(NoValue):
    """No choice of values would help."""


class ShapeClash(Unsupported):
    def __init__(self, message: str) -> None:
        super().__init__(f"shapes do not fit: {message}")


INVALID = (Undefined, Unmet, Imprecise, TooCostly)  # these spoil one case, and another may do better


class Meter:
    def __init__(self) -> None:
        self.total = 0  # the work of all the cases so far
        self.reset(0, careful=False, imaginary=False)

    def reset(self, work: int, *, careful: bool, imaginary: bool) -> None:
        self.work = work  # what is left, in units of about one node evaluated
        self.careful = careful  # an estimate needs a second method
        self.imaginary = imaginary  # the logarithm or root of a negative number has a value
        self.extended = False  # an integral that plainly diverges is infinite, rather than undefined
        self.estimated = False  # some ball's radius is an estimate, and not a bound
        self.derivatives = 0  # how many are being taken, one inside another
        self.integrating = False
        self.continuing = False  # a complex argument stands for the analytic continuation of a real function
        self.branches: list[int] | None = None  # if wanted, the branch that each piecewise function took

    def spend(self, work: int) -> None:
        work <<= self.derivatives
        if work > self.work:
            raise TooCostly("it needs more work than one claim is allowed")
        self.work -= work

    @contextmanager
    def setting(self, **changes: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        self._set(changes)
        try:
            yield
        finally:
            self._set(before)

    def _set(self, values: dict[str, Any]) -> None:
        for name, value in values.items():  # using `vars` would slow down every later look at an attribute
            setattr(self, name, value)


meter = Meter()
