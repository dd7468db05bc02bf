"""A theorem that is stated in formulas. Its wording is made from them, so what is shown is what the provers derive."""

from collections.abc import Mapping, Sequence

from msgspec import Struct


class Loop(Struct, frozen=True, kw_only=True):
    """Symbols that start at some values, and are updated together any number of times. A proof is by induction."""

    start: Mapping[str, str]
    update: Mapping[str, str]
    when: Sequence[
        str
    ]  # what holds at each update; a symbol that occurs only here and in `update` may be new each time
    invariants: Sequence[str]


class Formulas(Struct, frozen=True, kw_only=True):
    title: str  # only a name for it
    given: Sequence[str] = ()
    claims: Sequence[str]
    loop: Loop | None = None

    @property
    def statement(self) -> str:
        text = f"Given {_all(self.given)}: " if self.given else ""
        if loop := self.loop:
            start = _all([f"{name} = {value}" for name, value in loop.start.items()])
            update = _all([rf"{name} \leftarrow {value}" for name, value in loop.update.items()])
            text += f"from {start}, after any number of updates {update}, each with {_all(loop.when)}, "
        return f"{self.title}. {text}{_all(self.claims)}."


def _all(formulas: Sequence[str]) -> str:
    *others, last = (f"${formula}$" for formula in formulas)
    return f"{', '.join(others)} and {last}" if others else last
