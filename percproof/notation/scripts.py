"""A letter with its scripts: which of them are indices, which belong to the name, and which are powers."""

from __future__ import annotations

import re
from collections.abc import Set
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.tree import ONE, Expr, literal, node, sym
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    factors,
    is_bold,
    is_capital,
    is_group,
    is_letter,
    items,
    letters,
    own_name,
    spell,
    unbold,
)
from percproof.notation import primes
from percproof.notation.base import BaseReader

_MARKS = ("*", "+", "-", r"\dagger", r"\perp", r"\#")
UNPROMPTED_J = "$j$ may be the imaginary unit"  # more often it is an index, so this reading confirms nothing
_OF_CLASSES = {"softmax", "cross-entropy"}
_CONSTANTS = {"e": "e", r"\infty": "inf"}


class Scripted(Struct):
    """A letter taken apart. `operations` are the superscripts that act on its value, innermost first."""

    base: str
    lower: list[Expr] = field(default_factory=list)
    upper: list[Expr] = field(default_factory=list)
    label: str = ""
    mark: str = ""
    bracketed: bool = False  # the upper index is written as ^{(i)}
    primes: int = 0
    operations: list[Expr] = field(default_factory=list)

    @property
    def is_bare(self) -> bool:
        return not (self.lower or self.upper or self.label or self.mark or self.primes)

    def symbol(self) -> Expr:
        if self.is_bare and not self.bracketed:
            return sym(self.base)
        below = ",".join(["#"] * len(self.lower) + [self.label] * bool(self.label))
        holes = ",".join(["#"] * len(self.upper))
        above = (f"({holes})" if self.bracketed else holes) + self.mark
        name = self.base + "'" * self.primes + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
        return sym(name, *self.lower, *self.upper)


def take_apart(reader: BaseReader, syntax: Expr, prefix: str = "") -> Scripted:
    if syntax.op in ("letter", "word"):
        return Scripted(prefix + spell(syntax))
    parts = take_apart(reader, syntax.args[0], prefix)
    if syntax.op == "prime":
        if primes.transposes(reader, syntax):
            parts.operations.append(node("letter", name=r"\top"))
        else:
            parts.primes += int(syntax.name)
        return parts
    _, lower, upper = syntax.args
    places = [part for item in items(lower) for part in factors(item)]
    if len(places) > 1 and (dots := [str(at + 1) for at, part in enumerate(places) if is_letter(part, r"\cdot")]):
        reader.guesses.append("a dot or a colon for an index stands for a sum, a mean or a slice")
        parts.label, lower = r"\cdot " + " ".join(dots), node("list", *(one for one in places if one.name != r"\cdot"))
    for item in items(lower):
        indices = _lower_indices(reader, item, parts.base)
        parts.lower += indices
        if not indices:
            parts.label = ",".join(filter(None, [parts.label, spell(item)]))
    if upper.op != "none":
        _place_superscript(reader, parts, upper)
    return parts


def _lower_indices(reader: BaseReader, item: Expr, base: str) -> list[Expr]:
    """Nothing, if the subscript is a label."""
    if is_letter(item) and item.name in reader.bound:
        return [Expr("sym", (), item.name, reader.span(item))]
    if item.op == "prime" and is_letter(item.args[0]) and spell(item) in reader.bound:
        return [Expr("sym", (), spell(item), reader.span(item))]
    if item.op == "num" and item.name.isdigit():
        is_pair = len(item.name) == 2 and (item.name[1] != "0" or reader.vocabulary.counts_from_zero)
        return [node("num", name=digit) for digit in item.name] if is_pair else [reader.read(item)]
    if core(item).name == "y" and reader.vocabulary.topics & _OF_CLASSES and not _has_subscript_x(reader):
        return [reader.read(item)]  # the p_y of the right class
    if item.has("word", "chain", "dots") or not all(map(reader.is_index, letters(item))):
        return []
    is_multiple = item.op == "row" and item.args[0].op == "num" and item.args[0].name != "1"
    is_multiple &= base not in reader.habits.paired
    return [reader.read(part) for part in ((item,) if is_multiple else factors(item))]


def _has_subscript_x(reader: BaseReader) -> bool:
    return any(is_letter(script.args[1], "x") for script in reader.habits.scripts)


def _place_superscript(reader: BaseReader, parts: Scripted, upper: Expr) -> None:
    vocabulary = reader.vocabulary
    is_adjoint = upper.name in vocabulary.adjoints and _may_be_adjoint(reader, parts.base)
    if is_adjoint or (parts.base == "e" and not parts.lower):
        parts.operations.append(upper)
    elif upper.op == "word" or is_letter(upper, *_MARKS) or (upper.op == "num" and upper.name == "0" and parts.lower):
        # The old value of a quantity is the quantity itself.
        parts.mark += "" if upper.name == "old" else spell(upper)
    elif upper.op == "row" and is_group(upper.args[0], "()", "[]") and _is_turned_counter(upper):
        _place_superscript(reader, parts, upper.args[0])
        parts.operations.append(node("letter", name=r"\top"))
    elif is_group(upper, "()", "[]") and _is_counter(upper):
        parts.upper += map(reader.read, upper.args)
        parts.bracketed = True
    elif _ends_in_transpose(upper):
        _place_superscript(reader, parts, upper.args[0])
        parts.operations.append(node("letter", name=r"\top"))
    elif upper.op == "list" and all(map(reader.is_index, letters(upper))) and not upper.has("dots"):
        parts.upper += map(reader.read, upper.args)
    elif is_transpose(reader, upper, parts.base):
        parts.operations.append(upper)
    elif (
        _is_layer(reader, upper)
        or _is_upper_index(reader, parts, upper)
        or _numbers_an_iterate(reader, parts.base, upper)
    ):
        parts.upper.append(reader.read(upper))
    elif is_letter(upper) and parts.lower and upper.name not in vocabulary.standalone | vocabulary.indices:
        parts.mark += upper.name
    elif (
        parts.lower
        and letters(upper)
        and all(map(reader.is_index, letters(upper)))
        and reader.prefers(f"a superscript on ${parts.base}$ is an index")
    ):
        parts.upper.append(reader.read(upper))
    else:
        parts.operations.append(upper)


def _is_upper_index(reader: BaseReader, parts: Scripted, upper: Expr) -> bool:
    vocabulary = reader.vocabulary
    is_raised = parts.base in vocabulary.raised and upper.name not in vocabulary.indices and bool(parts.lower)
    return is_letter(upper) and (is_raised or upper.name in vocabulary.upper_indices | reader.habits.upper_indices)


def _numbers_an_iterate(reader: BaseReader, base: str, upper: Expr) -> bool:
    """A vector has no power k or k + 1. Nor has the x of a document with x^{k+1} = x^k - ..."""
    vocabulary, counter = reader.vocabulary, upper.args[0] if upper.op == "add" else upper
    if upper.op == "add" and is_bold(base) and letters(upper) and letters(upper) <= vocabulary.upper_indices:
        return True
    if not (is_letter(counter) and letters(upper) == {counter.name}):
        return False
    if (base, counter.name) in vocabulary.iterates and not is_bold(base):
        reader.guesses.append(f"a superscript on ${base}$ may be a power")
    is_vector = is_bold(base) and not is_capital(base) and counter.name in ("i", "j", "k", "l", "m", "n", "t", r"\ell")
    is_row = upper.name == "t" and not _counts_iterates(reader, "t")  # a transpose
    return (base, counter.name) in vocabulary.iterates or (is_vector and not is_row)


def _counts_iterates(reader: BaseReader, letter: str) -> bool:
    return any(counter == letter for _, counter in reader.vocabulary.iterates)


def _may_be_adjoint(reader: BaseReader, base: str) -> bool:
    """A starred vector is more often an optimum, unless it stands before an array."""
    pairs = (pair for pair in reader.habits.neighbours if pair[0].op == "script" and pair[0].args[0].name == base)
    is_row = any(one.args[2].name in reader.vocabulary.adjoints and is_letter(core(after)) for one, after in pairs)
    return is_capital(base) or is_row


def _is_turned_counter(upper: Expr) -> bool:
    """As in W^{(l)T}."""
    return len(upper.args) == 2 and _is_counter(upper.args[0]) and is_letter(upper.args[1], "T", r"\top")


def _is_layer(reader: BaseReader, upper: Expr) -> bool:
    """The l + 1 of z^{l+1}, in a passage on networks."""
    is_shaped = upper.op in ("letter", "add") and letters(upper) in ({"l"}, {r"\ell"}) and not upper.has("row", "frac")
    return is_shaped and "layers" in reader.vocabulary.topics and not reader.prefers("a superscript is a power")


def _ends_in_transpose(upper: Expr) -> bool:
    """As in w^{*T} and x^{(i)T}."""
    if upper.op != "row" or len(upper.args) != 2 or not is_letter(upper.args[1], "T", r"\top"):
        return False
    return is_letter(upper.args[0], "*") or (is_group(upper.args[0], "()") and _is_counter(upper.args[0]))


def _is_counter(group: Expr) -> bool:
    """As in x^{(i)} and x^{(t+1)}; 2^{(a+b)/2} and x^{(a-b)} are powers."""
    return all(not item.has("frac", "times", "row", "script") and len(letters(item)) <= 1 for item in group.args)


def is_transpose(reader: BaseReader, upper: Expr, base: str = "") -> bool:
    if is_letter(upper, r"\top"):
        return True
    if is_letter(upper, "T"):
        return base != "e" and (is_bold(base) or "T" not in reader.standalone)
    is_mark = is_letter(upper, "t") and "t" not in reader.standalone and not _counts_iterates(reader, "t")
    return is_mark and reader.table.rank(base) > 0


def read_symbol(reader: BaseReader, syntax: Expr, prefix: str = "") -> Expr:
    """A scripted letter that is not called."""
    if (binomial := _binomial(reader, syntax)) is not None:
        return binomial
    parts = take_apart(reader, syntax, prefix)
    value = _value(reader, parts)
    if parts.operations and syntax.op == "script":
        # The symbol has a place of its own only where its power stands last.
        lower, upper = syntax.args[1:]
        if lower.op == "none":
            value = value.with_span(reader.span(syntax.args[0]) if not prefix else None)
        elif syntax.span and lower.span and upper.span and lower.span < upper.span:
            value = value.with_span(reader.through_script(syntax, lower) if not prefix else None)
    for upper in parts.operations:
        value = raised(reader, value, upper, parts.base)
    return value


def raised(reader: BaseReader, base: Expr, upper: Expr, name: str = "") -> Expr:
    if base.op != "num" and is_transpose(reader, upper, name):
        return node("fn", base, name="transpose")
    is_last_power = "T" in reader.habits.counts and reader.habits.find("dots") and not is_bold(name)
    marks = (r"\top",) if is_last_power else (r"\top", "T")
    if upper.op == "neg" and is_letter(upper.args[0], *marks) and (is_capital(name) or not name):
        return node("fn", node("pow", base, node("neg", ONE)), name="transpose")
    if is_letter(upper) and upper.name in reader.vocabulary.adjoints and base.op != "num":
        reader.guesses.append("a mark on a matrix was taken for its conjugate transpose")
        return node("fn", node("fn", base, name="transpose"), name="conj")
    if is_letter(upper, *_MARKS):
        raise NotUnderstoodError(f"the superscript {upper.name} has no known meaning here", upper)
    return node("pow", base, reader.read(upper))


def _binomial(reader: BaseReader, syntax: Expr) -> Expr | None:
    """C_n^k, which C_1^2 is not unless the document has written one with letters or columns."""
    if syntax.op != "script" or not is_letter(syntax.args[0], "C") or any(a.op == "none" for a in syntax.args):
        return None
    _, lower, upper = syntax.args
    if any(part.has("word", "list", "group") or is_letter(part, r"\top", "T", *_MARKS) for part in (lower, upper)):
        return None
    is_square = upper.op == "num" and upper.name == "2" and not reader.vocabulary.column_binomials
    is_likely = "counting" in reader.vocabulary.topics or bool(reader.habits.find("binom", "factorial"))
    if is_square and is_likely == reader.prefers(f"$C_n^2$ is a {'square' if is_likely else 'binomial coefficient'}"):
        return None
    is_total_on_top = (literal(upper) or 0) > (literal(lower) or inf) and not is_square
    if is_total_on_top and not reader.prefers("the lower number of $C$ is the total"):
        lower, upper = upper, lower
    return node("fn", reader.read(lower), reader.read(upper), name="binom")


def _value(reader: BaseReader, parts: Scripted) -> Expr:
    symbol, table = parts.symbol(), reader.table
    if symbol.name in reader.bound:
        return symbol
    if symbol.name == r"\pi":
        return symbol if _is_pi_a_variable(reader) else node("const", name="pi")
    if (member := _family_member(reader, parts)) is not None:
        return member
    own = table.variable(own_name(symbol)) if symbol.args else None
    if own and (family := table.variable(symbol.name)) and own.shape != family.shape:
        return sym(own.name)
    may_be_derivative = parts.primes and not table.knows(symbol.name)
    if may_be_derivative and (found := primes.primed_letter(reader, replace(parts, primes=0).symbol(), parts.primes)):
        return found
    if table.knows(symbol.name):
        parameters = table.parameters(symbol.name)
        return symbol if parameters is None else node("call", symbol, *parameters)
    if (partial := _partial_derivative(reader, parts)) is not None:
        return partial
    return primes.dotted_letter(reader, symbol.name) or _standard_meaning(reader, parts) or symbol


def _partial_derivative(reader: BaseReader, parts: Scripted) -> Expr | None:
    """u_{xt}, for a function u(x, t) that is defined."""
    if parts.is_bare:
        return None
    parameters = reader.table.parameters(parts.base) or ()
    variables = [*parts.lower, *map(sym, parts.label.split())]
    if len(parameters) < 2 or not variables or not set(variables) <= set(parameters) or parts.upper or parts.mark:
        return None
    tree = node("call", sym(parts.base), *parameters)
    for variable in variables:
        tree = node("diff", tree, variable.with_span(None))
    return tree


def _standard_meaning(reader: BaseReader, parts: Scripted) -> Expr | None:
    letter = unbold(parts.base)
    is_varied = any(is_letter(by, "e") for part in reader.habits.find("derivative") for by in part.args[1:])
    if parts.is_bare and parts.base in _CONSTANTS and not (parts.base == "e" and is_varied):
        return node("const", name=_CONSTANTS[parts.base])
    if parts.is_bare and parts.base in ("i", "j") and _is_imaginary(reader, parts.base):
        return node("const", name="i")
    if parts.base in (r"\mu", r"\sigma") and parts.label in ("X", "Y", "Z") and not (parts.lower or parts.mark):
        reader.random.add(parts.label)
        variable = sym(parts.label)
        return node("expect", variable) if parts.base == r"\mu" else node("fn", node("variance", variable), name="sqrt")
    bar = re.fullmatch(r"\\bar\{(\\?\w+)\}|([zw])\^\{\*\}", parts.symbol().name)
    if bar and _is_conjugated(reader, {conjugated := bar[1] or bar[2]}):
        return node("fn", sym(conjugated), name="conj")
    if letter == "0":
        return node("num", name="0")
    if letter == r"\delta" and len(parts.lower) == 2 and not (parts.upper or parts.label or parts.mark):
        return node("fn", *parts.lower, name="kronecker")
    is_identity = letter in ("I", r"\mathbb{I}") and len(parts.lower) < 2 and not (parts.upper or parts.mark)
    is_identity &= parts.base not in reader.habits.counts
    if is_identity and ("matrices" in reader.vocabulary.topics or is_bold(parts.base) or _has_matrix(reader)):
        size = parts.lower[0] if parts.lower and literal(parts.lower[0]) != 1 else None
        return node("identity", size) if size is not None else node("identity")
    return None


def _has_matrix(reader: BaseReader) -> bool:
    own = node("row", *(sym(name) for side in reader.sides for name in sorted(letters(side))))
    parts = own.free.union(*(known.ingredients for known in reader.table.definitions_for(own)))
    is_declared = any(reader.table.rank(name) == 2 for name in parts)
    return (
        is_declared or reader.has_transpose or any(word.name in ("det", "diag") for word in reader.habits.find("word"))
    )


def under_a_bar(reader: BaseReader, accent: Expr) -> Expr | None:
    is_conjugate = accent.name == "bar" and _is_conjugated(reader, letters(accent) - {"i", "e"})
    return node("fn", reader.read(accent.args[0]), name="conj") if is_conjugate else None


def _is_conjugated(reader: BaseReader, names: Set[str]) -> bool:
    """The bar of a symbol that is not known to be complex confirms nothing, since the symbol is taken as real."""
    is_about = reader.vocabulary.complex_numbers
    usual = {name for name in ("z", "w") if is_about and not reader.table.knows(name)}
    if all(name in usual or _is_complex(reader, name) for name in names) and (names or is_about):
        return True
    if is_about and names <= reader.standalone:
        reader.guesses.append("a bar may be a conjugate")
    has_modulus = any(group.name in ("||", "<>") for group in reader.habits.find("group"))
    return (is_about or has_modulus) and names <= reader.standalone and reader.prefers("a bar is a conjugate")


def _is_complex(reader: BaseReader, name: str) -> bool:
    declared, value = reader.table.variable(name), reader.table.expanded(sym(name))
    return bool(declared and declared.kind == "complex") or any(part.name == "i" for part in value.find("const"))


def _is_imaginary(reader: BaseReader, letter: str) -> bool:
    scripts, habits = reader.habits.scripts, reader.habits
    if any(letter in letters(script.args[1]) and script.name != "lim" for script in scripts):
        return False
    in_exponent = any(is_letter(script.args[0], "e") and letter in letters(script.args[2]) for script in scripts)
    if in_exponent and any(is_letter(part, letter) for pair in habits.neighbours for part in pair):
        return True
    is_about = reader.vocabulary.complex_numbers
    if letter == "i":
        likely = is_about or in_exponent or habits.has_complex_parts
    else:
        has_i = any("i" in letters(side) for side in reader.sides)
        likely = is_about and not has_i and "abstract algebra" not in reader.vocabulary.topics
    is_squared = any(is_letter(script.args[0], letter) for script in scripts)
    if not (
        likely
        or in_exponent
        or is_squared
        or any(side.has("row") and side.has("add", "matrix") for side in reader.sides)
    ):
        return False
    if letter == "j" and not likely:
        return reader.prefers(UNPROMPTED_J)
    return likely != reader.prefers(f"${letter}$ is {'a real number' if likely else 'the imaginary unit'}")


def _is_pi_a_variable(reader: BaseReader) -> bool:
    is_solved_for = is_letter(reader.sides[0], r"\pi") and r"\pi" in reader.table.store.related_in
    is_likely = not reader.habits.has_angle and (
        reader.habits.has_chance or reader.table.knows(r"\pi") or is_solved_for
    )
    return is_likely and not reader.prefers(r"$\pi$ is the constant")


def _family_member(reader: BaseReader, parts: Scripted) -> Expr | None:
    """A subject's symbol with its missing indices filled in, or the vector of it."""
    vocabulary, given = reader.vocabulary, parts.lower + parts.upper
    if parts.label or not (vocabulary.families and (given or is_bold(parts.base))):
        return None
    base = unbold(parts.base)
    if not (family := vocabulary.families.get(base) or vocabulary.families.get(base.removeprefix("\\Delta "))):
        return None
    slots = [*family.lower, *family.upper]
    free = [slot for slot in slots if not (slot == vocabulary.component and is_bold(parts.base))]
    filled: dict[str, Expr] = {}
    for index in sorted(given, key=lambda index: index.name not in vocabulary.ranges):
        if index.name in vocabulary.ranges:
            fitting = [slot for slot in free if vocabulary.ranges.get(slot) == vocabulary.ranges.get(index.name)]
        else:
            fitting = [slot for slot in free if slot == vocabulary.component or vocabulary.component not in slots]
        if not fitting:
            return None
        filled[fitting[0]] = index
        free.remove(fitting[0])
    if [filled[slot] for slot in slots if slot in filled] != given:
        return None  # in another order it is another entry
    lower, upper = ([filled.get(slot, sym(slot)) for slot in side] for side in (family.lower, family.upper))
    entry = Scripted(base, lower, upper, mark=parts.mark, primes=parts.primes).symbol()
    if vocabulary.component not in slots or vocabulary.component in filled:
        return entry
    return node("array", sym(vocabulary.component), entry, vocabulary.ranges[vocabulary.component])
