"""Defaults that the text gives reason to doubt. No confirmation may rest on one.

Unless more is said, a symbol is a real number that commutes and stays constant, and a function is smooth. Where the
text hints at more, either the step must also hold without the default, or it is left open.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.printing import listed
from percproof.expr.tree import EXPECTATIONS, TWO, ZERO, Expr, fn, literal, num
from percproof.goals import Doubt, Variable
from percproof.latex.spelling import is_capital, stem
from percproof.prose.descriptions import subjectless
from percproof.prose.phrases import features
from percproof.prose.places import Place
from percproof.prose.statements import RemarkKind
from percproof.symbols.inference import Slice
from percproof.symbols.table import SymbolTable

_SCALAR_CAPITALS = frozenset("CKNT")


def doubts(part: Slice, table: SymbolTable, place: Place) -> list[Doubt]:
    step = _Step(part, table, place, subjectless(place))
    rules = (_commuting, _sets, _vectors, _real, _whole, _constant, _smooth, _square, _constants)
    return [doubt for rule in rules for doubt in rule(step)]


class _Step(Struct, frozen=True):
    part: Slice
    table: SymbolTable
    place: Place
    quantified: Sequence[str]  # the sorts of "for any two vectors"

    @property
    def tree(self) -> Expr:
        return self.part.expanded

    def variable(self, name: str) -> Variable:
        return next((one for one in self.part.reading.variables if one.name == name), Variable(name))

    def plain(self) -> list[str]:
        """The symbols that are real numbers only because nothing says otherwise."""
        functions = {call.args[0].name for call in self.tree.find("call")}
        names = (name for name in sorted(self.tree.free - functions) if self.variable(name) == Variable(name))
        return [name for name in names if self.table.symbol(name).sort not in ("number", "function")]

    def remarked(self, *kinds: RemarkKind) -> set[str]:
        return {remark.name for remark in self.part.remarks(*kinds)} & self.tree.free


def _commuting(step: _Step) -> Iterator[Doubt]:
    """Nobody divides by an operator, takes its root, or orders it."""
    tree, plain = step.tree, step.plain()
    numbers = free_names(*(part.args[-1] for part in tree.find("div", "fn")))
    objects = set(plain) if "object" in step.quantified else step.remarked("object") & set(plain)
    unknown = step.remarked("noun") & set(plain) - numbers if tree.name == "=" else set()
    looks = [name for name in plain if (is_capital(name) or name.startswith(r"\hat")) and name not in numbers]
    is_habit = not (objects or unknown)
    # Where derivatives are taken, W_ij is an entry and not a block.
    looks = [name for name in looks if stem(name) not in _SCALAR_CAPITALS and not ("#,#" in name and tree.has("diff"))]
    has_arrays = any(variable.shape for variable in step.part.reading.variables)
    is_spoken_of = "objects" in step.place.around and not has_arrays
    by_habit = [] if tree.name != "=" else [n for n in plain if n not in numbers] if is_spoken_of else looks
    names = sorted(objects | unknown) or by_habit
    powers = [part.args[-1] for part in tree.find("pow", "fn") if part.name == "exp" or part.args[0].name == "e"]
    if any(len(power.free.intersection(names)) > 1 for power in powers if power.op == "add") and tree.free <= set(
        names
    ):
        yield Doubt(f"{listed(names)} may not commute")
    if any(len({one for one in part.find("sym") if one.name in names}) > 1 for part in tree.find("mul", "dot")):
        wider = tuple(Variable(name, shape=(TWO, TWO)) for name in names)
        yield Doubt(f"{listed(names)} may not commute", wider, is_habit=is_habit or not objects)


def _sets(step: _Step) -> Iterator[Doubt]:
    if step.tree.has(*EXPECTATIONS):
        return
    names = set(step.plain()) if "set" in step.quantified else step.remarked("set")
    operands = (operand for part in step.tree.find("add", "neg", "mul") for operand in part.args)
    if found := sorted({operand.name for operand in operands if operand.op == "sym"} & names):
        yield Doubt(f"{listed(found)} may be sets, whose arithmetic is not checked")


def _vectors(step: _Step) -> Iterator[Doubt]:
    has_arrays = any(variable.shape for variable in step.part.reading.variables)
    dotted = free_names(*step.tree.find("dot")) & step.remarked("noun")
    names = step.plain() if "vector" in step.quantified else [name for name in step.plain() if name in dotted]
    if names and not has_arrays:
        yield Doubt(f"{listed(names)} may be vectors", tuple(Variable(name, shape=(num(3),)) for name in names))


def _real(step: _Step) -> Iterator[Doubt]:
    is_spoken_of = "complex" in step.place.around or "complex" in features("weights", step.place.sentence.preamble)
    is_real = step.tree.has("diff", "integral", "limit", "order") or any(
        one.name == "i" for one in step.tree.find("const")
    )
    names = step.plain() if is_spoken_of and not is_real else sorted(step.remarked("some field"))
    if names:
        yield Doubt(f"{listed(names)} may be complex", tuple(replace(step.variable(n), kind="complex") for n in names))
    paired = free_names(*(part for part in step.tree.find("fn") if part.name == "inner"))
    if any(step.variable(name).kind == "complex" for name in (*paired,)) or paired.intersection(names):
        yield Doubt("an inner product of complex vectors conjugates one of them, and it is not said which")


def _whole(step: _Step) -> Iterator[Doubt]:
    """An n that counts nothing in the formula, and that its sentence calls something else."""
    tree = step.tree
    counting = [index for part in tree.find("sym") for index in part.args]
    counting += [limit for part in tree.find("sum", "prod", "array", "identity") for limit in part.args[-2:]]
    counting += [part for part in tree.find("fn", "pow") if part.name in ("binom", "factorial")]
    counting += [part.args[1] for part in tree.find("pow") if (literal(part.args[0]) or 0) < 0]
    named = {one.clause.sides[0].name for one in step.place.sentence.mentions if not one.clause.signs}
    named |= step.remarked("note", "noun")
    for name in sorted(named & tree.free - free_names(*counting)):
        symbol = step.table.symbol(name)
        is_stated = symbol.variable is not None or "count" in symbol.remarks
        if step.variable(name).kind == "integer" and not is_stated:
            yield Doubt(f"${name}$ may not be a whole number", (Variable(name, low=ZERO, open_low=True),), True)


def _constant(step: _Step) -> Iterator[Doubt]:
    varying, is_implicit = step.remarked("varies"), "implicit" in step.place.leading
    for part in step.tree.find("diff", "integral"):
        body, variable = part.args[:2] if part.op == "diff" else part.args[1::-1]
        held = body.free - variable.free - {call.args[0].name for call in body.find("call")}
        held = frozenset(name for name in held if not step.table.is_constant(name))
        if names := sorted(held & varying or (held.intersection(step.plain()) if is_implicit else ())):
            yield Doubt(f"{listed(names)} may vary, and the text does not say how")
            return


def _smooth(step: _Step) -> Iterator[Doubt]:
    tree = step.tree
    limits = [part for part in tree.find("limit") if part.args[1].has("call") and not part.args[1].has("div", "sum")]
    functions = {call.args[0].name for call in tree.find("call")}
    is_rough = "rough" in step.place.around and tree.has("limit", "order", "diff")
    is_unstated = limits and not tree.has("diff") and not functions <= step.remarked("smooth")
    if functions and (is_rough or is_unstated):
        yield Doubt(f"{listed(sorted(functions))} may not be smooth")


def _square(step: _Step) -> Iterator[Doubt]:
    """Whoever writes XᵀX does not expect X itself to be square."""
    tree = step.tree
    pairs = [pair for part in tree.find("mul") for pair in pairwise(part.args)]
    squares = [part.args[0] for part in tree.find("pow", "fn") if part.op == "pow" or part.name == "det"]
    for matrix in dict.fromkeys(part for part in squares if part.op == "sym"):
        stated = step.table.variable(matrix.name)
        is_stated = stated is not None and (stated.traits or (stated.shape and stated.shape[0].op != "implied"))
        is_gram = (fn("transpose", matrix), matrix) in pairs or (matrix, fn("transpose", matrix)) in pairs
        if is_gram and len(step.variable(matrix.name).shape) == 2 and not is_stated and not tree.has(*EXPECTATIONS):
            yield Doubt(f"{listed([matrix.name])} may not be square")


def _constants(step: _Step) -> Iterator[Doubt]:
    """Outside an exponential or an angle, an e or a π that the text has given to something else."""
    for name, letter in (("e", "e"), ("pi", r"\pi")):
        bare = (part for part in step.tree.find("rel", "add", "mul", "div", "pow") if not part.has("fn"))
        uses = [part for part in bare if any(one.op == "const" and one.name == name for one in part.args)]
        if step.table.knows(letter) and any(part.op != "pow" or not part.args[1].free for part in uses):
            yield Doubt(f"the text has given ${letter}$ a meaning of its own")
