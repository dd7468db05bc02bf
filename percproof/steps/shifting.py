"""Carries what was read in one version of a document over to the next, where it stands further on.

A reader only compares offsets, and the numbers of sentences and list items, so any renumbering that keeps their order
leaves its work valid. It measures distances in paragraphs, so those must all move by the same amount.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import is_
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from percproof.documents.changes import Change
from percproof.expr.tree import Expr
from percproof.prose.statements import Moment

# What the whole numbers in a field count. A "side" is a formula and its syntax, whose places count within the formula.
Scale = Literal["offset", "paragraph", "sentence", "item", "side", "nothing", "unknown"]
_FIELDS: dict[Scale, str] = {
    "offset": """Formula.start Formula.end Formula.tex_start Formula.origins Prose.start Prose.end Directive.start
        Directive.end Sentence.start Moment.headings Moment.blocks Moment.item Fact.origin Fact.steps Premise.origin
        Premise.steps Step.span Step.chain Step.misprint Step.working Slip.span Line.span
        SentenceReader._explaining""",
    "paragraph": "Moment.paragraph Store.related_in",
    "sentence": "Moment.sentence Store.turned_in",
    "item": "Moment.items",
    "side": "ClauseReader.last_side",
    "nothing": """Mention.clause Fact.reach Store.memory Variable.derivatives Step.primary Step.following Step.next_line
        Step.editable Step.terms Step.reasons Place.position""",
}
_SCALES = {name: scale for scale, names in _FIELDS.items() for name in names.split()}
_PLAIN = frozenset([str, bool, float, type(None)])


class ShiftError(Exception):
    """The place was edited away, or the number is in a field that is not listed. Its sentence is then read again."""


def scale_of(owner: type, field: str) -> Scale:
    return _SCALES.get(f"{owner.__name__}.{field}", "unknown")


@cache
def _scales(kind: Any) -> tuple[Scale, ...]:
    return tuple(scale_of(kind, field) for field in kind.__struct_fields__)


def _stretch(start: int, end: int, growth: int) -> Callable[[int], int]:
    def renumbered(number: int) -> int:
        if start <= number < end:
            raise ShiftError
        return number if number < start else number + growth

    return renumbered


def _unknown(number: int) -> int:
    raise ShiftError


class Shift:
    """`first` is the earliest old moment after the change. `old` and `new` are the last moment of each version."""

    def __init__(self, change: Change, first: Moment, old: Moment, new: Moment) -> None:
        paragraphs, sentences, items = new.paragraph - old.paragraph, new.sentence - old.sentence, new.items - old.items
        self._offset = _stretch(change.start, change.end, change.growth)
        self._numbers: dict[Scale, Callable[[int], int]] = {
            "offset": self._offset,
            "paragraph": lambda number: number + paragraphs,
            "sentence": _stretch(first.sentence + min(sentences, 0), first.sentence, sentences),
            "item": _stretch(first.items + min(items, 0), first.items, items),
            "unknown": _unknown,
        }
        self._now: dict[int, Any] = {}  # by the identity of an old record; facts are told apart by theirs

    def moved(self, old: Any, scale: Scale = "unknown") -> Any:
        kind: Any = type(old)
        if kind in _PLAIN or scale == "nothing":
            return old
        if kind is Expr:
            return self._tree(old)
        if kind is int:
            return self._numbers[scale](old)
        if scale == "side":
            return self.moved(old[0]), old[1]
        if kind in (tuple, list, set, frozenset):
            parts = [self.moved(part, scale) for part in old] if old else ()
            return old if all(map(is_, parts, old)) else kind(parts)
        if kind is dict:
            return {self.moved(key): self.moved(part, scale) for key, part in old.items()}
        if not isinstance(old, Struct):
            raise ShiftError
        if (new := self._now.get(id(old))) is None:
            changed = {
                field: after
                for field, before, own in zip(kind.__struct_fields__, astuple(old), _scales(kind), strict=True)
                if type(before) not in _PLAIN and (after := self.moved(before, own)) is not before
            }
            new = self._now[id(old)] = replace(old, **changed) if changed else old
        return new

    def _tree(self, old: Expr) -> Expr:
        if (new := self._now.get(id(old))) is None:
            args, span = tuple(map(self._tree, old.args)), self._span(old)
            is_same = span == old.span and all(map(is_, args, old.args))
            new = self._now[id(old)] = old if is_same else Expr(old.op, args, old.name, span)
        return new

    def _span(self, tree: Expr) -> tuple[int, int] | None:
        return tree.span and (self._offset(tree.span[0]), self._offset(tree.span[1]))

    def agrees(self, old: Any, new: Any, scale: Scale = "unknown") -> bool:
        """Whether `new` is `old`, moved. If so, it stands for `old` from now on."""
        kind: Any = type(old)
        if kind is not type(new):
            return False
        if kind in _PLAIN or scale == "nothing":
            return bool(old == new)
        if scale == "side":
            return self.agrees(old[0], new[0]) and old[1] == new[1] and old[1].span == new[1].span
        if kind is tuple or kind is list:
            return len(old) == len(new) and all(map(self.agrees, old, new, [scale] * len(old)))
        if kind is dict:
            return self.agrees(list(old.items()), list(new.items()), scale)
        if not isinstance(old, Expr | Struct):
            return bool(self.moved(old, scale) == new)
        if (known := self._now.get(id(old))) is new:
            return True
        if isinstance(old, Expr):
            is_same = old == new and self._span(old) == new.span and all(map(self.agrees, old.args, new.args))
        else:
            is_free = known is None or kind.__struct_config__.eq
            is_same = is_free and all(map(self.agrees, astuple(old), astuple(new), _scales(kind)))  # type: ignore[arg-type]
        if is_same:
            self._now[id(old)] = new
        return is_same
