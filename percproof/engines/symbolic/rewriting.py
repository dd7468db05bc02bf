"""Changing the atoms of a normal form, and opening and closing its binders without capturing a variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import whole_power
from percproof.engines.symbolic.polynomials import (
    BINDERS,
    Atom,
    Poly,
    Stuck,
    add_all,
    atom,
    multiply_all,
    spend,
    term,
)

Change = Callable[[Atom], Poly | None]
Builder = TypeVar("Builder", bound=Callable[..., Poly])

_PLAIN = frozenset({"sym", "call", "index", "real", "sum", "exp", "group"})
_BUILDERS: dict[str, Callable[..., Poly]] = {}


def builds(*ops: str) -> Callable[[Builder], Builder]:
    """Name the function that puts such atoms in normal form again, after a change inside them.

    It is called with the context, the old atom and the new arguments; for a binder, with its dummies and new body.
    """

    def register(builder: Builder) -> Builder:
        _BUILDERS.update(dict.fromkeys(ops, builder))
        return builder

    return register


def rewrite(
    context: Context, value: Poly, change: Change, concerns: Callable[[Atom], bool], afresh: bool = False
) -> Poly:
    """Replace each outermost atom for which `change` has an answer, looking only at those that it `concerns`.
    What is left unchanged is not built again, unless `afresh`."""
    return _Rewriting(context, change, concerns, afresh, {}).visit(value)


class _Rewriting(Struct):
    """Not a pair of closures, which would be a cycle for the garbage collector to find."""

    context: Context
    change: Change
    concerns: Callable[[Atom], bool]
    afresh: bool
    done: dict[Atom, Poly | None]

    def visit(self, part: Poly) -> Poly:
        if single := part.atom:
            return new if self.concerns(single) and (new := self._replacement(single)) is not None else part
        changed = {a: new for a in part.atoms() if self.concerns(a) and (new := self._replacement(a)) is not None}
        return _replaced(part, changed) if changed else part

    def _replacement(self, factor: Atom) -> Poly | None:
        if factor not in self.done:
            spend(3)
            new = self.change(factor)
            new = _rebuild(self.context, factor, self.visit, self.afresh) if new is None else new
            self.done[factor] = None if new.atom is factor else new
        return self.done[factor]


def _replaced(value: Poly, changed: dict[Atom, Poly]) -> Poly:
    return add_all(
        multiply_all([rest, *[whole_power(changed[factor], power) for factor, power in monomial]])
        for monomial, rest in value.split(changed.__contains__).items()
    )


def _rebuild(context: Context, old: Atom, visit: Callable[[Poly], Poly], afresh: bool) -> Poly:
    if old.op in BINDERS:
        ranges = [(visit(low), visit(high)) for low, high in old.ranges]
        dummies, body = open_binder(context, old, ranges)
        new = visit(body)
        is_same = new is body and ranges == old.ranges and not afresh
        return old.poly if is_same else _BUILDERS[old.op](context, old, dummies, new)
    if old.op == "cases" and (holds := visit(old.args[0]).value) is not None:
        return visit(old.args[1 if holds else 2])  # the other branch may be undefined here
    args = tuple(map(visit, old.args))
    if args == old.args and (not afresh or not args or old.op == "group"):
        return old.poly
    return args[0] if old.op == "group" else _BUILDERS[old.op](context, old, *args)


def is_plain(factor: Atom) -> bool:
    """Whether nothing in it depends on a sign or a case."""
    return factor.ops <= _PLAIN


def with_ops(*ops: str) -> Callable[[Atom], bool]:
    return lambda factor: not factor.ops.isdisjoint(ops)


def substitute(context: Context, value: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """Of symbols and dummies that have no indices."""
    names = {variable.name for variable in values}
    if names.isdisjoint(value.free):
        return value
    is_renaming = all(new.atom and not new.atom.args for new in values.values())

    def change(factor: Atom) -> Poly | None:
        if is_renaming and factor.op == "sum" and is_plain(factor) and len(factor.args) == 3:
            return _renamed_sum(context, factor, values)
        return values.get(factor)

    return rewrite(context, value, change, lambda factor: not names.isdisjoint(factor.free))


def _renamed_sum(context: Context, old: Atom, values: Mapping[Atom, Poly]) -> Poly | None:
    """A short cut, for speed alone: a new name for a free variable seldom changes the form of a simple sum."""
    (label,) = old.labels
    if any(label in part.free for pair in values.items() for part in pair):
        return None
    body, *limits = (substitute(context, part, values) for part in old.args)
    if tuple(limits) != old.args[1:] or list(body.terms.values()) != [1]:
        return None
    keeps_form = (
        all(label in a.free for a in body.atoms()) and max((a.height for a in body.atoms()), default=-1) == old.name
    )
    return atom("sum", body, *limits, name=old.name).poly if keeps_form else None


def refresh(context: Context, value: Poly, everything: bool = False) -> Poly:
    """The normal form again, in a context that now knows more. Most atoms have no use for what it knows."""
    return rewrite(context, value, lambda _: None, lambda factor: everything or not is_plain(factor), afresh=True)


def open_binder(
    context: Context, binder: Atom, ranges: Sequence[tuple[Poly, Poly]] | None = None
) -> tuple[list[Atom], Poly]:
    """The body, with a new dummy for each bound variable."""
    if binder.op == "integral":
        dummies = [context.between(*(ranges or binder.ranges)[0])]
    elif binder.op == "series":
        dummies = [context.index((ranges or binder.ranges)[0][0], None)]
    else:
        dummies = [context.index(low, high) for low, high in ranges or binder.ranges]
    labels = {atom(dummy.op, name=label): dummy.poly for label, dummy in zip(binder.labels, dummies, strict=True)}
    return dummies, substitute(context, binder.args[0], labels)


def close_binder(context: Context, op: str, dummies: Sequence[Atom], body: Poly) -> Poly:
    """Label the dummies by the binders beneath them, so that the result does not depend on where it stands."""
    level = max((factor.height for factor in body.atoms()), default=0)
    labels = {dummy: atom(dummy.op, name=-level - place).poly for place, dummy in enumerate(dummies, 1)}
    closed = substitute(context, body, labels)
    if any(factor.height > level for factor in closed.atoms()) or any(new.free & body.free for new in labels.values()):
        raise Stuck  # a label would be captured
    limits = [limit for dummy in dummies for limit in context.limits(dummy)]
    if op in ("sum", "series", "integral"):  # new names may have changed a sign or split a term
        return add_all(atom(op, term(m), *limits, name=level).poly * c for m, c in closed.terms.items())
    return atom(op, closed, *limits, name=level).poly
