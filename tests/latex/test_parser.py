import pytest

from percproof.latex.parser import parse
from percproof.latex.syntax import MAX_DEPTH, MAX_LENGTH, ParseError


def outline(tree):
    if tree.op in ("letter", "num", "none"):
        return tree.name or "_"
    head = f"{tree.op}:{tree.name}" if tree.name else tree.op
    return f"{head}<{' '.join(map(outline, tree.args))}>" if tree.args else head


def side(tex):
    (clause,) = parse(tex)
    (tree,) = clause.sides
    return tree


def clauses(tex):
    """Each clause as its lead, its words, and its sides' own text between the canonical signs."""
    found = []
    for clause in parse(tex):
        sides = [tex[slice(*tree.span)] if tree.span else "_" for tree in clause.sides]
        chain = [part for pair in zip(sides, [*clause.signs, ""], strict=False) for part in pair]
        found.append(" ".join(filter(None, [clause.lead, clause.words and f"[{clause.words}]", *chain])))
    return found


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"a - b \pm c", "add<a neg<b> pm:+-<c>>"),
        (r"-a \cdot -b c / d", r"neg<times:/<times:\cdot<a neg<row<b c>>> d>>"),
        (r"2 f(x) \sin y", "row<2 f group:()<x> word:sin y>"),
        (r"x^23", "row<script<x _ 2> 3>"),
        (r"x^{23}", "script<x _ 23>"),
        (r"w'^{\mu}_i", r"script<prime:1<script<w i _>> _ \mu>"),
        (r"x_{1:n}^{*}", "script<x chain::<1 n> *>"),
        (r"n! + 5\% + 90^\circ", "add<factorial<n> percent<5> degrees<90>>"),
        (r"\sqrt[3]{x} \sqrt2", "row<root<x 3> root<2 _>>"),
        (r"\overline{x^2} \overline{x}^2", r"row<accent:bar<script<x _ 2>> script<\bar{x} _ 2>>"),
        (r"\mathbf{Ax}^T", r"row<\mathbf{A} script<\mathbf{x} _ T>>"),
        (r"2 + \underbrace{a+b}_{c}", "add<2 group<add<a b>>>"),
        (r"(1,000)", "group:()<1000>"),
        (r"(1,200)", "group:()<1 200>"),
        (r"[0, 1)", "group:[)<0 1>"),
        (r"||w||^2||v||", "row<script<group:norm<w> _ 2> group:norm<v>>"),
        (r"||a|-|b||", "group:||<add<group:||<a> neg<group:||<b>>>>"),
        (r"|a||b|", "row<group:||<a> group:||<b>>"),
        (r"|\ln|x||", "group:||<row<word:ln group:||<x>>>"),
        (r"(a, b | |c|)", "group:()<chain:|<list<a b> group:||<c>>>"),
        (r"(P||Q)", r"group:()<chain:\|<P Q>>"),
        (r"\{x : 0 < x \le 1\}", "group:{}<chain:|<x chain:< <=<0 x 1>>>"),
        (r"\sum_i a \cdot b + c", r"add<big:sum<times:\cdot<a b> i _> c>"),
        (r"\sum_{\substack{i \\ j}} a", "big:sum<a list<i j> _>"),
        (r"\max\{0, t\}", "row<word:max group:{}<0 t>>"),
        (r"\lim_{x \to 0^+} y", r"big:lim<y chain:\to<x script<0 _ +>> _>"),
        (r"\int_0^1 x + 1 \, dx - 2", "add<integral<add<x 1> 0 1 x> neg<2>>"),
        (r"\int \int a \, dx \, dy", "integral<integral<a _ _ x> _ _ y>"),
        (r"\int \frac{dx}{x}", "integral<frac<1 x> _ _ x>"),
        (r"\int \frac{du}{dx} dx", "integral<derivative<u x> _ _ x>"),
        (r"\int a + b", "add<integral<a _ _ _> b>"),
        (r"\frac{\partial^2 f}{\partial x^2}", "derivative<f x x>"),
        (r"\frac{\partial f}{\partial s^2}", "derivative<f script<s _ 2>>"),
        (r"\frac{d - b}{d c}", "frac<add<d neg<b>> row<d c>>"),
        (r"\frac{d}{dx} a b \Big|_0", "bar<derivative:prefix<row<a b> x> 0 _>"),
        (r"\left. a + b \right|_0^1", "bar<add<a b> 0 1>"),
        (r"a + b |_0^1", "add<a bar<b 0 1>>"),
        (
            r"\begin{cases} 1 & x=0 \text{ or } y=0 \end{cases}",
            r"cases<list<1 times:\lor<chain:=<x 0> chain:=<y 0>>>>",
        ),
        (r"\nabla_w L", "derivative:prefix<L w>"),
        (r"\begin{vmatrix} a & \\ \vdots & d \\ \end{vmatrix}", "matrix:||<list<a _> list<dots:v d>>"),
        (
            r"\begin{cases} 1, & \text{if $x>0$ and } y<0; \\ 0 & \text{otherwise.} \end{cases}",
            "cases<list<1 list<chain:><x 0> chain:<<y 0>>> list<0 _>>",
        ),
    ],
)
def test_trees(tex, expected):
    assert outline(side(tex)) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        [r"\frac{1}{2}", r"\frac12", r"\dfrac 1 2", r"{1 \over 2}"],
        [r"\binom{n}{k}", r"{n \choose k}"],
        [r"x_2^2", r"x^2_2", r"{x_2}^{2}", "x₂²"],
        [r"w_i'", r"w'_i", r"w_i^{\prime}", r"{ w }_{ i }^{ ' }"],
        [r"\vec{w}^*", r"\vec{w^{*}}", r"\vec w^\ast"],
        [r"\hat{\mathbf{y}}", r"\boldsymbol{\hat{y}}", r"\widehat{\bm y}", r"\hat{\bf y}", r"\hat{𝐲}"],
        [r"\|w\|", "||w||", r"\left\lVert w \right\rVert", r"\norm{w}", r"\big\| w \big\|", "‖w‖"],
        [r"\min_\mu x", r"\underset{\mu}{\text{min }} x", r"\mathop{\mathrm{minimize}}\limits_{\mu} x"],
        [r"\arg\min_x y", r"\operatorname*{arg\,min}_x y", r"\underset{x}{\text{argmin}}\; y"],
        [r"2\operatorname{sech}(x)", r"2 \text{ sech }\left( x \right)", "2sech(x)", r"2{\rm sech}{(x)}"],
        [r"(\alpha - \beta) \cdot 2", "（α\u00a0−\u3000β）·２，", r"\Bigl(\alpha — {\color{red}{\beta}}\Bigr) * 2 \;."],
        [r"\frac{dy}{dx}", r"\frac{\mathrm{d}y}{\text{d}x}", "dy/dx", r"\dv{y}{x}", r"\partial{y} / \partial{x}"],
        [r"\frac{\partial^2 f}{\partial x \partial y}", r"\pdv{f}{x}{y}"],
        ["12000", "12,000", r"12\,000", "12{,}000"],
        ["0.001", ".001", "1e-3"],
        ["a + b", r"a \color{red}{+ b}", r"a + b \label{eq:{1}} \tag{2} % remark", r"a + \\ + b", r"a \quad + b"],
        ["(a + b)", r"\left( a \right. \\ & \left. + b \right)", "{(}a + b{)}"],
        [r"\begin{pmatrix} a & b \end{pmatrix}", r"\left( \begin{array}{c|c} a & b \end{array} \right)"],
        [
            r"\begin{cases} a & x > 0 \end{cases}",
            r"\left\{ \begin{array}{ll} a & 当 x > 0 时 \end{array} \right.",
            r"\begin{cases} a, \quad x > 0 \end{cases}",
            r"\begin{cases} \begin{matrix} a & x > 0 \end{matrix} \end{cases}",
        ],
    ],
)
def test_spellings_of_one_thing(spellings):
    first = side(spellings[0])
    assert not first.has("unread")
    assert [side(tex) for tex in spellings] == [first] * len(spellings)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"a \leq b \neq c \triangleq d \overset{def}{=} e \stackrel{?}{=} f", ["a <= b != c := d := e = f"]),
        (r"i = 1, \ldots, n", ["i = 1", r", \ldots", ", n"]),
        (r"= a", ["_ = a"]),
        (r"n! = m", ["n! = m"]),
        (r"\boxed{a = b + c}", ["a = b + c"]),
        (r"\text{s.t. } \forall i, x \ge 1", [r"\forall [s.t.] i", ", x >= 1"]),
        (r"\text{Margin length } x", ["[Margin length] x"]),
        (r"\text{total cost} = 4 \text{ in all}", [r"\text{total cost} = 4", "[in all]"]),
        (r"a = b \\ \Rightarrow c = d & \square", ["a = b", r"\Rightarrow c = d"]),
        (r"7 \equiv 2 \pmod{5}", [r"7 \equiv 2", r"\pmod 5"]),
        (r"7 \equiv 2 \ (\text{mod } 5)", [r"7 \equiv 2", r"\pmod 5"]),
        (r"a = 1 \quad -1 < x", ["a = 1", "; -1 < x"]),
        (r"a &= b \\ k := j \to &= c", ["a = b = c"]),
        (r"a &= b && x > 0 \\ &= c", ["a = b = c", "; x > 0"]),
        (r"a = b = \\ = c", ["a = b = c"]),
        (r"a &= b \\ & \quad - c \\ &= d", [r"a = b \\ & \quad - c = d"]),
        (r"\begin{align} u &= x & v &= y \\ s &= t \end{align}", ["u = x", "; v = y", r"\\ s = t"]),
        (r"\begin{eqnarray*} a &=& b \\ &<& c \end{eqnarray*}", ["a = b < c"]),
        (r"\begin{cases} x + y = 1 \\ -x + y = 2 \end{cases}", ["x + y = 1", r"\\ -x + y = 2"]),
        (r"\min_x & f \\ \text{subject to} & x > 0", [r"\min_x & f", r"\\ [subject to] x > 0"]),
    ],
)
def test_clauses(tex, expected):
    assert clauses(tex) == expected


def test_a_second_column_never_continues_the_first():
    first, _, last = parse(r"a &= b & c &= d \\ &= e & &= f")
    assert list(map(outline, first.sides)) == ["a", "b", "e"]
    assert last.sides[0].op == "unread"


@pytest.mark.parametrize(
    ("tex", "cause", "place"),
    [
        (r"x + \foo y", r"unknown command \foo", r"\foo"),
        ("x § y", "unknown character §", "§"),
        ("x +", "nothing follows +", "+"),
        ("2 3", "two numbers stand side by side", "2 3"),
        ("x^2^3", "a second ^ needs braces", "^3"),
        ("n!!", "a double factorial is not understood", "!!"),
        ("x . y", "unexpected .", "."),
        (r"{\frac{1}}", r"\frac lacks an argument", r"\frac"),
        (r"\int x \, dF(x)", "an integral against a measure", "dF(x)"),
        (r"\frac{d^n y}{dx^n}", "a derivative's order must be a number up to 12", "^n"),
    ],
)
def test_an_unreadable_side_leaves_the_others(tex, cause, place):
    tex = f"a = {tex} = b = c"
    (clause,) = parse(tex)
    assert [tree.op for tree in clause.sides] == ["letter", "unread", "letter", "letter"]
    assert (clause.sides[1].name, tex[slice(*clause.sides[1].span)]) == (cause, place)


@pytest.mark.parametrize(
    ("tex", "position"),
    [("(3-9)(5-15 = -6", 5), ("a)", 1), ("(a]", 2), ("x^{2", 2), (r"\left( a", 0), (r"\begin{cases} a", 0)],
)
def test_unbalanced_brackets(tex, position):
    with pytest.raises(ParseError) as error:
        parse(tex)
    assert error.value.position == position


@pytest.mark.parametrize(("before", "after"), [("(", ")"), (r"\frac{1}{1+", "}"), ("e^{", "}"), (r"\sum_i ", "")])
def test_the_limit_on_nesting(before, after):
    assert not side(before * MAX_DEPTH + "x" + after * MAX_DEPTH).has("unread")
    for depth in (MAX_DEPTH + 1, 1500):
        with pytest.raises(ParseError, match="nested"):
            parse(before * depth + "x" + after * depth)


@pytest.mark.parametrize("piece", ["x*", "-", r"\hat", "|x+", "x/"])
def test_long_chains_are_refused(piece):
    with pytest.raises(ParseError, match="nested"):
        parse(piece * 3000 + " x" + "|" * 3000 * piece.count("|"))


def test_text_inside_text_is_not_read_again_and_again():
    with pytest.raises(ParseError):
        parse(r"\text{$" * 190 + "x" + "$}" * 190)


def test_the_limit_on_length():
    terms = MAX_LENGTH // 2
    assert len(side("x+" * (terms - 1) + "x").args) == terms
    with pytest.raises(ParseError, match="longer"):
        parse("x+" * terms + "x")
