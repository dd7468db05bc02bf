"""The engines' trees as LaTeX, with only the brackets that they need."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from percproof.expr.tree import Expr

_BAR_MARK = re.compile(r"\^\{\\mid (\d+)\}")


class Level(IntEnum):
    """How tightly a piece of text holds together, loosest first."""

    IMPLICATION = 0
    DISJUNCTION = 1
    CONJUNCTION = 2
    RELATION = 3
    SUM = 4
    TERM = 5  # with a times sign, or ending in an operator such as \sum, which would take in a further factor
    PRODUCT = 6
    FACTOR = 7
    BASE = 8  # it can take a superscript


class Printed(NamedTuple):
    text: str
    level: Level

    def within(self, level: Level) -> str:
        """The text, in brackets unless it holds at least that tightly."""
        return self.text if self.level >= level else enclosed(self.text)


SIGNS = {"!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "~=": r"\approx", "~": r"\sim"}
_CONSTANTS = {"pi": r"\pi", "inf": r"\infty"}
_CONNECTIVES = {
    "and": (r" \text{ and } ", Level.CONJUNCTION),
    "or": (r" \text{ or } ", Level.DISJUNCTION),
    "implies": (r" \Rightarrow ", Level.IMPLICATION),
    "iff": (r" \Leftrightarrow ", Level.IMPLICATION),
}
_COMMANDS = "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log det gcd max min arg zeta"
_NAMES = {
    **{name: f"\\{name}" for name in _COMMANDS.split()},
    "gamma": r"\Gamma",
    "digamma": r"\psi",
    "beta": "B",
    "indicator": r"\mathbb{1}",
    "trace": r"\operatorname{tr}",
    "re": r"\operatorname{Re}",
    "im": r"\operatorname{Im}",
}
_FENCES = {
    "abs": ("|", "|"),
    "norm": (r"\|", r"\|"),
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
    "inner": (r"\langle ", r" \rangle"),
}
_TEMPLATES = {
    "sqrt": r"\sqrt{{{0}}}",
    "root": r"\sqrt[{1}]{{{0}}}",
    "binom": r"\binom{{{0}}}{{{1}}}",
    "conj": r"\overline{{{0}}}",
    "kronecker": r"\delta_{{{0},{1}}}",
}
_INFIX = {"dot": r"\cdot", "cross": r"\times", "hadamard": r"\odot", "mod": r"\bmod"}
_RANGED = {"sum": r"\sum", "prod": r"\prod", "maximum": r"\max", "minimum": r"\min"}
_MOMENTS = {"variance": r"\operatorname{Var}", "covariance": r"\operatorname{Cov}"}
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin)(?![a-z])")
_TRIGONOMETRIC = re.compile(r"\\(?:(?:text|mathrm|operatorname)\{ ?)?(?:sin|cos|tan|cot|sec|csc)h?+ ?+\}?+(?![a-z^])")
_HOLE = re.compile(r"(?<!\\)#")
_SUBSCRIPT = re.compile(r"_\{(?:[^{}]|\{[^{}]*\})*\}")
_STARTS_NUMBER = re.compile(r"[0-9]|\\frac\{[0-9]+\}\{[0-9]+\}")


def to_latex(tree: Expr) -> str:
    return _plainly(tree).text


@lru_cache(maxsize=4096)
def _plainly(tree: Expr) -> Printed:
    return Printer().spelt_out(tree)


def enclosed(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text) or (left.endswith("|") and "|" in text):
        return rf"\left{left}{text}\right{right.lstrip()}"
    return f"{left}{text}{right}"


class Printer:
    """`spellings` is text to use for some subtrees, such as an author's own."""

    def __init__(self, spellings: Mapping[Expr, Printed] | None = None) -> None:
        self.spellings = spellings or {}

    def text(self, tree: Expr, level: Level = Level.IMPLICATION) -> str:
        return self.show(tree).within(level)

    def listed(self, trees: Iterable[Expr], separator: str = ", ") -> str:
        return separator.join(map(self.text, trees))

    def show(self, tree: Expr) -> Printed:
        return (self.spellings.get(tree) or self.spelt_out(tree)) if self.spellings else _plainly(tree)

    def spelt_out(self, tree: Expr) -> Printed:
        args = tree.args
        match tree.op:
            case "num":
                above, slash, below = tree.name.partition("/")
                return Printed(rf"\frac{{{above}}}{{{below}}}", Level.FACTOR) if slash else Printed(above, Level.BASE)
            case "const":
                return Printed(_CONSTANTS.get(tree.name, tree.name), Level.BASE)
            case "sym":
                return self._symbol(tree)
            case "add":
                first, *rest = (self.text(term, Level.SUM) for term in args)
                terms = (f"- {term[1:].lstrip()}" if term.startswith("-") else f"+ {term}" for term in rest)
                return Printed(" ".join([first, *terms]), Level.SUM)
            case "neg":
                return Printed("-" + self.text(args[0], Level.TERM), Level.SUM)
            case "mul":
                return self._product(args)
            case "div":
                return Printed(rf"\frac{{{self.text(args[0])}}}{{{self.text(args[1])}}}", Level.FACTOR)
            case "pow":
                return self._power(*args)
            case "dot":
                return self._infix("dot", *args)
            case "fn":
                return self._function(tree.name, args)
            case "call":
                return self._call(self.text(args[0]), args[1:])
            case "rel":
                left, right = (self.text(side, Level.SUM) for side in args)
                return Printed(f"{left} {SIGNS.get(tree.name, tree.name)} {right}", Level.RELATION)
            case "and" | "or" | "implies" | "iff":
                word, level = _CONNECTIVES[tree.op]
                return Printed(word.join(self.text(part, Level(level + 1)) for part in args), level)
            case "not":
                return Printed(r"\text{not } " + self.text(args[0], Level.BASE), Level.RELATION)
        return self._calculus(tree) or self._array(tree) or self._probability(tree)

    def _symbol(self, tree: Expr) -> Printed:
        first, *rest = _HOLE.split(tree.name)
        # Indices that stand side by side need a space, and brackets unless they are single.
        crowded = "" in rest[:-1]
        indices = [self.text(index, Level.FACTOR if crowded else Level.IMPLICATION) for index in tree.args]
        indices += [r"\cdot"] * (len(rest) - len(indices))
        text = first + "".join(index + (after or " ") for index, after in zip(indices, rest, strict=False))
        outline = _SUBSCRIPT.sub("", tree.name)
        level = Level.PRODUCT if " " in outline else Level.FACTOR if re.search(r"[\^']", outline) else Level.BASE
        return Printed(text.rstrip(), level)

    def _product(self, factors: tuple[Expr, ...]) -> Printed:
        text, level = "", Level.PRODUCT
        for position, factor in enumerate(factors):
            shown = self.show(factor)
            closes = position == len(factors) - 1 and factor.op != "dot" and factor.name not in _INFIX
            piece = shown.within(Level.TERM if closes else Level.PRODUCT)
            if closes and shown.level == Level.TERM:
                level = Level.TERM
            if position and _STARTS_NUMBER.match(piece):
                piece, level = rf"\cdot {piece}", Level.TERM
            text = f"{text} {piece}".lstrip()
        return Printed(text, level)

    def _power(self, base: Expr, exponent: Expr) -> Printed:
        power = f"^{{{self.text(exponent)}}}"
        shown = self.show(base)
        if exponent.op == "num" and base.op == "fn" and (name := _TRIGONOMETRIC.match(shown.text)):
            return Printed(name.group() + power + shown.text[name.end() :], shown.level)
        return Printed(shown.within(Level.BASE) + power, Level.FACTOR)

    def _infix(self, name: str, left: Expr, right: Expr) -> Printed:
        return Printed(f"{self.text(left, Level.PRODUCT)} {_INFIX[name]} {self.text(right, Level.PRODUCT)}", Level.TERM)

    def _call(self, head: str, arguments: tuple[Expr, ...]) -> Printed:
        """The name of p(y | x) records how many arguments follow the bar."""
        mark = _BAR_MARK.search(head)
        if not mark or not 0 < (count := int(mark[1])) < len(arguments):
            return self._applied(head, arguments)
        inside = rf"{self.listed(arguments[:-count])} \mid {self.listed(arguments[-count:])}"
        return Printed(head.replace(mark[0], "") + enclosed(inside), Level.FACTOR)

    def _applied(self, head: str, arguments: Iterable[Expr]) -> Printed:
        return Printed(head + enclosed(self.listed(arguments)), Level.FACTOR)

    def _function(self, name: str, args: tuple[Expr, ...]) -> Printed:
        if name == "norm" and len(args) == 2:
            return Printed(f"{self._function(name, args[:1]).text}_{{{self.text(args[1])}}}", Level.BASE)
        if name == "log" and len(args) == 2:
            return self._applied(rf"\log_{{{self.text(args[1])}}}", args[:1])
        if name in _FENCES:
            return Printed(enclosed(self.listed(args), *_FENCES[name]), Level.BASE)
        if name in _TEMPLATES:
            return Printed(_TEMPLATES[name].format(*map(self.text, args)), Level.BASE)
        if name in _INFIX:
            return self._infix(name, *args)
        if name in ("transpose", "factorial"):
            return Printed(self.text(args[0], Level.BASE) + (r"^{\top}" if name == "transpose" else "!"), Level.FACTOR)
        return self._applied(_function_name(name), args)

    def _prefixed(self, operator: str, body: Expr) -> Printed:
        return Printed(f"{operator} {self.text(body, Level.TERM)}", Level.TERM)

    def _calculus(self, tree: Expr) -> Printed | None:
        args = tree.args
        if tree.op == "order":
            return self._applied(tree.name or "O", args[:1])
        if tree.op in ("minimise", "maximise"):
            below = f"_{{{self.listed(args[1:])}}}" if args[1:] else ""
            return self._prefixed(f"\\{tree.op[:3]}{below}", args[0])
        if tree.op == "diff":
            below = rf"{{\partial {self.text(args[1], Level.PRODUCT)}}}"
            if args[0].op in ("sym", "call"):
                return Printed(rf"\frac{{\partial {self.text(args[0])}}}{below}", Level.FACTOR)
            return self._prefixed(rf"\frac{{\partial}}{below}", args[0])
        if tree.op == "antiderivative":
            return Printed(rf"\int {self.text(args[0], Level.TERM)} \, d{self.text(args[1])}", Level.TERM)
        if tree.op not in (*_RANGED, "integral", "limit", "subs", "forall"):
            return None
        variable, body, *outer = args
        name, (low, *high) = self.text(variable), map(self.text, outer)
        match tree.op:
            case "integral":
                return Printed(rf"\int_{{{low}}}^{{{high[0]}}} {self.text(body, Level.TERM)} \, d{name}", Level.TERM)
            case "limit":
                point = f"{self.text(outer[0], Level.BASE)}^{{{tree.name}}}" if tree.name else low
                return self._prefixed(rf"\lim_{{{name} \to {point}}}", body)
            case "subs":
                return self._evaluated(variable, body, outer[0])
            case "forall":
                condition = rf"\quad \forall {name} = {low}, \ldots, {high[0]}"
                return Printed(f"{self.text(body)} {condition}", Level.IMPLICATION)
            case "maximum" | "minimum":
                return self._prefixed(rf"{_RANGED[tree.op]}_{{{low} \leq {name} \leq {high[0]}}}", body)
        return self._prefixed(f"{_RANGED[tree.op]}_{{{name}={low}}}^{{{high[0]}}}", body)

    def _evaluated(self, variable: Expr, body: Expr, value: Expr) -> Printed:
        function, primes = body, ""
        while function.op == "diff" and function.args[1] == variable:
            function, primes = function.args[0], primes + "'"
        if primes and function.op == "call" and function.args[1:] == (variable,):
            return self._applied(self.text(function.args[0], Level.BASE) + primes, [value])
        point = f"{self.text(variable)}={self.text(value)}"
        return Printed(rf"\left. {self.text(body)} \right|_{{{point}}}", Level.FACTOR)

    def _array(self, tree: Expr) -> Printed | None:
        args = tree.args
        match tree.op:
            case "matrix" | "row":
                rows = r" \\ ".join(self.listed(row.args, " & ") for row in (args if tree.op == "matrix" else [tree]))
                return Printed(rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", Level.BASE)
            case "identity":
                return Printed(f"I_{{{self.text(args[0])}}}" if args else "I", Level.BASE)
            case "at":
                base = self.text(args[0], Level.BASE)
                base = enclosed(base) if "_" in base and base.endswith("}") else base
                return Printed(f"{base}_{{{self.listed(args[1:], ',')}}}", Level.BASE)
            case "array":
                variable, body, size = map(self.text, args)
                return Printed(f"{enclosed(body)}_{{{variable}=1}}^{{{size}}}", Level.FACTOR)
            case "cases":
                conditions = [rf"\text{{if }} {self.text(condition)}" for condition in args[1::2]]
                pairs = zip(args[::2], [*conditions, r"\text{otherwise}"], strict=False)
                rows = r" \\ ".join(f"{self.text(value)} & {condition}" for value, condition in pairs)
                return Printed(rf"\begin{{cases}} {rows} \end{{cases}}", Level.FACTOR)
        return None

    def _probability(self, tree: Expr) -> Printed:
        if tree.op == "expect":
            return Printed(r"\mathbb{E}" + enclosed(self.listed(tree.args, r" \mid "), "[", "]"), Level.FACTOR)
        if tree.op == "prob":
            return Printed("P" + enclosed(self.listed(tree.args, r" \mid ")), Level.FACTOR)
        law = r"\mathcal{N}" if tree.name == "normal" else rf"\operatorname{{{(tree.name or tree.op).capitalize()}}}"
        return self._applied(_MOMENTS.get(tree.op, law), tree.args)


def _function_name(name: str) -> str:
    return _NAMES.get(name, rf"\operatorname{{{name}}}")


def listed(names: list[str]) -> str:
    """Symbols by their names, for a reader."""
    return ", ".join("$" + name.replace("#", r"\cdot") + "$" for name in names)
