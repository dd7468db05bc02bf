"""Derivatives, gradients and Hessians: what they act on, what they are taken by, and where."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.binding import exchange, free_names, fresh
from percproof.expr.definitions import is_variance
from percproof.expr.tree import BINDERS, TWO, Expr, fn, joined, node, sym
from percproof.facts.store import PASSING
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    factors,
    is_bold,
    is_group,
    is_letter,
    letters,
    plain,
    spell,
)
from percproof.notation import functions
from percproof.notation.base import BaseReader

_POSITION = sym(r"\mathbf{x}")  # what a field is a function of, where its author leaves that out


def read_derivative(reader: BaseReader, syntax: Expr) -> Expr:
    operand, *written = syntax.args
    if _is_nabla(reader, syntax) and (gradient := _before_the_rest(reader, syntax)):
        return gradient
    after: list[Expr] = []
    is_long = operand.op == "times" or (operand.op == "row" and core(operand.args[0]).op == "group")
    if syntax.name == "prefix" and is_long and reader.prefers("a derivative acts on the next factor alone"):
        if operand.op == "times" and operand.name != r"\cdot":
            raise NotUnderstoodError("this derivative's reach is not clear", syntax)
        operand, after = operand.args[0], [reader.read(part) for part in operand.args[1:]]
    return joined("mul", [_of(reader, reader.read(operand), written, syntax), *after])


def read_named(reader: BaseReader, row: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]] | None:
    """H_f(x), Hf(x) and J_f(x) are the Hessian and the Jacobian of a function that has a formula."""
    first, *rest = row
    letter = plain(core(first).name)
    if letter not in ("H", "J", "Hess", "Jac") or first.op == "prime" or not rest:
        return None
    is_below = first.op == "script" and first.args[2].op == "none"
    function, rest = (first.args[1], rest) if is_below else (rest[0], rest[1:])
    if not (is_letter(function) and reader.table.is_function(function.name) and rest and is_group(rest[0], "()")):
        return None
    if (first.op == "script" and not is_below) or reader.table.knows(spell(first)):
        return None
    call = reader.read(node("row", function, rest[0]))
    # A function of one number has no Hessian to speak of, so there H is more likely an operator of another kind.
    is_array = call.op == "call" and (
        call.args[2:] or is_bold(call.args[1].name) or reader.table.rank(call.args[1].name)
    )
    if not is_array:
        return None
    value = _at_its_point(reader, call, call.args[1:], 2 if letter[0] == "H" else 1, "", is_row=letter[0] == "J")
    return value.with_span(reader.span(first, rest[0])), rest[1:]


def read_differential(reader: BaseReader, letter: Expr) -> Expr | None:
    """du is u' dx, if u has just been given as a formula in x, and the chain has dx."""
    facts = reader.table.defining(letter.name) if is_letter(letter) and not reader.table.knows("d") else []
    if not facts or reader.table.store.distance(facts[-1]) > PASSING:
        return None
    quantity = reader.read(letter)
    written = {after.name for before, after in reader.habits.neighbours if is_letter(before, "d") and is_letter(after)}
    variables = written & reader.table.expanded(quantity).free
    if len(variables) != 1 or len(written) != 2:
        return None
    return node("mul", node("diff", quantity, sym(min(variables))), sym(f"d {min(variables)}"))


def _is_nabla(reader: BaseReader, syntax: Expr) -> bool:
    return reader.formula.tex.startswith((r"\nabla", "∇"), syntax.span[0] if syntax.span else 0)


def _before_the_rest(reader: BaseReader, syntax: Expr) -> Expr | None:
    """In ∇f(x)^T d and ∇f · d, the gradient is of f alone."""
    operand, *written = syntax.args
    is_bare = all(variable.op == "none" for variable in written)
    if operand.op == "times":
        left, right = operand.args
        return reader.read(operand.with_args(syntax.with_args(left, *written), right)) if is_bare else None
    row = factors(operand)
    if not is_letter(core(row[0])):
        return None
    end = 2 if row[1:] and is_group(core(row[1]), "()") else 1
    last = row[end - 1]
    is_transposed = last.op == "script" and last.args[1].op == "none" and is_letter(last.args[2], r"\top", "T")
    has_marks = is_transposed or (end == 2 and last.op == "script")
    if not (has_marks or row[end:]) or not (is_bare or (is_transposed and end == 2)):
        return None
    function = reader.read(joined("row", [*row[: end - 1], last.args[0] if has_marks else last]))
    if end == 2 and function.op != "call":
        return None
    if not is_bare and reader.prefers("a gradient is of the whole product"):
        return None
    gradient = _of(reader, function, written, syntax)
    gradient = functions.with_scripts(reader, gradient, last) if has_marks else gradient
    return joined("mul", [gradient, *([reader.read(joined("row", row[end:]))] if row[end:] else [])])


def _of(reader: BaseReader, tree: Expr, written: Sequence[Expr], syntax: Expr, *, is_row: bool = False) -> Expr:
    if all(variable.op == "none" for variable in written):
        return _gradient(reader, tree, max(len(written), 1), syntax)
    variables = [reader.read(variable) for variable in written]
    variables = [
        v.args[0] if v.op == "call" and core(w).op == "letter" else v for v, w in zip(variables, written, strict=True)
    ]
    if any(x.name == "transpose" for x in variables):  # ∂/∂x^T lays its derivatives out along a row
        for variable, by in zip(written, variables, strict=True):
            tree = _of(reader, tree, [_untransposed(variable, by)], syntax, is_row=by.name == "transpose")
        return tree
    if len(variables) == 1 and (by_a_part := _by_a_part(reader, tree, variables[0])):
        return by_a_part
    if any(x.op not in ("sym", "array", "at") and not is_variance(x) for x in variables):
        raise NotUnderstoodError("it is not clear what this derivative is taken by", syntax)
    if tree.op == "sym" and tree not in variables:
        known = reader.dependent.setdefault(tree.name, [])
        known += [x for x in dict.fromkeys(x.args[0] if is_variance(x) else x for x in variables) if x not in known]
    subscripted = {(part.args[0].name, part.args[1]) for part in reader.habits.find("script")}
    if any((name, by) in subscripted for name in tree.free for by in written if is_letter(by, *"xyzt")):
        reader.doubt("a subscript may mark a partial derivative")
    if any(_may_be_wirtingers(reader, tree, by) for by in written):
        reader.doubt("a derivative by a complex variable may hold its conjugate fixed")
    if is_row:
        return fn("transpose", _by(reader, tree, variables, "denominator"))
    layout = _layout(reader, variables, syntax)
    if _is_nabla(reader, syntax) and (place := _place_of(variables[0], tree)):
        point, tree = tree.args[place], tree.replaced((place,), variables[0].with_span(None))
        return node("subs", variables[0].with_span(None), _by(reader, tree, variables, layout), point)
    return _by(reader, tree, variables, layout)


def _may_be_wirtingers(reader: BaseReader, tree: Expr, by: Expr) -> bool:
    """By z or its conjugate, where the formula has the conjugate, a modulus or the parts x and y."""
    if plain(by.name) not in ("z", "w", r"\zeta") or not is_letter(by):
        return False
    written, conjugate = frozenset().union(*map(letters, reader.sides)), rf"\bar{{{plain(by.name)}}}"
    if not (reader.vocabulary.complex_numbers or conjugate in reader.vocabulary.mentioned):
        return False
    has_parts = any(part.name in ("abs", "re", "im", "conj") for part in reader.table.expanded(tree).find("fn"))
    return conjugate in written or (reader.vocabulary.complex_numbers and (has_parts or bool(written & {"x", "y"})))


def _by_a_part(reader: BaseReader, tree: Expr, part: Expr) -> Expr | None:
    """By f(x) or by wx + b, where the formula has that part: it varies freely, and then has its value again."""
    if part.op not in ("call", "add", "mul", "fn", "pow") or is_variance(part):
        return None
    variable = fresh("t", reader.taken(tree, part))
    body = exchange(tree, {part: variable})
    if (
        body == tree
        or tree.has(*BINDERS)
        or not reader.table.expanded(body).free.isdisjoint(part.args[0].free if part.op == "call" else part.free)
    ):
        return None
    return node("subs", variable, node("diff", body, variable), part)


def _untransposed(written: Expr, variable: Expr) -> Expr:
    while is_group(written, "") and len(written.args) == 1:
        written = written.args[0]
    if variable.name == "transpose" and written.op != "script":
        raise NotUnderstoodError("it is not clear what this derivative is taken by", written)
    return written.with_args(*written.args[:2], node("none")) if variable.name == "transpose" else written


def _place_of(variable: Expr, call: Expr) -> int:
    """In ∇_θ J(θ_t), the argument that is a value of the variable, or 0."""
    if call.op != "call" or variable.op != "sym" or variable.args or variable.name in call.free:
        return 0
    places = [
        at for at, one in enumerate(call.args) if at and one.op == "sym" and plain(one.name) == plain(variable.name)
    ]
    return places[0] if len(places) == 1 else 0


def _by(reader: BaseReader, tree: Expr, variables: Sequence[Expr], layout: str) -> Expr:
    for variable in variables:
        if is_variance(variable):
            tree = node("div", node("diff", tree, variable.args[0]), node("mul", TWO, variable.args[0].with_span(None)))
            continue
        tree = node("diff", tree, variable, name=layout)
        if not variable.args and any(
            d.head == variable and d.ingredients for d in reader.table.definitions(variable.name)
        ):
            # As in the chain rule: it is a variable for the derivative, and then has its value again.
            tree = node("subs", variable.with_span(None), tree, variable.with_span(None))
    return tree


def _layout(reader: BaseReader, variables: Sequence[Expr], syntax: Expr) -> str:
    by_vector = any(reader.table.rank(variable.name) == 1 or "\\mathbf" in variable.name for variable in variables)
    return "denominator" if by_vector and _is_denominator_layout(reader, syntax) else ""


def _is_denominator_layout(reader: BaseReader, syntax: Expr) -> bool:
    """A stated layout wins. Otherwise a gradient of a vector is, and a quotient of partials is not."""
    stated = [name for name in ("numerator", "denominator") if f"{name} layout" in reader.vocabulary.topics]
    if len(stated) == 1:
        return stated == ["denominator"]
    is_likely = _is_nabla(reader, syntax)
    return is_likely != reader.prefers(f"a Jacobian is in {'numerator' if is_likely else 'denominator'} layout")


def _gradient(reader: BaseReader, tree: Expr, order: int, syntax: Expr) -> Expr:
    """∇f and ∇²f, by all the arguments of f."""
    points = tree.args[1:] if tree.op == "call" else (_variable_of_field(reader, tree, syntax),)
    value = _at_its_point(reader, tree, points, order, _layout(reader, points, syntax))
    return fn("trace", value) if order == 2 and _is_laplacian(reader, points) else value


def _at_its_point(
    reader: BaseReader, tree: Expr, points: Sequence[Expr], order: int, layout: str, *, is_row: bool = False
) -> Expr:
    variables: list[Expr] = []
    for point in points:
        is_variable = point.op in ("sym", "array") and all(point.free.isdisjoint(other.free) for other in variables)
        is_variable &= not (point.op == "sym" and (point.args or reader.table.is_value(point.name)))
        variables.append(point if is_variable else fresh("t", free_names(tree, *variables)))
    body = tree.with_args(tree.args[0], *variables) if tree.op == "call" else tree
    if len(variables) == 1:
        value = _by(reader, body, variables * order, layout)
    else:
        slopes = [node("diff", body, variable) for variable in variables]
        rows = [[slope] if order == 1 else [node("diff", slope, by) for by in variables] for slope in slopes]
        value = node("matrix", *(node("row", *row) for row in ([slopes] if is_row else rows)))
    for variable, point in zip(variables, points, strict=True):
        value = value if variable is point else node("subs", variable, value, point)
    return value


def _is_laplacian(reader: BaseReader, points: Sequence[Expr]) -> bool:
    """∇² is a Hessian beside matrices, and of a function that is given one vector."""
    has_matrices = reader.has_transpose or bool(reader.habits.find("matrix"))
    is_likely = not has_matrices and (len(points) > 1 or points[0] is _POSITION or plain(points[0].name) == "r")
    if not has_matrices and len(points) == 1:
        reader.guesses.append(r"$\nabla^2$ may be a Hessian or a Laplacian")
    return is_likely != reader.prefers(rf"$\nabla^2$ is a {'Hessian' if is_likely else 'Laplacian'}")


def _variable_of_field(reader: BaseReader, tree: Expr, syntax: Expr) -> Expr:
    """For a gradient of no single call: the argument that its functions share, or its one vector."""
    expanded = reader.table.expanded(tree)
    arguments = {call.args[1:] for call in tree.find("call")}
    if [[argument.op for argument in given] for given in arguments] == [["sym"]]:
        return arguments.pop()[0]
    vectors = [name for name in expanded.free if reader.table.rank(name) == 1 or is_bold(name)]
    if len(vectors) == 1 and "#" not in vectors[0] and expanded.op != "sym":
        reader.guesses.append(f"a gradient was taken to be by ${vectors[0]}$")
        return sym(vectors[0])
    if expanded != tree or vectors or tree.has("call") or letters(syntax) & {*"xyzr"}:
        raise NotUnderstoodError("it is not clear what this derivative is taken by", syntax)
    reader.as_functions(tree, _POSITION, always=tree.op == "sym")
    reader.guesses.append("it is not said what this gradient is taken by")
    return _POSITION
