r"""What the parser returns. It knows no symbol's meaning, so it leaves every ambiguity to `notation/`.

Each node's span is its offsets in the formula's text. Spacing, colour, sizing, labels and tags leave no trace,
`\underbrace{a}_{b}`, `\boxed{a}` and the like are just `a`, and Unicode is read as the LaTeX that it stands for.

    num             "12", "0.50"; "12,000" and "12\,000" are "12000", outside brackets and scripts; "1{,}5" is
                    "1.5", and "1e-3" is "0.001". `numerals.py` gives the other reading of one that has two.
    letter          one canonical spelling: "x", "\alpha", "\infty", "\hat{\beta}", "\vec{w}", "\mathcal{B}",
                    "\mathbb{R}", "\hat{\mathbf{y}}". Every bold is "\mathbf{..}", an overline is "\bar{..}", and an
                    upright letter is the plain one. Scripts move outside an accent or font: `\vec{w^*}` is `\vec{w}^*`.
                    Also the marks "*", "\top", "\dagger", "\perp", "+", "-" (alone in a script), "\#", "\partial",
                    "\nabla" (where they make no derivative) and "\cdot" (as a placeholder).
    word            a name of several letters, without its command: "sin", "Var", "max" (without a subscript), "new".
                    From `\sin`, `\operatorname`, `\mathrm` or a `\text` that acts as a name, or typed bare as `tanh(`.
                    Prose inside brackets is a word too, spaces and all.
    dots            any ellipsis; `name` is "v" for \vdots and "d" for \ddots
    none            an absent part, which has no span
    script(base, lower, upper)      several items in one script are a `list`
    prime(base)     `name` is the count; `w_i'`, `w'_i` and `w_i^{\prime}` are all prime(script(w, i, none))
    accent(base)    over more than one letter; `name` is "bar", "hat", "vec", ...
    row(*factors)   juxtaposition, flat: `2 f(x) \sin y` is row(2, f, group(x), sin, y)
    times(a, b)     left-associative and looser than a row; `name` is "\cdot" (also `*`), "\times", "/" (also \div),
                    "\odot", "\circ", "\otimes", "\cup", "\cap", "\setminus", "\bmod", "\land", "\lor"
    add(*terms)  neg(a)  pm(a)      a - b is add(a, neg(b)), with the sign in neg's span; pm's name is "+-" or "-+"
    frac(a, b)  root(a, degree or none)  binom(n, k)  factorial(a)  percent(a)  degrees(a)
    group(*items)   `name` is "()", "[]", "[)", "(]", "{}" for a set, "<>", "||" for single bars, "norm", "floor",
                    "ceil", or "" for invisible braces that only show how far a function or an operator reaches.
                    Commas and semicolons part items.
    list(*items)
    chain(*sides)   relations inside a group, script or case; `name` is their signs, joined by spaces.
                    A logical arrow is a sign there, and so is ":" outside a set, as in `x_{1:n}`.
                    There "|" (\mid, or a colon in a set) and "\|" are signs too, looser than commas: P(a, b | c) has
                    the one item chain:|(list(a, b), c).
    matrix(*lists)  `name` is its brackets, as for a group; also from `\left( \begin{array} ... \right)`
    cases(*lists)   each is list(value, condition), where the condition of "otherwise" is none. Conditions
                    joined by commas or "and" are a list, and by "or" a times:\lor.
    big(body, lower, upper)         `name` is sum, prod, lim, min, max, sup, inf, argmin, argmax, bigcup or bigcap.
                    The body is the rest of the term, across `\cdot` but not `+`. It is the last factor of its row.
                    `\underset{x}{\text{min}}` is the same as `\min_x`. A \substack is a list.
    integral(body, lower, upper, variable)      the body runs to its differential, which may stand in a numerator;
                    `variable` is none if the author left it out
    derivative(operand, *variables) from d/dx, \partial, \partial_x or \nabla_x, as a fraction or with a slash; a
                    variable is repeated for a higher order. \nabla f has none, and \nabla^2 f two that are none.
                    `name` is "prefix" if the operand
                    follows the operator, and then it is the rest of the term.
    bar(operand, lower, upper)      an evaluation bar; the operand is the term before it. `[F]_a^b` stays a script.
    quantity(value) a number with its unit, from `units.py`
    unread          a side that could not be parsed; `name` is the cause and the span is the place
"""

from typing import NamedTuple

from msgspec import Struct

from percproof.expr.tree import Expr, Span

MAX_LENGTH = 20_000
MAX_DEPTH = 200
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
NONE = Expr("none")


class Token(NamedTuple):
    """Besides the vocabulary's kinds there are num, word, begin, end and unknown, and those that `nesting` makes."""

    kind: str
    text: str
    start: int
    end: int
    inner: tuple["Token", ...] = ()


class ParseError(ValueError):
    """The formula as a whole cannot be read, as when its brackets do not balance."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


class Unreadable(ValueError):
    """One side cannot be read. It never leaves the parser, which returns an `unread` node instead."""

    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(cause)
        self.span = start, end


class Clause(Struct, frozen=True):
    r"""A lone expression, or a chain of relations.

    Commas, semicolons, colons, `\quad`, prose in `\text`, logical arrows and new rows all part clauses, so
    `i = 1, \ldots, n` is three. A row that starts with a relation or an operator goes on with the clause before
    it. A margin note to the left of such a row is dropped, and those to the right come after the whole chain. A
    formula that starts with a relation has none as its first side.

    Signs are = := != < <= > >= \approx \sim \equiv \propto \in \notin \subset \to \leftarrow \mapsto \ll \gg \perp
    \succ \succeq. `\overset{..}{=}` is =, `\triangleq` and `\overset{def}{=}` are :=, and `=:` is itself. Rarer ones
    are \supset \prec \preceq \cong \lesssim \gtrsim \nmid | \|, a sign after \not, and \uparrow and \downarrow, whose
    right side may be none.
    """

    sides: tuple[Expr, ...]
    signs: tuple[str, ...]
    span: Span
    # What joins it to the clause before: "" (the first, or only words), ",", ";" (also \quad and &), ":", "\\", or
    # the stronger \Rightarrow, \Leftarrow, \Leftrightarrow, \forall, \exists, \pmod (whose modulus is this clause).
    lead: str = ""
    words: str = ""  # the prose just before it: "s.t.", "for all", "Margin length". Closing prose has no sides.
    has_decimal_comma: bool = False  # one that cannot be a mark of thousands

    @property
    def is_trailing(self) -> bool:
        """Only a comma or a gap parts it from the clause before."""
        return self.lead in (",", ";")
