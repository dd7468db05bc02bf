"""What one chain shows of its notation, as `vocabulary` does for a whole document."""

from __future__ import annotations

from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise

from percproof.expr.tree import ONE, Expr, literal, node, num
from percproof.latex.spelling import called_letters, core, is_group, is_letter, letters, uncalled_letters

_PI = node("letter", name=r"\pi")
_I_SQUARED = node("script", node("letter", name="i"), node("none"), num(2))


class Habits:
    def __init__(self, sides: tuple[Expr, ...]) -> None:
        self.sides = sides
        self._found: dict[tuple[str, ...], list[Expr]] = {}
        self.standalone = {name for side in sides for name in uncalled_letters(side)}
        self.called = {name for side in sides for name in called_letters(side)}

    def find(self, *ops: str) -> list[Expr]:
        if ops not in self._found:  # each link of a long chain asks again
            self._found[ops] = [part for side in self.sides for part in side.find(*ops)]
        return self._found[ops]

    @cached_property
    def scripts(self) -> list[Expr]:
        return self.find("script", "big")

    @cached_property
    def neighbours(self) -> list[tuple[Expr, Expr]]:
        """The factors that stand side by side."""
        return [pair for row in self.find("row") for pair in pairwise(row.args)]

    @cached_property
    def following(self) -> dict[Expr, set[Expr]]:
        found: dict[Expr, set[Expr]] = {}
        for before, after in self.neighbours:
            found.setdefault(before, set()).add(after)
        return found

    @cached_property
    def unsampled(self) -> set[str]:
        """The letters that are somewhere not followed by square brackets."""
        before = Counter(core(one).name for one, after in self.neighbours if is_group(core(after), "[]"))
        return set(Counter(letter.name for letter in self.find("letter")) - before)

    @cached_property
    def has_transpose(self) -> bool:
        return any(part.op == "script" and is_letter(part.args[2], r"\top", "T") for part in self.scripts)

    @cached_property
    def variable(self) -> str:
        """x or t, if the chain has derivatives by it and by nothing else."""
        written = {by.name for part in self.find("derivative") for by in part.args[1:]}
        return min(written) if written in ({"x"}, {"t"}) else ""

    @cached_property
    def upper_indices(self) -> set[str]:
        """Nobody differentiates by a power, so the k of ∂E/∂y^k is an index."""
        variables = [by for part in self.find("derivative") for by in part.args[1:] if by.op == "script"]
        return {by.args[2].name for by in variables if is_letter(by.args[2])} - {"T", r"\top", "*"}

    @cached_property
    def primed(self) -> set[str]:
        """Beside d/dx or a prime on brackets, as in (uv)' = u'v + uv', a primed letter is a function."""
        bases = [part.args[0] for part in self.find("prime")]
        is_calculus = bases and (self.variable or any(base.op == "group" for base in bases))
        return {base.name for base in bases} & self.standalone - {self.variable} if is_calculus else set()

    @cached_property
    def has_steps(self) -> bool:
        """Whether it has a function that jumps."""
        is_rounded = any(
            group.name in ("floor", "ceil") or "chain" in (one.op for one in group.args)
            for group in self.find("group")
            if group.name != "{}"
        )
        return is_rounded or bool(self.find("cases")) or any(word.name in ("sgn", "sign") for word in self.find("word"))

    @cached_property
    def paired(self) -> set[str]:
        """Beside a_{21} or a_{1n}, the 2n of a_{2n} is a pair of indices."""
        lowers = ((core(part).name, part.args[1]) for part in self.find("script"))
        return {
            base for base, low in lowers if low.name in ("11", "12", "21") or (low.op == "row" and low.args[0] == ONE)
        }

    @cached_property
    def counts(self) -> frozenset[str]:
        """The letters in its subscripts, and in the limits of its sums."""
        limits = [part.args[2] for part in self.find("big")]
        return frozenset().union(*(letters(part) for part in (*limits, *(one.args[1] for one in self.scripts))))

    @cached_property
    def scales_by_100(self) -> bool:
        return any(num(100) in part.args for part in self.find("times", "row") if part.name != "/")

    @cached_property
    def has_complex_parts(self) -> bool:
        """As in x + iy and a - bi, or in (1 + i)^2 = 2i, which has no other letter."""
        pairs = [part.args for part in self.find("add") if len(part.args) == 2]
        written = [letter.name for letter in self.find("letter")]
        if set(written) == {"i"}:
            is_defining = self.sides == (_I_SQUARED, num(-1))
            return is_defining or (len(written) > 1 and any(not letters(one) and letters(two) for one, two in pairs))
        return any(letters(term) in ({"i", "y"}, {"i", "b"}) and not term.has("script") for _, term in pairs)

    @cached_property
    def has_angle(self) -> bool:
        """As in 2π and sin π."""
        return any(after == _PI and one.op in ("num", "word") and one.name != "log" for one, after in self.neighbours)

    @cached_property
    def has_chance(self) -> bool:
        """As in 1 - π, π < 1 and π = 0.3."""
        is_bounded = _PI in self.sides and 0 < (literal(self.sides[-1]) or 0) <= 1
        return is_bounded or any(part.args == (num(1), node("neg", _PI)) for part in self.find("add"))


habits_of = lru_cache(maxsize=256)(Habits)
