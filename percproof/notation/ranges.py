"""What a sum or a product runs over: integers, divisors or the members of a set, under any conditions."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct, field

from percproof.expr.binding import free_symbols, fresh
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, fn, joined, literal, node, num, rel, sym
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    factors,
    is_bold,
    is_group,
    is_letter,
    items,
    letters,
    spell,
)
from percproof.notation import members, probability
from percproof.notation.base import BaseReader
from percproof.prose.statements import UNSTATED


class _Range(Struct):
    letter: str
    low: Expr = ONE
    high: Expr = UNSTATED
    label: str = ""  # of the set that it runs over
    numbered: Expr | None = None  # its variable, if that is a symbol such as d_1
    variables: list[Expr] = field(default_factory=list)  # those that stand for a member, if the letter does not


def read_sum(reader: BaseReader, syntax: Expr, op: str = "") -> Expr:
    """Or a product, or with `op` another binder over integers."""
    body, lower, upper = syntax.args
    subscript = _Subscript(reader, has_top=upper.op != "none")
    for item in clauses_of(lower):
        is_whole = item.name == r"\in" and probability.is_whole_space(item.args[0].name, item.args[1])
        subscript.add(item.args[0] if is_whole and probability.is_outcome(reader, item.args[0].name, body) else item)
    ranges, op = subscript.ranges, op or syntax.name
    if upper.op == "none" and any(bounds.letter == "p" for bounds in ranges):
        reader.guesses.append("$p$ may run over the primes")
    with reader.binding(*(bounds.letter for bounds in ranges)):
        tree = reader.read(body)
        for bounds in ranges:
            if bounds.label and not bounds.variables and not _only_picks(reader, tree, bounds):
                bounds.variables = [sym(bounds.letter)]
        if any(item.name == "|" for item in subscript.conditions) and tree.has("call"):
            reader.guesses.append("a function of divisors may be one of number theory's")
        if subscript.conditions:
            test = joined("and", [_condition(reader, condition) for condition in subscript.conditions])
            tree = node("cases", tree, test, ZERO if op == "sum" else ONE)
    for bounds in reversed(ranges or [_Range(_evident_index(reader, tree, syntax))]):
        index = fresh("k", reader.taken(tree)) if bounds.variables else sym(bounds.letter)
        if bounds.numbered:
            index, tree = members.as_plain(reader, members.read_variable(reader, bounds.numbered), tree)
        elif bounds.variables:
            reader.guesses.append(members.UNLISTED)
            tree = members.at_member(reader, tree, bounds.variables, bounds.label, index)
        tree = node(op, index, tree, bounds.low, bounds.high if upper.op == "none" else reader.read(upper))
    return tree


def clauses_of(lower: Expr) -> Iterator[Expr]:
    """The parts of a subscript, whether commas, ∧ or "such that" part them."""
    for item in items(lower):
        signs = item.name.split() if item.op == "chain" else []
        joint = next((at for at, side in enumerate(item.args) if side.op == "times" and side.name == r"\land"), None)
        if signs and set(signs) == {"|"}:  # a bar is looser than a comma, so a|n, b|m has the sides a, (n, b) and m
            parts = list(items(item.args[0]))
            for first, *rest in map(items, item.args[1:]):
                parts[-1:] = [parts[-1], first] if first.op == "chain" else [node("chain", parts[-1], first, name="|")]
                parts += rest
            yield from parts
        elif ":" in signs:
            at = signs.index(":") + 1
            yield from clauses_of(
                node("list", _chain(item.args[:at], signs[: at - 1]), _chain(item.args[at:], signs[at:]))
            )
        elif signs and joint is not None:
            left, right = item.args[joint].args
            halves = (
                _chain((*item.args[:joint], left), signs[:joint]),
                _chain((right, *item.args[joint + 1 :]), signs[joint:]),
            )
            yield from clauses_of(node("list", *halves))
        else:
            yield item


def _chain(sides: tuple[Expr, ...], signs: list[str]) -> Expr:
    return node("chain", *sides, name=" ".join(signs)) if signs else sides[0]


def symbols_in(syntax: Expr) -> tuple[Expr, ...]:
    """A symbol, or a tuple of them. Nothing, if it is anything else."""
    parts = syntax.args if is_group(syntax, "()", "") else (syntax,)
    return parts if all(is_letter(core(part)) for part in parts) else ()


def _condition(reader: BaseReader, item: Expr) -> Expr:
    if item.name not in ("|", r"\nmid", r"\perp"):
        return reader.condition(item)
    first, second = map(reader.read, item.args)
    if item.name == r"\perp":
        return rel(fn("gcd", first, second), "=", ONE)
    return rel(fn("mod", second, first), "=" if item.name == "|" else "!=", ZERO)


def _name(syntax: Expr) -> str:
    """That of a letter, or of a primed one."""
    is_primed = syntax.op == "prime" and is_letter(syntax.args[0])
    return spell(syntax) if is_letter(syntax) or is_primed else ""


class _Subscript(Struct):
    reader: BaseReader
    has_top: bool
    ranges: list[_Range] = field(default_factory=list)
    conditions: list[Expr] = field(default_factory=list)

    def add(self, item: Expr) -> None:
        sides, signs = item.args, item.name.split()
        if all(map(_name, factors(item))):
            self.ranges += [_Range(_name(letter)) for letter in factors(item)]
        elif item.op != "chain":
            self._over_a_set(item, item)
        elif len(sides) > 2 and set(signs) <= {"<", "<="} and all(map(_name, sides[1:-1])):
            self._between(sides, signs)
        elif any(bounds.letter == _name(sides[0]) for bounds in self.ranges):
            self.conditions.append(item)
        elif signs == [r"\subset"]:
            self._over_a_set(sides[0], node("script", num(2), node("none"), sides[1]))
        elif signs == [r"\in"]:
            self._among(item)
        elif len(sides) == 2 and _name(sides[0]):
            self._from_a_relation(_name(sides[0]), item)
        elif signs == ["|"] and sides[0].op == "script" and symbols_in(sides[0]):
            self.ranges.append(_Range(spell(sides[0]), ONE, self.reader.read(sides[1]), numbered=sides[0]))
            self.conditions.append(item)
        else:
            self._under_a_condition(item)

    def _between(self, sides: tuple[Expr, ...], signs: list[str]) -> None:
        low, top = _next(self.reader.read(sides[0]), signs[0]), self.reader.read(sides[-1])
        high = top if signs[-1] == "<=" else node("add", top, node("neg", ONE))
        for inner, sign in zip(sides[1:-1], signs[1:], strict=True):
            self.ranges.append(_Range(_name(inner), low, high))
            low = _next(sym(_name(inner)), sign)

    def _among(self, item: Expr) -> None:
        element, collection = item.args
        listed = collection.args if is_group(collection, "{}") and _name(element) else ()
        values = [literal(part) for part in listed]
        if listed and (whole := [one for one in values if one is not None and one.denominator == 1]) == values:
            self.ranges.append(_Range(_name(element), num(min(whole)), num(max(whole))))
            self.conditions.append(item)
        elif (
            len(listed) > 2 and listed[-2].op == "dots" and values[0] is not None and values[1] in (None, values[0] + 1)
        ):
            if letters(node("list", *listed[:-1])):
                raise NotUnderstoodError("a sum over this set is not checked", collection)
            self.ranges.append(_Range(_name(element), self.reader.read(listed[0]), self.reader.read(listed[-1])))
        elif is_letter(collection, r"\mathbb{Z}") and _name(element):
            self.ranges.append(_Range(_name(element), node("neg", INFINITY), INFINITY))
        else:
            self._over_a_set(element, collection)

    def _over_a_set(self, element: Expr, collection: Expr) -> None:
        reader, symbols = self.reader, symbols_in(element)
        if not symbols or self.has_top:
            raise NotUnderstoodError("this range is not understood", element)
        label = members.label_of(reader, collection)
        bounds = _Range(_name(element), ONE, members.size(label), label)
        if not is_letter(core(collection)):
            reader.guesses.append(members.UNLISTED)
            members.doubt_a_moving_set(reader, letters(collection) - letters(element))
        counters = {part.args[1] if part.op == "script" else part for part in symbols}
        counter = counters.pop() if len(counters) == 1 and symbols[0].op == "script" else node("none")
        if element is not collection and is_letter(counter) and counter.name not in reader.bound:
            bounds.letter = counter.name  # x_j ∈ D runs over j
        elif not bounds.letter or is_bold(bounds.letter):
            bounds.variables = [members.read_variable(reader, part) for part in symbols]
        self.ranges.append(bounds)

    def _from_a_relation(self, letter: str, item: Expr) -> None:
        reader, sign, other = self.reader, item.name, item.args[1]
        if sign == "=":
            low = reader.read(other)
            for bounds in self.ranges:  # as in i, j = 1
                bounds.low = low
            self.ranges.append(_Range(letter, low))
        elif sign in (">", ">=") and not letters(other):
            unbounded = not self.has_top and letter not in reader.vocabulary.ranges
            self.ranges.append(_Range(letter, _next(reader.read(other), sign), INFINITY if unbounded else UNSTATED))
        elif sign == "|":
            self.ranges.append(_Range(letter, ONE, reader.read(other)))
            self.conditions.append(item)
        else:
            self.ranges.append(_Range(letter))
            is_pair = is_letter(other) and other.name not in reader.bound
            if is_pair and (sign != "!=") != reader.prefers("a sum under a relation runs over the other index too"):
                self.ranges.append(_Range(other.name))
            self.conditions.append(item)

    def _under_a_condition(self, item: Expr) -> None:
        """As in y_j = 1 and i + j = n, which bind the indices on their left unless others are bound already."""
        reader, left = self.reader, item.args[0]
        self.conditions.append(item)
        if self.ranges:
            return
        reader.guesses.append("it is not said what a sum under a condition runs over")
        if item.name == "=" and left.op == "add" and all(map(is_letter, left.args)):
            self.ranges += [_Range(part.name, ZERO, reader.read(item.args[1])) for part in left.args]
        elif left.op == "script" and is_letter(left.args[1]) and left.args[1].name not in reader.bound:
            self.ranges.append(_Range(left.args[1].name))
        else:
            raise NotUnderstoodError("this range is not understood", item)


def _only_picks(reader: BaseReader, body: Expr, bounds: _Range) -> bool:
    """A set's members have values of their own, unless they only pick out the entries of others."""
    index = sym(bounds.letter)
    users = [part for part in node("list", body).walk() if index in part.args]
    used = [part.name or part.args[0].name for part in users if part.op in ("sym", "call")]
    if len(used) < len(users) or any(part.op == "call" for part in users):
        if not any(part.op == "sym" for part in users):
            return False
        reader.doubt(members.UNLISTED)
    if any(reader.sets.setdefault(name, bounds.high) != bounds.high for name in used):
        reader.doubt("it is not known which members these sets share")
    elif len({part.args[1] for part in reader.habits.find("big") if bounds.letter in letters(part.args[1])}) > 1:
        reader.doubt("it is not known how the set lies in the other range")
    return True


def _next(bound: Expr, sign: str) -> Expr:
    return bound if sign.endswith("=") else ONE if bound == ZERO else node("add", bound, ONE)


def _evident_index(reader: BaseReader, body: Expr, syntax: Expr) -> str:
    used = [index.name for symbol in free_symbols(body) for index in symbol.args if index.op == "sym"]
    candidates = set(used) & {symbol.name for symbol in free_symbols(body)} - reader.bound
    if len(candidates) != 1:
        raise NotUnderstoodError("it is not clear what this sum runs over", syntax)
    return candidates.pop()
