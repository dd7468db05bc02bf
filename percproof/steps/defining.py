"""Which relations define a symbol, and whether a second formula for one is a claim or a fresh start."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from percproof.expr.binding import exchange, free_names, free_symbols
from percproof.expr.definitions import Definition, is_parameter, signature, slots
from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, joined, literal, node, num, sym
from percproof.facts.store import ELSEWHERE, RECENT, Fact
from percproof.goals import Variable
from percproof.latex.spelling import plain, stem, unbold
from percproof.prose.statements import UNSTATED, bounds_on
from percproof.steps.sites import Site

_SPREADS = (r"\sigma", r"\Delta X", r"\Delta Y")  # a variance defines its standard deviation


def as_definition(head: Expr, body: Expr) -> Definition | None:
    """If `head` is a symbol or a function whose indices and arguments are all different letters, or numbers."""
    if head.op == "array":  # a subject's vector is defined entry by entry
        letter, entry, _ = head.args
        is_same_kind = body.op == "array" and body.args[0] == letter
        return as_definition(
            entry, body.args[1] if is_same_kind else body if literal(body) == 0 else node("at", body, letter)
        )
    if head.op == "const" and head.name == "e" and not body.has("limit", "sum") and not 2.5 < (literal(body) or 0) < 3:
        head = sym("e")
    if head.op == "pow" and head.args[1] == TWO and _is_spread(head.args[0].name, body):
        head, body = head.args[0], fn("sqrt", body)
    if head.op not in ("sym", "call"):
        return None
    if head.op == "call" and len(head.args) == 2 and head.args[1].op == "array" and "dots" not in head.args[0].name:
        # A function of a subject's vector.
        parameter = sym(r"\vec{v}")
        return Definition(head.with_args(head.args[0], parameter), exchange(body, {head.args[1]: parameter}))
    parameters = [slot for slot in slots(head) if literal(slot) is None]
    if not all(map(is_parameter, parameters)) or len(set(parameters)) < len(parameters):
        return None
    numbered = [slot for slot in parameters if slot.op == "sym" and slot.args]
    return Definition(head, body) if not numbered or (head.op == "call" and _are_coordinates(numbered, body)) else None


def _are_coordinates(numbered: list[Expr], body: Expr) -> bool:
    """As in f(x_1, x_2), where f(x_0) and f(x_0, y_0) are values at a point."""
    used = {symbol for symbol in free_symbols(body) if symbol.name == numbered[0].name}
    counted = [sym(numbered[0].name, num(at + 1)) for at in range(len(numbered))]
    return len(numbered) > 1 and numbered == counted and bool(used) and used <= set(numbered) and not body.has("diff")


def _is_spread(name: str, variance: Expr) -> bool:
    is_estimate = plain(name) == r"\sigma" or (plain(name) in ("s", "S") and variance.has("sum"))
    return is_estimate or name.startswith(_SPREADS)


def _is_number(tree: Expr) -> bool:
    return literal(tree) is not None


def is_general(definition: Definition) -> bool:
    return all(map(is_parameter, slots(definition.head)))


def previous(site: Site, definition: Definition) -> list[Fact]:
    """The definitions in force that already give a value to this head."""
    found = []
    for fact in site.table.defining(definition.name):
        assert isinstance(fact.content, Definition)
        if signature(fact.content.head) == signature(definition.head):
            pairs = zip(slots(fact.content.head), slots(definition.head), strict=True)
            if all(is_parameter(old) or is_parameter(new) or old == new for old, new in pairs):
                found.append(fact)
    return found


def is_instance(site: Site, definition: Definition) -> bool:
    """f(2), or f(c), for a function that is defined: a use of it, and no new definition."""
    earlier = [fact.content for fact in previous(site, definition) if isinstance(fact.content, Definition)]
    if not any(map(is_general, earlier)) or site.place.role in ("let", "where"):
        return False
    if not is_general(definition):
        return True
    return definition.head.op == "call" and (definition.head != earlier[-1].head or not free_names(definition.body))


def is_circular(definition: Definition) -> bool:
    """a_t = a_0 r^t is not, since a_0 is only its starting value."""
    uses = [symbol for symbol in free_symbols(definition.body) if symbol.name == definition.name]
    is_other_entry = [use.args and all(map(_is_number, use.args)) and use != definition.head for use in uses]
    return bool(uses) and not (definition.head.op == "sym" and all(is_other_entry))


def is_solved_back(site: Site, definition: Definition) -> bool:
    """Its body is itself defined by its head. In a network, a_7 may well be built from a_4."""
    if definition.name in definition.body.free:
        return False
    return is_circular(Definition(definition.head, site.table.expanded(definition.body)))


def hidden_arguments(definition: Definition) -> Iterator[str]:
    """In P(w_c) = exp(u_c), the formula has its argument only by way of the subscript."""
    for name in sorted(definition.parameters - definition.body.free):
        label = name.removeprefix(stem(name))
        if label.startswith("_") and any(other.endswith(label) for other in definition.ingredients):
            yield f"it is not clear how a formula depends on ${name.replace('#', '')}$"


def on_its_domain(site: Site, definition: Definition, end: int) -> Definition:
    """After "f(x) = 1 for 0 < x < 1", nothing is known of f elsewhere. Other entries of a sequence stay as they are."""
    later = [
        bound
        for name in sorted(definition.parameters)
        for fact in site.store.about(name)
        if isinstance(fact.content, Variable) and isinstance(fact.origin, int) and fact.origin >= end
        if definition.head.op == "call" or _leaves_out_the_first(fact.content)
        for bound in bounds_on(sym(name), fact.content)
    ]
    if not later:
        return definition
    otherwise = [definition.head] if definition.head.op == "sym" else []
    return Definition(definition.head, node("cases", definition.body, joined("and", later), *otherwise))


def _leaves_out_the_first(index: Variable) -> bool:
    return index.low is not None and (index.low not in (ZERO, ONE) or (index.low == ONE and index.open_low))


def is_constant_value(site: Site, definition: Definition) -> bool:
    """P(A) = 0, f(a) = 1 and y(T) = y_1 give one value, and not the whole function."""
    is_point = any(name in ("a", "b", "c", "T") or site.table.is_value(name) for name in definition.parameters - {"x"})
    is_whole = (site.place.role == "let" and not is_point) or (
        site.formula.display and definition.parameters <= {"x", "t", "z"}
    )
    has_arguments = definition.head.op == "call" and any(part.op == "sym" for part in definition.head.args[1:])
    value = site.table.expanded(definition.body) if definition.body.op == "sym" else definition.body
    is_constant = not value.free or (value.op == "sym" and not value.free & definition.parameters)
    return has_arguments and is_constant and not is_whole


def is_recurrence(site: Site, tree: Expr) -> bool:
    head = tree.args[0]
    is_shifted = head.op == "sym" and any(index.op != "sym" and index.free for index in head.args)
    return is_shifted and not any(map(is_general, site.table.definitions(head.name)))


def restates(site: Site, definition: Definition) -> bool:
    """Whether a second formula claims to equal the first."""
    table, earlier = site.table, previous(site, definition)
    if not earlier:
        return False
    last = earlier[-1]
    assert isinstance(last.content, Definition)
    if last.implicit and site.place.role != "claim":
        return False
    # An ingredient has changed since, or a sum has been given limits that the first formula left open.
    for name in last.content.ingredients if last.source != "subject" else ():
        if any(fact.born.sentence > last.born.sentence and not fact.implicit for fact in table.defining(name)):
            return False
    if last.content.body.has(UNSTATED.op) and any(
        p.op == "sum" and p.args[3] != UNSTATED for p in definition.body.walk()
    ):
        return False
    old, new = (free_names(table.expanded(tree)) for tree in (definition.head, definition.body))
    old |= free_names(*(table.expanded(fact.content.body) for fact in earlier if isinstance(fact.content, Definition)))
    entries = [part for part in definition.body.find("sym") if any(map(_is_number, part.args))]
    if any(entry not in table.expanded(last.content.body).walk() for entry in entries):
        return False
    sizes = free_names(*site.setting.vocabulary.ranges.values())
    return new <= old | sizes | definition.parameters and bool(new) == bool(old)


def solved_for_new_symbol(site: Site, known: Expr, other: Expr) -> Definition | None:
    """A last link such as `= \\eta \\delta \\xi` defines the one symbol that it brings in."""
    table = site.table
    seen = free_names(known, table.expanded(known))
    seen |= free_names(*(law for name in seen if (variable := table.variable(name)) and (law := variable.law)))
    seen |= free_names(*(size for name in seen if (variable := table.variable(name)) for size in variable.shape))
    unseen = [symbol for symbol in free_symbols(other) if symbol.name not in seen and not table.defining(symbol.name)]
    wholes = {unbold(name) for name in seen}  # b_i is no new symbol beside the vector b
    unseen = [symbol for symbol in unseen if not (symbol.args and stem(symbol.name) in wholes)]
    new = [s for s in unseen if not site.setting.is_modelled(s.name) and not site.setting.vocabulary.ranges.get(s.name)]
    is_lone = other.op == "sym" or site.setting.has_subjects
    if (
        len(new) != 1
        or site.store.now.paragraph - site.store.related_in.get(new[0].name, -inf) <= (RECENT if is_lone else ELSEWHERE)
        or any(
            fact.born.sentence != site.store.now.sentence or fact.source == "subject"
            for fact in site.store.about(new[0].name)
        )
    ):
        return None
    value = _isolated(other, new[0], known)
    return None if value is None else as_definition(new[0], value)


def _isolated(tree: Expr, symbol: Expr, value: Expr) -> Expr | None:
    if tree == symbol:
        return value
    inner = next((part for part in tree.args if symbol in part.walk()), None)
    others = [part for part in tree.args if part is not inner]
    if inner is None or tree.op not in ("add", "mul", "neg"):
        return None
    if tree.op == "add":
        return _isolated(inner, symbol, node("add", value, *(node("neg", part) for part in others)))
    undone = node("neg", value) if tree.op == "neg" else node("div", value, joined("mul", others or [ONE]))
    return _isolated(inner, symbol, undone)


def same_derivative(left: Expr, right: Expr) -> Definition | None:
    """g(h)' = [tanh(h)]' says what g is."""
    if left.op == right.op == "diff" and left.args[1] == right.args[1] and left.args[0].op == "call":
        return as_definition(left.args[0], right.args[0])
    return None
