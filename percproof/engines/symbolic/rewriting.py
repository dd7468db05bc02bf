"""Changing the atoms of a normal form, and opening and closing its binders without capturing a variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from percproof.engines.symbolic.factors import whole_power
from percproof.engines.symbolic.polynomials import (
    BINDERS,
    Atom,
    Name,
    Poly,
    Stuck,
    add_all,
    atom,
    multiply_all,
    spend,
    term,
)

if TYPE_CHECKING:
    from percproof.engines.symbolic.context import Context

Change = Callable[[Atom], Poly | None]
Builder = TypeVar("Builder", bound=Callable[..., Poly])

_BUILDERS: dict[str, Callable[..., Poly]] = {}


def builds(*ops: str) -> Callable[[Builder], Builder]:
    """Name the function that puts such atoms in normal form again, after a change inside them.

    It is called with the context, the old atom and the new arguments; for a binder, with its dummies and new body.
    """

    def register(builder: Builder) -> Builder:
        _BUILDERS.update(dict.fromkeys(ops, builder))
        return builder

    return register


def rewrite(context: Context, value: Poly, change: Change, names: frozenset[Name] | None = None) -> Poly:
    """Replace each outermost atom for which `change` has an answer. Only atoms with one of `names` are visited."""
    done: dict[Atom, Poly | None] = {}

    def replacement(factor: Atom) -> Poly | None:
        if factor not in done:
            spend(3)
            new = change(factor)
            new = _rebuild(context, factor, visit) if new is None else new
            done[factor] = None if new.atom is factor else new
        return done[factor]

    def visit(part: Poly) -> Poly:
        if names is not None and names.isdisjoint(part.free):
            return part
        touched = (factor for factor in part.atoms() if names is None or not names.isdisjoint(factor.free))
        changed = {factor: new for factor in touched if (new := replacement(factor)) is not None}
        if not changed:
            return part
        return add_all(
            multiply_all(whole_power(changed[factor], power) for factor, power in monomial) * rest
            for monomial, rest in part.split(changed.__contains__).items()
        )

    return visit(value)


def _rebuild(context: Context, old: Atom, visit: Callable[[Poly], Poly]) -> Poly:
    if old.op in BINDERS:
        dummies, body = open_binder(context, old, [(visit(low), visit(high)) for low, high in old.ranges])
        return _BUILDERS[old.op](context, old, dummies, visit(body))
    if old.op == "group":
        inside = visit(old.args[0])
        return old.poly if inside == old.args[0] else inside
    if old.op == "cases" and (holds := visit(old.args[0]).value) is not None:
        return visit(old.args[1 if holds else 2])  # the other branch may be undefined here
    return _BUILDERS[old.op](context, old, *map(visit, old.args)) if old.args else old.poly


def substitute(context: Context, value: Poly, values: Mapping[Atom, Poly]) -> Poly:
    return rewrite(context, value, values.get, frozenset().union(*(variable.free for variable in values)))


def refresh(context: Context, value: Poly) -> Poly:
    """The normal form again, in a context that now knows more."""
    return rewrite(context, value, lambda _: None)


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
