"""Trees written in Python's syntax, so that the engine is tested without the LaTeX parser."""

import ast

from percproof.expr.tree import FUNCTIONS, LAWS, Expr, fn, node, rel, sym
from percproof.goals import Goal, Variable

_OPERATORS = {ast.Add: "add", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow", ast.MatMult: "dot"}
_RELATIONS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_CONSTANTS = {"pi": "pi", "e": "e", "I": "i", "inf": "inf"}
_ALIASES = {
    "approx": ("rel", "~="),
    "sim": ("rel", "~"),
    "T": ("fn", "transpose"),
    "E": ("expect", ""),
    "P": ("prob", ""),
    "little": ("order", "o"),
    "from_above": ("limit", "+"),
    "diff_denominator": ("diff", "denominator"),
}


def tree(text: str) -> Expr:
    def read(part: ast.AST) -> Expr:
        match part:
            case ast.Constant():
                return node("num", name=ast.get_source_segment(text, part))
            case ast.Name(id=name):
                return node("const", name=_CONSTANTS[name]) if name in _CONSTANTS else sym(name)
            case ast.Subscript(value=ast.Name(id=name), slice=index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                return sym(f"{name}_{{{','.join('#' * len(indices))}}}", *map(read, indices))
            case ast.UnaryOp(op=op, operand=operand):
                return node("not" if isinstance(op, ast.Not) else "neg", read(operand))
            case ast.BinOp(left=left, op=ast.Sub(), right=right):
                return node("add", read(left), node("neg", read(right)))
            case ast.BinOp(left=left, op=op, right=right):
                return node(_OPERATORS[type(op)], read(left), read(right))
            case ast.BoolOp(op=op, values=values):
                return node("and" if isinstance(op, ast.And) else "or", *map(read, values))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [read(side) for side in (left, *rest)]
                links = [rel(sides[i], _RELATIONS[type(op)], sides[i + 1]) for i, op in enumerate(ops)]
                return links[0] if len(links) == 1 else node("and", *links)
            case ast.List(elts=rows):
                cells = [row.elts if isinstance(row, ast.List) else [row] for row in rows]
                return node("matrix", *(node("row", *map(read, row)) for row in cells))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return applied(name, [read(argument) for argument in arguments])
        raise ValueError(ast.dump(part))

    return read(ast.parse(text, mode="eval").body)


def applied(name: str, arguments: list[Expr]) -> Expr:
    if name in _ALIASES:
        return node(_ALIASES[name][0], *arguments, name=_ALIASES[name][1])
    if name in FUNCTIONS:
        return fn(name, *arguments)
    if name.lower() in LAWS:
        return node("law", *arguments, name=name.lower())
    return node("call", sym(name), *arguments) if len(name) == 1 else node(name, *arguments)


def var(names: str, *traits: str, kind="real", shape="", values="", low="", high="", law="", strict=False):
    """Declarations for each of the names. A name that ends in _ or __ has one or two indices."""
    listed = [tuple(map(tree, text.split())) for text in (shape, values)]
    low, high, law = (tree(text) if text else None for text in (low, high, law))
    indexed = (name.replace("__", "_{#,#}") if "__" in name else name.replace("_", "_{#}") for name in names.split())
    return tuple(Variable(name, kind, *listed, low, high, strict, strict, traits, law) for name in indexed)


def positive(names: str, high=""):
    return var(names, low="0", high=high, strict=True)


def integer(names: str, low="1", high=""):
    return var(names, kind="integer", low=low, high=high)


def goal(statement: str, *context) -> Goal:
    """The context is declarations, and assumptions as text."""
    variables = tuple(variable for item in context if not isinstance(item, str) for variable in item)
    return Goal(tree(statement), variables, tuple(tree(item) for item in context if isinstance(item, str)))
