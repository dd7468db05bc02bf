"""One side of a relation, as nested tokens, becomes a tree. Each level of precedence is a method."""

from collections.abc import Sequence
from functools import reduce

from percproof.expr.tree import Expr
from percproof.latex import calculus
from percproof.latex.calculus import Tokens
from percproof.latex.cutting import case_parts, split, trimmed, with_connectives, without_layout
from percproof.latex.syntax import MAX_DEPTH, NONE, TOO_DEEP, ParseError, Token, Unreadable
from percproof.latex.vocabulary import BIG_WORDS, CASES, LAYOUTS, MATRICES

_END = Token("end", "", 0, 0)
_MARKS = frozenset({"*", "+", "-", r"\cdot", r"\perp"})
_POSTFIX = {"!": "factorial", "%": "percent", "°": "degrees"}
_DOTS = {"...": "", r"\vdots": "v", r"\ddots": "d"}
_NO_FACTOR = frozenset({"end", "plus", "times", "evaluate"})


def expression(tokens: Tokens, depth: int = 0) -> Expr:
    """Raises `Unreadable` unless all the tokens make one expression."""
    if len(tokens) == 1 and tokens[0].text in _MARKS:
        return Expr("letter", (), tokens[0].text, (tokens[0].start, tokens[0].end))
    return _Parser(tokens, depth).whole()


def _over(tokens: Tokens, op: str, args: Sequence[Expr], name: str = "") -> Expr:
    return Expr(op, tuple(args), name, (tokens[0].start, tokens[-1].end))


def _complaint(token: Token) -> Unreadable:
    if token.kind == "unknown":
        cause = f"unknown {'command' if token.text[0] == chr(92) else 'character'} {token.text}"
    elif token.kind == "unclear":
        cause = token.text
    elif token.kind == "incomplete":
        cause = f"{token.text} lacks an argument"
    else:
        cause = f"unexpected {token.text or token.kind}"
    return Unreadable(cause, token.start, token.end)


class _Parser:
    def __init__(self, tokens: Tokens, depth: int) -> None:
        self.tokens = list(tokens)
        self.position = 0
        self.depth = depth
        self.differentials: dict[int, int] | None = None

    def peek(self) -> Token:
        return self.tokens[self.position] if self.position < len(self.tokens) else _END

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def made(self, first: int, op: str, *args: Expr, name: str = "") -> Expr:
        """A node for the tokens from `first` up to here."""
        return Expr(op, args, name, (self.tokens[first].start, self.tokens[self.position - 1].end))

    def descend(self) -> None:
        if self.depth > MAX_DEPTH:
            raise ParseError(TOO_DEEP, self.tokens[self.position - 1].start)
        self.depth += 1

    def whole(self) -> Expr:
        self.descend()
        terms = [self.signed(bars=True)]
        while self.peek().kind == "plus":
            terms.append(self.signed(bars=True))
        if self.position < len(self.tokens):
            raise _complaint(self.peek())
        return terms[0] if len(terms) == 1 else self.made(0, "add", *terms)

    def signed(self, bars: bool = False, tight: bool = False) -> Expr:
        """A term with its signs; or, if `tight`, just a row, as after a times sign."""
        first = self.position
        while self.peek().kind == "plus":
            self.position += 1
        signs = range(first, self.position)
        tree = self.row() if tight else self.term(bars)
        for at in reversed(signs):
            sign = self.tokens[at].text
            if sign != "+":
                tree = self.made(at, "neg", tree) if sign == "-" else self.made(at, "pm", tree, name=sign)
        return tree

    def term(self, bars: bool) -> Expr:
        """An operator's body takes no `bars`: in `d/dx f |_0` the derivative is taken first."""
        first = self.position
        tree = self.row()
        while True:
            token = self.peek()
            if token.kind == "times":
                self.position += 1
                name = {"*": r"\cdot", r"\mod": r"\bmod"}.get(token.text, token.text)
                tree = self.made(first, "times", tree, self.signed(tight=True), name=name)
            elif token.kind == "evaluate" and bars:
                self.position += 1
                tree = self.made(first, "bar", tree, *self.limits())
                if self.peek().kind not in _NO_FACTOR:
                    rest = self.row()
                    tree = self.made(first, "row", tree, *(rest.args if rest.op == "row" else (rest,)))
            else:
                return tree

    def row(self) -> Expr:
        first = self.position
        factors = [self.factor()]
        while (token := self.peek()).kind not in _NO_FACTOR:
            if token.kind == "num" and factors[-1].op == "num":
                raise Unreadable("two numbers stand side by side", self.tokens[self.position - 1].start, token.end)
            factors.append(self.factor())
        return factors[0] if len(factors) == 1 else self.made(first, "row", *factors)

    def body(self) -> Expr:
        self.descend()
        tree = self.signed()
        self.depth -= 1
        return tree

    def factor(self) -> Expr:
        first = self.position
        if first == len(self.tokens):
            last = self.tokens[-1]
            raise Unreadable(f"nothing follows {last.text or last.kind}", last.start, last.end)
        tree = self.primary(first, self.take())
        while (token := self.peek()).kind in ("script", "prime", "postfix"):
            if token.kind == "postfix":
                if self.take().text == "!" and tree.op == "factorial":
                    raise Unreadable("a double factorial is not understood", token.start - 1, token.end)
                following = self.peek().kind
                if token.text == "%" and following not in _NO_FACTOR and (following == "num" or tree.op != "num"):
                    raise Unreadable(r"this % may be a remainder; write \bmod or \cdot", token.start, token.end)
                tree = self.made(first, _POSTFIX[token.text], tree)
            else:
                tree = self.scripted(first, tree)
        return tree

    def scripted(self, first: int, base: Expr) -> Expr:
        """A subscript goes under the primes, and a superscript too if it was written before them."""
        marks = self.tokens[self.position : calculus.after_scripts(self.tokens, self.position)]
        self.position += len(marks)
        lower, upper = self.slots([mark for mark in marks if mark.kind == "script"])
        order = [mark.text for mark in marks]
        primes = order.count("'")
        outer = NONE
        if primes and "^" in order[order.index("'") :]:
            upper, outer = NONE, upper
        if lower is not NONE or upper is not NONE:
            if base.op == "script" and NONE in (lower, base.args[1]) and NONE in (upper, base.args[2]):
                base, inner_lower, inner_upper = base.args  # {x_i}^2
                lower, upper = (inner_lower if lower is NONE else lower), (inner_upper if upper is NONE else upper)
            base = self.made(first, "script", base, lower, upper)
        if primes:
            base = self.made(first, "prime", base, name=str(primes))
        return base if outer is NONE else self.made(first, "script", base, NONE, outer)

    def slots(self, scripts: Tokens) -> tuple[Expr, Expr]:
        found: dict[str, Expr] = {}
        for script in scripts:
            if script.text in found:
                raise Unreadable(f"a second {script.text} needs braces", script.start, script.end)
            found[script.text] = self.content(script)
        return found.get("_", NONE), found.get("^", NONE)

    def limits(self) -> tuple[Expr, Expr]:
        first = self.position
        while self.peek().kind == "script":
            self.position += 1
        return self.slots(self.tokens[first : self.position])

    def primary(self, first: int, token: Token) -> Expr:
        match token.kind:
            case "letter":
                return self.operator(first, token) or self.made(first, "letter", name=token.text)
            case "num":
                return self.made(first, "num", name="0" + token.text if token.text[0] == "." else token.text)
            case "word" if token.text not in BIG_WORDS or self.peek().text != "_":
                return self.made(first, "word", name=token.text)
            case "word" | "big":
                limits = self.limits()
                return self.made(first, "big", self.body(), *limits, name=BIG_WORDS.get(token.text, token.text[1:]))
            case "text":
                return self.made(first, "word", name=token.text)
            case "dots":
                return self.made(first, "dots", name=_DOTS[token.text])
            case "times" if token.text == "*" and first == 0:
                return self.made(first, "letter", name="*")
            case "integral":
                return self.integral(first)
            case "frac" if parts := calculus.derivative_parts(*(part.inner for part in token.inner)):
                return self.derivative(first, *parts)
            case "frac" | "binom" | "accent":
                return self.made(first, token.kind, *map(self.content, token.inner), name=token.text)
            case "root":
                radicand, *degree = map(self.content, token.inner)
                return self.made(first, "root", radicand, degree[0] if degree else NONE)
            case "evaluated":
                return self.made(first, "bar", self.content(token), *self.limits())
            case "bracket" | "brace" | "substack" | "environment":
                return _Enclosure(token, self.depth).tree()
        raise _complaint(token)

    def content(self, token: Token) -> Expr:
        return _Enclosure(token, self.depth).content()

    def operator(self, first: int, letter: Token) -> Expr | None:
        """The derivative that starts with this letter, if one does."""
        if calculus.is_d(letter) and (slashed := calculus.slashed_derivative(self.tokens, first)):
            slash, end = slashed
            if parts := calculus.derivative_parts(self.tokens[first:slash], self.tokens[slash + 1 : end]):
                self.position = end
                return self.derivative(first, *parts)
        if letter.text not in (r"\partial", r"\nabla"):
            return None
        end = calculus.after_scripts(self.tokens, self.position)
        marks = [token.text for token in self.tokens[self.position : end]]
        if end == len(self.tokens) or self.tokens[end].kind in _NO_FACTOR:
            return None
        powers = [[part.text for part in mark.inner] for mark in self.tokens[self.position : end] if mark.text == "^"]
        if "'" in marks or powers not in ([], [["2"]]) or ("_" not in marks and letter.text == r"\partial"):
            return None
        lower = self.limits()[0]
        variables = lower.args if lower.op == "row" else (lower,) * 2 if powers else () if lower is NONE else (lower,)
        return self.made(first, "derivative", self.body(), *variables, name="prefix")

    def derivative(self, first: int, operand: Tokens, variables: list[Tokens]) -> Expr:
        parsed = {id(tokens): tokens for tokens in variables}  # a repeated variable is read once
        trees = {key: expression(tokens, self.depth) for key, tokens in parsed.items()}
        by = [trees[id(tokens)] for tokens in variables]
        if any(tree.has("derivative") for tree in trees.values()):
            raise Unreadable("a derivative is taken by another", variables[0][0].start, variables[-1][-1].end)
        if operand:
            return self.made(first, "derivative", _unbraced(expression(operand, self.depth)), *by)
        return self.made(first, "derivative", NONE if self.peek() is _END else self.body(), *by, name="prefix")

    def integral(self, first: int) -> Expr:
        if self.differentials is None:
            self.differentials = calculus.pair_differentials(self.tokens)
        limits = self.limits()
        at = self.differentials.get(first)
        if at is None and (stretch := calculus.formula_differential(self.tokens, self.position)):
            inside, formula = self.tokens[self.position : stretch[0]], self.tokens[stretch[0] + 1 : stretch[1]]
            self.position = stretch[1]
            body = expression(inside, self.depth) if inside else NONE
            return self.made(first, "integral", body, *limits, expression(formula, self.depth))
        if at is None:
            return self.made(first, "integral", self.body(), *limits, NONE)
        if self.tokens[at].kind == "frac":
            variable = self.lift_differential(at)
            return self.made(first, "integral", self.body(), *limits, variable)
        inside = self.tokens[self.position : at]
        self.position = calculus.after_scripts(self.tokens, at + 2)
        variable = expression(self.tokens[at + 1 : self.position], self.depth)
        if inside and self.peek().text == "()":
            raise Unreadable("an integral against a measure", self.tokens[at].start, self.peek().end)
        if inside:
            body = expression(inside[:-1] if inside[1:] and inside[-1].text == r"\cdot" else inside, self.depth)
        elif self.peek().kind in _NO_FACTOR:
            body = Expr("num", (), "1", (self.tokens[at].start, self.tokens[at].start))
        else:
            body = self.body()
        return self.made(first, "integral", body, *limits, variable)

    def lift_differential(self, at: int) -> Expr:
        """Take the differential out of the numerator of the fraction at `at`, and return its variable."""
        above, below = self.tokens[at].inner
        cut = calculus.final_differential(above.inner) or 0
        rest = above.inner[:cut] or (Token("num", "1", above.inner[0].start, above.inner[0].start),)
        self.tokens[at] = self.tokens[at]._replace(inner=(above._replace(inner=rest), below))
        return expression(above.inner[cut + 1 :], self.depth)


def _unbraced(tree: Expr) -> Expr:
    return tree.args[0] if tree.op == "group" and not tree.name and len(tree.args) == 1 else tree


class _Enclosure:
    """What brackets, an argument or an environment hold: items, relations, rows and cells."""

    def __init__(self, token: Token, depth: int) -> None:
        self.token = token
        self.depth = depth

    def node(self, op: str, args: Sequence[Expr], name: str = "") -> Expr:
        return _over([self.token], op, args, name)

    def tree(self) -> Expr:
        token = self.token
        if token.kind == "environment" and token.text not in LAYOUTS:
            return self.grid()
        if token.kind == "substack":
            return self.node("list", [item for row in self.rows() for item in self.items(row)])
        items = self.items(token.inner)
        if token.kind == "bracket":
            if len(items) == 1 and items[0].op == "matrix" and not items[0].name:
                return self.node("matrix", items[0].args, token.text)
            return self.node("group", items, token.text)
        if len(items) == 1 and items[0].op not in ("row", "times", "add", "neg", "pm", "chain"):
            return items[0]
        return self.node("group", items)

    def content(self) -> Expr:
        is_stacked = self.token.kind == "script" and len(self.rows()) > 1  # as if it had a \substack
        items = [item for row in (self.rows() if is_stacked else [self.token.inner]) for item in self.items(row)]
        if not items:
            raise Unreadable("an argument is empty", self.token.start, self.token.end)
        return _unbraced(items[0]) if len(items) == 1 else _over(self.token.inner, "list", items)

    def items(self, tokens: Tokens) -> list[Expr]:
        if len(tokens) == 1:
            return [expression(tokens, self.depth)]
        tokens = without_layout(tokens)
        if any(token.kind == "sign" for token in tokens):
            tokens = with_connectives(tokens)
        parts, bars = split(tokens, "mid", *(["colon"] if self.token.text == "{}" else []))
        if not bars:
            return [self.chain(part) for part in split(tokens, "comma")[0]] if tokens else []
        signs = " ".join("|" if bar.kind == "colon" else bar.text for bar in bars)
        return [_over(tokens, "chain", [self.listed(part) for part in parts], signs)]

    def listed(self, tokens: Tokens) -> Expr:
        items = [self.chain(part) for part in split(tokens, "comma")[0]]
        return items[0] if len(items) == 1 else _over(tokens, "list", items)

    def chain(self, tokens: Tokens) -> Expr:
        alternatives, ors = split(tokens, "or")
        if ors:
            return reduce(lambda a, b: _over(tokens, "times", [a, b], r"\lor"), map(self.chain, alternatives))
        sides, signs = split(tokens, "sign", "logic", "colon")
        if len(tokens) == 1 or (tokens and not signs):
            return expression(tokens, self.depth)
        if not all(sides):
            raise Unreadable("an item is missing here", self.token.start, self.token.end)
        names = " ".join(sign.text for sign in signs)
        return _over(tokens, "chain", [expression(side, self.depth) for side in sides], names)

    def rows(self) -> list[Tokens]:
        return [row for row in split(self.token.inner, "row")[0] if trimmed(row)]

    def grid(self) -> Expr:
        name = self.token.text
        if name in CASES:
            return self.node("cases", [self.case(trimmed(row)) for row in self.rows()])
        if name not in MATRICES:
            raise Unreadable(f"unknown environment {name}", self.token.start, self.token.end)
        partings = ("cell",) if len(self.rows()) > 1 else ("cell", "mid")  # as between the columns of [u | v]
        rows = [_over(row, "list", list(map(self.cell, split(row, *partings)[0]))) for row in self.rows()]
        return self.node("matrix", rows, MATRICES[name])

    def cell(self, tokens: Tokens) -> Expr:
        tokens = trimmed(tokens)
        return self.listed(without_layout(tokens)) if tokens else NONE

    def case(self, row: Tokens) -> Expr:
        value, alternatives = case_parts(row)
        condition, *others = map(self.cell, alternatives or [()])
        for other in others:
            condition = _over([alternatives[0][0], row[-1]], "times", [condition, other], r"\lor")
        return _over(row, "list", [self.cell(value), condition])
