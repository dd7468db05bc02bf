"""Induction on an upper limit, or on the first argument of a recursion."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from percproof.engines.symbolic import rules, tactics
from percproof.engines.symbolic.conditions import NULL, Bounds, Sign
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivations import Derivation, noted
from percproof.engines.symbolic.polynomials import Atom, Number, Poly, constant, nested_atoms
from percproof.engines.symbolic.rewriting import substitute
from percproof.engines.symbolic.rules import Rule

# Proves a claim with these rules, and without induction.
Prover = Callable[[tuple[Rule, ...], Context, Sign], Derivation | None]


def by_induction(prove: Prover, known: tuple[Rule, ...], context: Context, claim: Sign) -> Derivation | None:
    ends = [high for a in claim.value.atoms() if a.op in ("sum", "prod") for _, high in a.ranges]
    recursive = [rule.head.name for rule in known if rules.is_recursive(rule)]
    ends = [argument for a in claim.value.atoms() if a.name in recursive for argument in a.args[:1]] or ends
    for letter in _letters(context, ends, claim.value) if claim.allowed == NULL else ():
        lowest = context.interval(letter.poly).low
        if lowest and (found := _induct(prove, known, context, claim.value, letter, lowest[0])):
            return noted("By induction on ${}$, from ${}$.", letter.poly, constant(lowest[0])) + found
    return None


def _induct(
    prove: Prover, known: tuple[Rule, ...], context: Context, value: Poly, letter: Atom, start: Number
) -> Derivation | None:
    """New dummies stand for the letter, and for the other arguments of a function of it, since what is known of
    the one value need not hold of the others. The hypothesis is for all values of those arguments."""
    calls = [factor for factor in value.atoms() if factor.op == "call" and letter.name in factor.free]
    arguments = [argument for call in calls for argument in call.args]
    others = [other for other in _letters(context, arguments, value) if other is not letter]
    n = context.index(constant(start), None)
    ones, patterns = ([_alike(context, other) for other in others] for _ in range(2))
    inside = context.fork(n, *ones)

    def at(where: Poly, arguments: list[Atom]) -> Poly:
        return substitute(inside, value, {letter: where} | {a: b.poly for a, b in zip(others, arguments, strict=True)})

    base = prove(known, inside.fork(), Sign(at(constant(start), ones), NULL))
    if base is None or not inside.is_total(at(n.poly, ones)):
        return None
    now, later = at(n.poly, patterns), at(n.poly + 1, ones)
    for tactic in tactics.ALIGNING.values() if not calls else ():
        now, later = tactics.apply(inside, tactic, [now, later])
    hypothesis = rules.solve(inside, now, patterns, ["call"] if calls else ["sum", "prod"])
    if hypothesis is None:
        return None
    found = prove((*known, hypothesis), inside, Sign(rules.apply(inside, hypothesis, later), NULL))
    return found and replace(base + found, notes=tuple(note for note in found.notes if not note.values))


def _letters(context: Context, values: Sequence[Poly], claim: Poly) -> list[Atom]:
    """The integers in the values that may be given another value throughout the claim. A mean binds a random one."""
    bound = {name for a in nested_atoms(claim) if a.op == "expect" for name in a.free if context.is_random(name)}
    atoms = dict.fromkeys(factor for value in values for factor in value.atoms() if factor.name not in bound)
    return [a for a in atoms if a.op in ("sym", "index") and not a.args and not a.tag and context.is_integer(a.poly)]


def _alike(context: Context, letter: Atom) -> Atom:
    """A dummy that ranges between the numbers that bound the letter."""
    known = context.interval(letter.poly)
    low, high = (constant(end[0]) if end else None for end in (known.low, known.high))
    return context.dummy("index", Bounds(low, high))
