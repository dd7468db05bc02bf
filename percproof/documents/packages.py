"""The commands of packages, as definitions in terms of what the parser reads."""


def _braced(name: str, body: str) -> str:
    """A command with a short name. Without braces after it, it is rather the author's own, and stays unknown."""
    return rf"\NewDocumentCommand\{name}{{s g}}{{\IfValueTF{{#2}}{{{body}}}{{\noexpand\{name}}}}}"


_WORDS = "if then else otherwise unless given using assume since let for all even odd integer and or as in"
# In force everywhere, as a site may load the physics package without a word in the page. An author's own win.
ALWAYS = "".join(
    [
        r"""
        \def\ensuremath#1{{#1}} \def\xspace{} \def\bgroup{\begingroup} \def\egroup{\endgroup}
        \def\mathtip#1#2{{#1}} \def\texttip#1#2{{#1}}
        \NewDocumentCommand\qty{g}{\IfValueT{#1}{\left\{#1\right\}}} \let\quantity\qty
        \NewDocumentCommand\pqty{s m}{\left(#2\right)} \NewDocumentCommand\bqty{s m}{\left[#2\right]}
        \NewDocumentCommand\vqty{s m}{\left|#2\right|} \NewDocumentCommand\Bqty{s m}{\left\{#2\right\}}
        \def\absolutevalue{\abs} \def\flatfrac#1#2{\left.#1\middle/#2\right.}
        \NewDocumentCommand\eval{s g d(| d[|}{\IfValueTF{#2}{\left.#2\right|}{\IfValueTF{#3}{\left.#3\right|}
            {\IfValueTF{#4}{\left.#4\right|}{\noexpand\eval}}}} \let\evaluated\eval
        \NewDocumentCommand\dd{o d()}{d\IfValueT{#1}{^{#1}}\IfValueT{#2}{(#2)}} \let\differential\dd
        \NewDocumentCommand\comm{s m m}{\left[#2,#3\right]} \let\commutator\comm
        \NewDocumentCommand\expval{s m g}{\IfValueTF{#3}{\noexpand\expval}{\left\langle#2\right\rangle}}
        \def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
        \def\vmqty#1{\begin{vmatrix}#1\end{vmatrix}} \let\mdet\vmqty \let\Pmqty\pmqty
        \NewDocumentCommand\mqty{s t( t[ t|}{\IfBooleanTF{#2}{\mqtyround(}{\IfBooleanTF{#3}{\mqtysquare}
            {\IfBooleanTF{#4}{\mqtybars}{\mqtybare}}}} \let\matrixquantity\mqty
        \NewDocumentCommand\mqtyround{r()}{\pmqty{#1}}
        \def\mqtysquare#1]{\bmqty{#1}} \def\mqtybars#1|{\vmqty{#1}} \def\mqtybare#1{\begin{matrix}#1\end{matrix}}
        \def\vdot{\cdot} \def\dotproduct{\cdot} \def\cross{\times} \def\crossproduct{\times} \def\qcomma{,\quad}
        """,
        _braced("order", r"O\left(#2\right)"),
        _braced("ev", r"\expval{#2}"),
        _braced("va", r"\vec{#2}"),
        _braced("vu", r"\hat{\mathbf{#2}}"),
        _braced("qq", r"\quad\text{#2}\quad"),
        *(rf"\def\q{word}{{\quad\text{{{word}}}\quad}}" for word in _WORDS.split()),
    ]
)

# These change what LaTeX's own commands print, or have names that authors often define otherwise.
ON_REQUEST = {
    "physics": r"""
        \def\divisionsymbol{÷} \def\div{\divergence} \def\grad{\nabla} \def\gradient{\nabla}
        \def\cp{\times} \def\qc{,\quad}"""
    + "".join(
        rf"\NewDocumentCommand\{name}{{o d()}}{{\operatorname{{{name}}}"
        r"\IfValueTF{#2}{\IfValueT{#1}{^{#1}}(#2)}{\IfValueT{#1}{[#1]}}}"
        for name in ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "ln", "log")
    )
    + "".join(
        rf"\NewDocumentCommand\{name}{{g}}{{\operatorname{{{name}}}\IfValueT{{#1}}{{\left\{{#1\right\}}}}}}"
        for name in ("exp", "det", "tr", "Tr", "Pr", "Re", "Im", "erf")
    ),
}
