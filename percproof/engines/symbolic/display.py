"""A normal form as a tree again, in the author's symbols, for the lines that explain a proof."""

from itertools import count

from msgspec import Struct

from percproof.engines.symbolic.conditions import POSITIVE, RELATIONS, Sign
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import base
from percproof.engines.symbolic.polynomials import (
    BINDERS,
    Atom,
    Monomial,
    Name,
    Number,
    Poly,
    add_all,
    atom,
    bits,
    nested_atoms,
    rank,
    term,
)
from percproof.expr.printing import to_latex
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, fn, joined, node, num, rel, sym

MAX_SHOWN = 320  # characters of LaTeX
_SIGNS = {signs: {"<=": r"\leq", ">=": r"\geq", "!=": r"\neq"}.get(sign, sign) for sign, signs in RELATIONS.items()}
_INDICES, _REALS = ("j", "k", "l", "m", "r", "s"), ("t", "u", "v")


class Note(Struct, frozen=True):
    """A sentence with a {} for each value, and what to say if one of them is too long to read."""

    text: str
    values: tuple[Poly, ...] = ()
    briefly: str = ""

    def written(self, context: Context) -> str:
        parts = [*self.values, *(part for inner in nested_atoms(*self.values) for part in inner.args)]
        if sum(4 + bits(number) for part in parts for number in part.terms.values()) > 4 * MAX_SHOWN:
            return self.briefly
        printer = TreePrinter(context)
        shown = [to_latex(printer.tree(value)) for value in self.values]
        return self.text.format(*shown) if sum(map(len, shown)) <= MAX_SHOWN else self.briefly


def stating(reason: str, fact: Sign) -> Note:
    """With the negative terms taken over to the right."""
    right = Poly({monomial: -c for monomial, c in fact.value.terms.items() if c < 0})
    return Note(f"{reason}: ${{}} {_SIGNS[fact.allowed]} {{}}$.", (fact.value + right, right), f"{reason}.")


class TreePrinter:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.letters: dict[Name, Expr] = {}
        self.taken = set(map(str, context.variables))

    def tree(self, value: Poly) -> Expr:
        self.taken |= set(map(str, value.free))
        terms = sorted(value.terms.items(), key=lambda pair: (pair[1] < 0, -rank(pair[0])[0]))
        return joined("add", [self._term(*pair) for pair in terms]) if terms else ZERO

    def _term(self, monomial: Monomial, coefficient: Number) -> Expr:
        above, below = ([] if n == 1 else [num(n)] for n in (abs(coefficient.numerator), coefficient.denominator))
        powers = dict(monomial)
        for root in (
            factor for factor, _ in monomial if factor.op == "root"
        ):  # sqrt(a) / a reads better as 1 / sqrt(a)
            if divisor := next((a for a, n in powers.items() if n < 0 and base(a) == root.args[0]), None):
                powers[divisor], powers[root] = powers[divisor] + 1, powers[root] - root.degree
        monomial = tuple(pair for pair in powers.items() if pair[1])
        exponent = add_all(factor.args[0] * power for factor, power in monomial if factor.op == "exp")
        for factor, power in sorted(
            monomial, key=lambda pair: (pair[0].op in BINDERS, bool(pair[0].args), str(pair[0].name))
        ):
            if factor.op != "exp":
                shown = self._atom(factor)
                (above if power > 0 else below).append(
                    shown if abs(power) == 1 else node("pow", shown, num(abs(power)))
                )
        for logarithm, multiple in exponent.split(lambda factor: factor.op == "log").items():
            if single := term(logarithm).atom:
                above.append(node("pow", self._atom(single).args[0], self.tree(multiple)))
            else:
                above.append(fn("exp", self.tree(term(logarithm) * multiple)))
        top = joined("mul", above) if above else ONE
        whole = node("div", top, joined("mul", below)) if below else top
        return node("neg", whole) if coefficient < 0 else whole

    def _letter(self, name: Name, op: str) -> Expr:
        if name not in self.letters:
            options = (
                letter + "'" * primes for primes in count() for letter in (_INDICES if op == "index" else _REALS)
            )
            self.letters[name] = sym(next(option for option in options if option not in self.taken))
            self.taken.add(self.letters[name].name)
        return self.letters[name]

    def _atom(self, factor: Atom) -> Expr:
        if factor.op in BINDERS:
            return self._binder(factor)
        args = [self.tree(argument) for argument in factor.args]
        match factor.op:
            case "index" | "real":
                return self._letter(factor.name, factor.op)
            case "sym" | "call":
                return self._named(factor, args)
            case "pi" | "i":
                return Expr("const", name=factor.op)
            case "infinity":
                return INFINITY
            case "origin":
                return self._letter("origin", "real")
            case "group":
                return args[0]
            case "root":
                return fn("sqrt", *args) if factor.tag == (2,) else fn("root", *args, num(int(factor.tag[0])))
            case "log":
                is_positive = self.context.proves(factor.args[0], POSITIVE)
                return fn("log", args[0] if is_positive else fn("abs", *args))
            case "power" | "parity":
                return node("pow", *([num(-1), *args][-2:]))
            case "zero" | "positive":
                return fn("indicator", rel(args[0], "=" if factor.op == "zero" else ">", ZERO))
            case "cases":
                return node("cases", args[1], rel(args[0], "=", ONE), args[2])
            case "inverse":
                return node("at", node("pow", args[0], num(-1)), *args[1:])
            case "expect":
                return node("expect", *args)
        return fn(str(factor.name or factor.op), *args)

    def _named(self, factor: Atom, args: list[Expr]) -> Expr:
        name = str(factor.name)
        if name.startswith(("\\Re ", "\\Im ")):
            inside = self._named(atom("sym", *factor.args, name=name[4:]), args)
            return fn(name[1:3].lower(), inside)
        variable = self.context.variables.get(name)
        indices, end = name.count("#"), len(args) - (len(variable.shape) if variable else 0)
        whole = sym(name, *args[:indices])
        if factor.op == "call":
            orders = factor.tag[indices:end]
            slots = [self._letter(f"{name} {k}", "real") if n else args[indices + k] for k, n in enumerate(orders)]
            whole = node("call", whole, *slots)
            for slot, order in zip(slots, orders, strict=True):
                for _ in range(int(order)):
                    whole = node("diff", whole, slot)
            for slot, order, argument in zip(slots, orders, args[indices:end], strict=True):
                whole = node("subs", slot, whole, argument) if order else whole
        return node("at", whole, *args[end:]) if args[end:] else whole

    def _binder(self, binder: Atom) -> Expr:
        kind = "real" if binder.op == "integral" else "index"
        self.taken |= set(map(str, binder.free))
        letters = [self._letter(label, kind) for label in binder.labels]
        whole = self.tree(binder.args[0])
        for letter, (low, high) in reversed(list(zip(letters, binder.ranges, strict=True))):
            if binder.op == "matrix":
                whole = node("array", letter, whole, self.tree(high))
            elif binder.op == "series":
                whole = node("sum", letter, whole, self.tree(low), INFINITY)
            else:
                whole = node(binder.op, letter, whole, self.tree(low), self.tree(high))
        return whole
