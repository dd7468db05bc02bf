"""What is said of a sequence after its recurrence: a closed form, a term, a further step, or a bound by induction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names, substitute
from percproof.expr.tree import INFINITY, ZERO, Expr, literal, node, num, rel, sym
from percproof.facts.store import PASSING
from percproof.goals import Variable
from percproof.knowledge.roles import Context, Line, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import (
    all_of,
    answer_in,
    is_one_exercise,
    name_of,
    replaced,
    rewritten,
    shift_of,
    shifted,
)
from percproof.latex.spelling import plain

_MAX_NODES = 1500  # of a formula in which the recurrence has been applied
_MAX_STEPS = 40
_CONSTANTS = set("cCABD") | {r"\alpha", r"\beta"}


def _index(member: Expr) -> Expr:
    return member.args[-1]


def _members(tree: Expr, name: str = "") -> list[Expr]:
    """The terms of sequences, written a_n or T(n)."""
    found = (one for one in tree.find("sym", "call") if len(one.args) == 1 + (one.op == "call"))
    return [one for one in found if not name or name_of(one) == name]


class _Recurrence(Struct, frozen=True, dict=True):
    line: Line
    name: str
    letter: str
    starts: dict[int, Line]  # its initial values

    @cached_property
    def tree(self) -> Expr:
        return unplaced(self.line.tree)

    @cached_property
    def offsets(self) -> list[int]:
        """Empty for one such as T(n) = 2 T(n/2) + n."""
        shifts = [shift_of(_index(one)) for one in _members(self.tree, self.name) if _index(one).free]
        return [] if None in shifts else sorted({shift[1] for shift in shifts if shift})

    @property
    def is_solved(self) -> bool:
        """It gives its latest term by the earlier ones."""
        head, body = self.tree.args
        is_latest = head in _members(head, self.name) and self.offsets[-1:] == [
            (shift_of(_index(head)) or ("", None))[1]
        ]
        return self.tree.name == "=" and is_latest and head not in body.walk()

    @property
    def first(self) -> int:
        """The least value of its letter."""
        return min(self.starts, default=0) - self.offsets[0] if self.offsets else max(self.starts, default=0) + 1

    def member(self, index: Expr) -> Expr:
        example = _members(self.tree, self.name)[0]
        return example.with_args(*example.args[:-1], index)

    def applied(self, tree: Expr, lowest: int | None = None) -> Expr | None:
        """With each numbered term taken back to the initial values, and each other to the offset `lowest`."""
        order = self.offsets[-1] - self.offsets[0]

        def earlier(part: Expr) -> Expr | None:
            if part not in _members(part, self.name)[:1] or (shift := shift_of(_index(part))) is None:
                return None
            letter, offset = shift
            if not letter and offset in self.starts:
                return unplaced(self.starts[offset].tree.args[1])
            floor = lowest if letter else min(self.starts, default=0)
            if floor is None or offset - order < floor:
                return normal if (normal := self.member(shifted(letter, offset))) != part else part
            return substitute(self.tree.args[1], {self.letter: shifted(letter, offset - self.offsets[-1])})

        for _ in range(_MAX_STEPS):
            before, tree = tree, rewritten(tree, earlier)
            if tree == before:
                return tree
            if sum(1 for _ in tree.walk()) > _MAX_NODES:
                break
        return None


def _recurrences(context: Context) -> Iterator[_Recurrence]:
    """Those of the line's sequences, newest first."""
    names = {name_of(one) for one in _members(context.line.tree)}
    for line in (one for one in context.earlier if names & one.tree.free and one.tree.op == "rel"):
        if line.start is not None or line.sign not in ("=", ":=", "<=", ">=", "<", ">") or _is_differential(line.tree):
            continue
        for name in sorted(names & line.tree.free):
            indices = {_index(one) for one in _members(line.tree, name) if _index(one).free}
            letters = free_names(*indices)
            if len(indices) > 1 and len(letters) == 1 and letters <= line.tree.free and "#" not in min(letters):
                yield _Recurrence(line, name, min(letters), _starts(context, line, name))


def _is_differential(tree: Expr) -> bool:
    """It has a derivative other than one at a point, as that of a gradient step is."""
    return tree.op == "diff" or (tree.op != "subs" and tree.has("diff") and any(map(_is_differential, tree.args)))


def _starts(context: Context, recurrence: Line, name: str) -> dict[int, Line]:
    found: dict[int, Line] = {}
    for line in context.earlier:
        head = line.tree.args[0] if line.is_equation else line.tree
        is_given = line.place.is_premise or line.place.sentence is recurrence.place.sentence or "initial" in line.said
        is_given |= line.span[0] < recurrence.span[0] or line.place.role == "goal"
        is_given &= line.place.sentence.moment.paragraph >= recurrence.place.sentence.moment.paragraph - PASSING
        is_term = line.is_equation and head in _members(head, name)[:1] and not _index(head).free
        is_term = is_term and head not in line.tree.args[1].walk()
        if is_term and is_given and (shift := shift_of(_index(head))):
            found.setdefault(shift[1], line)
    return found


def as_consequence_of_recurrence(context: Context) -> RoleClaim | None:
    """The update rule of another section may still be put in, but nothing is answered against it."""
    if any(_recurrences(context)):
        return _consequence(context)
    role = _consequence(replace(context, earlier=context.remembered), is_far=True)
    return role if role and role.is_rewriting else None


def _consequence(context: Context, *, is_far: bool = False) -> RoleClaim | None:
    line, place = context.line, context.place
    if line.tree.op != "rel" or line.sign not in ("=", "<=", ">=", "<", ">") or place.is_premise:
        return None
    found = list(_recurrences(context))
    # A line that was derived from a recurrence is one too, but the claim is about the one that was stated.
    recurrence = next((one for one in found if one.line.place.role != "claim"), found[0] if found else None)
    if recurrence is None or (place.role == "goal" and not line.said & {"answer", "induction"}):
        return None
    if (
        recurrence.line.place.sentence is place.sentence
        and place.role != "claim"
        and "answer" not in line.said
        and not _has_general_term(line.tree, recurrence)
    ):
        return None  # an initial value
    if "initial" in line.said and not _has_general_term(line.tree, recurrence):
        return None
    head, body = line.tree.args
    is_general = head in _members(head, recurrence.name)[:1] and _index(head).op == "sym" and not _index(head).args
    is_closed = is_general and not _has_general_term(body, recurrence) and not body.has("limit")
    if is_closed and line.tree.name == recurrence.tree.name == "=":
        return _closed_form(context, recurrence)
    is_plain = recurrence.offsets and recurrence.is_solved and not line.tree.has("limit", "expect")
    if is_plain and not _is_differential(line.tree) and (applied := _applied(context, recurrence)):
        is_step = "induction" not in line.nearby and _has_step(context, recurrence) and _is_settled(context, recurrence)
        if is_step and not (line.tree.name == "=" and ((applied.is_certain and not is_far) or head.op == "sym")):
            return replace(applied, is_certain=False, is_rewriting=True)
        if line.tree.name == "=":
            return applied
    return _by_induction(
        context, recurrence, [one for one in found if one.name != recurrence.name and one.line is not recurrence.line]
    )


def as_fixed_point(context: Context) -> RoleClaim | None:
    if context.introduction[0] != "fixed point" or (answer := answer_in(context)) is None:
        return None
    for line in (one for one in context.earlier[:2] if one.is_equation and one.start is None):
        names = {name_of(one) for one in _members(line.tree) if _index(one).free}
        if len(names) == 1 and line.head in _members(line.head) and _members(line.tree.args[1], min(names)):
            tree, members = unplaced(line.tree), _members(line.tree, min(names))
            statement = all_of(replaced(tree, dict.fromkeys(members, value)) for value in answer.values)
            others = context.expanded(replaced(tree, dict.fromkeys(members, ZERO))).free
            is_certain = context.expanded(statement).free <= others and not statement.has("call")
            is_certain &= not any("." in one.name for one in context.line.tree.find("num"))
            held = answer.head.free if answer.head else frozenset()
            return RoleClaim(statement, "the recurrence must leave it unchanged", is_certain, held, problem=(line,))
    return None


def _has_general_term(tree: Expr, recurrence: _Recurrence) -> bool:
    return any(_index(one).free for one in _members(tree, recurrence.name))


def _is_settled(context: Context, recurrence: _Recurrence) -> bool:
    """No other recurrence for the sequence is as near, and nothing has come between."""
    rivals = [one for one in _recurrences(context) if one.name == recurrence.name and one.tree != recurrence.tree]
    is_rivalled = any(
        one.line.place.sentence is recurrence.line.place.sentence or one.line.span > recurrence.line.span
        for one in rivals
    )
    is_rivalled |= any(
        one.head == recurrence.line.head and one.tree != recurrence.tree and one.start is None
        for one in context.earlier
        if abs(one.place.sentence.moment.sentence - recurrence.line.place.sentence.moment.sentence) <= 1
    )
    gap = context.place.sentence.moment.sentence - recurrence.line.place.sentence.moment.sentence
    is_in_its_case = gap <= 1 and context.place.role == "claim" and not context.place.is_under_a_case
    is_in_force = not recurrence.line.place.is_under_a_case or (is_in_its_case and _has_step(context, recurrence))
    return not is_rivalled and is_one_exercise(context, recurrence.line) and is_in_force


def _has_step(context: Context, recurrence: _Recurrence) -> bool:
    """The line is about the very term that the recurrence gives."""
    return recurrence.tree.args[0] in _members(context.line.tree, recurrence.name)


def _from(context: Context, recurrence: _Recurrence) -> int:
    """The least index that the line is about: the first of the sequence, unless the text starts later."""
    letters = free_names(*(_index(one) for one in _members(context.line.tree, recurrence.name)))
    now = (
        fact.content
        for name in letters
        for fact in context.table.store.about(name)
        if fact.born == context.table.store.now
    )
    lows = [(literal(low) or 0) + said.open_low for said in now if isinstance(said, Variable) and (low := said.low)]
    return max([min(recurrence.starts, default=0), *map(int, lows)])


def _closed_form(context: Context, recurrence: _Recurrence) -> RoleClaim | None:
    head, body = context.line.tree.args
    letter, name = _index(head).name, recurrence.name
    given = {recurrence.member(num(at)): unplaced(line.tree.args[1]) for at, line in recurrence.starts.items()}
    body = replaced(body, given)
    known = context.expanded(node("row", recurrence.tree, *given.values()), frozenset([name, recurrence.letter])).free
    constants = context.expanded(body, frozenset([name, letter])).free - known - {letter}

    def at(index: Expr) -> Expr:
        return substitute(body, {letter: index})

    def put_in(part: Expr) -> Expr | None:
        return at(_index(part)) if part in _members(part, name)[:1] and _index(part).free else None

    step = rewritten(replaced(recurrence.tree, given), put_in)
    own = {one: one for one in _members(body, name)}  # a_n = r^n a_0 must give a_0 back
    start = max(_from(context, recurrence), body.has("sum", "prod"))  # the engines take no empty range
    conditions = [
        rel(at(_index(one)), "=", value) for one, value in (own | given).items() if (literal(_index(one)) or 0) >= start
    ]
    if len(conditions) < len(own | given) and recurrence.offsets and recurrence.is_solved:
        order = recurrence.offsets[-1] - recurrence.offsets[0]
        terms = ((num(k), recurrence.applied(recurrence.member(num(k)))) for k in range(start, start + order))
        conditions = [rel(at(index), "=", value) for index, value in terms if value is not None]
    if constants:
        conditions = []
    if not (conditions or constants or "answer" in context.line.said):
        return None
    least = start - recurrence.offsets[0] if recurrence.offsets else recurrence.first
    is_certain = _is_settled(context, recurrence) and all(plain(one) in _CONSTANTS for one in constants)
    is_certain &= (
        known - {name, recurrence.letter} <= context.table.expanded(body).free and "trial" not in context.line.nearby
    )
    is_certain &= not any(one.name in ("floor", "ceil") for one in step.find("fn")) and not step.has("call")
    is_certain &= bool(conditions) or "answer" in context.line.said
    statement = all_of([*conditions, step])
    return RoleClaim(
        statement,
        "it must satisfy the recurrence" + " and its initial values" * bool(conditions),
        is_certain,
        frozenset([name, letter, recurrence.letter]),
        problem=(recurrence.line, *recurrence.starts.values()),
        counters=((recurrence.letter, least),),
    )


def _applied(context: Context, recurrence: _Recurrence) -> RoleClaim | None:
    tree, name = context.line.tree, recurrence.name
    shifts = [shift_of(_index(one)) for one in _members(tree, name)]
    letters = {shift[0] for shift in shifts if shift} - {""}
    if None in shifts or len(letters) > 1 or tree == recurrence.tree:
        return None
    lowest = min((shift[1] for shift in shifts if shift and shift[0]), default=None)
    statement = recurrence.applied(tree, lowest)
    if statement is None or statement == tree:
        return None
    left, right = (set(_members(side, name)) for side in statement.args)
    if left and not right:
        return None  # it gives a value that the recurrence does not settle
    held = frozenset([name, *letters])
    sides = [context.expanded(side, held).free for side in statement.args]
    # Another sequence that moves on a step too has a recurrence of its own.
    terms = [{(name_of(one), shift_of(_index(one))) for one in _members(side)} for side in statement.args]
    others = [other for other, _ in terms[0] if other != name]
    is_certain = terms[0] == terms[1] and len(others) == len(set(others)) and sides[0] - letters == sides[1] - letters
    # One that is not drawn from it may be another recurrence.
    place = context.place
    is_drawn = place.role == "claim" or "derives" in place.leading or context.line.said & {"induction"}
    is_certain &= bool(is_drawn or not letters or context.line.head.op != "sym") and _is_settled(context, recurrence)
    problem = (recurrence.line, *(recurrence.starts.values() if not letters else ()))
    counters = tuple((letter, min(recurrence.starts, default=0) - (lowest or 0)) for letter in letters)
    return RoleClaim(
        statement, "it must follow from the recurrence", is_certain, held, problem=problem, counters=counters
    )


def _by_induction(context: Context, recurrence: _Recurrence, others: list[_Recurrence]) -> RoleClaim | None:
    tree, name = context.line.tree, recurrence.name
    indices = {_index(one) for one in _members(tree, name) if _index(one).free}
    letters = free_names(*indices) & tree.free
    is_said = "induction" in context.line.nearby
    if (
        not recurrence.offsets
        or len(letters) != 1
        or not (is_said or context.place.role == "claim")
        or len(indices) > 1
    ):
        return None
    used = [one for one in [recurrence, *others[:1]] if one.offsets]
    given = {one.member(num(at)): unplaced(line.tree.args[1]) for one in used for at, line in one.starts.items()}
    assuming = [node("forall", sym(one.letter), one.tree, num(one.first), INFINITY) for one in used]
    assuming += [rel(member, "=", value) for member, value in given.items()]
    held = frozenset(one.name for one in used) | letters
    known = context.expanded(node("row", *assuming), held).free
    has_start = bool(recurrence.starts) or any(not _index(one).free for one in _members(tree, name))
    is_certain = is_said and has_start and _is_settled(context, recurrence) and not tree.has("call", "expect")
    is_certain &= context.expanded(tree, held).free - letters == known
    offset = (shift_of(min(indices, key=repr)) or ("", 0))[1]
    least = max(_from(context, recurrence) - offset, 0)
    later = Variant(
        tree, (*assuming, rel(sym(min(letters)), ">", num(least))), "only at the start, which may not be meant"
    )
    return RoleClaim(
        tree,
        "it must follow from the recurrence, by induction",
        is_certain,
        held,
        tuple(assuming),
        (*(one.line for one in used), *recurrence.starts.values()),
        (later,) * (tree.name in ("<", ">")),
        counters=((min(letters), least),),
    )
