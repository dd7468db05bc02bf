"""The commands and characters that we read, each with its kind of token and its one canonical spelling."""

GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
_OTHER_LETTERS = "ell hbar infty imath jmath aleph wp emptyset top dagger partial nabla angle #"

# These are names even when typed without a backslash.
_FUNCTIONS = """sin cos tan cot sec csc arcsin arccos arctan arccot sinh cosh tanh coth sech csch arsinh arcosh artanh
    arcsinh arccosh arctanh exp log ln det dim ker gcd arg max min sup inf lim argmin argmax sgn sign erf erfc
    rank trace diag"""
BARE_NAMES = frozenset(f"{_FUNCTIONS} Var Cov var cov softmax sigmoid sqrt abs".split())
NAMES = BARE_NAMES | {"tr", "Tr", "Pr", "Prob", "Re", "Im", "lg", "deg"}

# With a subscript, these words are big operators.
BIG_WORDS = {
    **{word: word for word in ("min", "max", "sup", "inf", "lim", "argmin", "argmax")},
    **dict.fromkeys(("minimize", "minimise"), "min"),
    **dict.fromkeys(("maximize", "maximise"), "max"),
}

# Text that starts with one of these is prose wherever it stands.
_CONNECTIVES = """if iff for where when whenever with and or but so then thus hence therefore since because as by
    let given such subject s.t. s.t st i.e. e.g. otherwise else elsewhere o.w. using from on at is are provided
    minimize minimise maximize maximise implies"""
CONNECTIVES = frozenset(_CONNECTIVES.split())

# Each entry is "canonical alias alias ...", and entries are parted by two spaces or a line break.
_SPELLINGS = {
    "sign": r"""= ==  := \coloneqq \coloneq \triangleq \defeq ≔ ≜ ≝  =: \eqqcolon  != \neq \ne ≠  < \lt  > \gt
        <= \leq \le \leqslant \leqq ≤ ⩽ ≦  >= \geq \ge \geqslant \geqq ≥ ⩾ ≧
        \approx \simeq \approxeq \thickapprox \doteq ≈ ≃  \sim \thicksim ∼  \equiv ≡  \propto ∝  \cong ≅
        \in ∈  \notin ∉  \subset \subseteq \subsetneq ⊂ ⊆  \supset \supseteq ⊃ ⊇  \ll ≪  \gg ≫  \perp \bot ⊥
        \to \rightarrow \longrightarrow -> → ⟶  \leftarrow \gets \longleftarrow ←  \mapsto \longmapsto ↦
        \uparrow \nearrow ↑  \downarrow \searrow ↓  \succ ≻  \succeq ⪰  \prec ≺  \preceq ⪯
        \lesssim  \gtrsim  \nmid""",
    "logic": r"""\Rightarrow \Longrightarrow \implies \therefore \Downarrow => ⇒ ⟹ ∴
        \Leftarrow \Longleftarrow \impliedby ⇐ ⟸
        \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow <=> ⇔ ⟺ ↔
        \forall ∀  \exists ∃  \pmod""",
    "plus": r"+  -  +- \pm ±  -+ \mp ∓",
    "times": r"""\cdot \cdotp \centerdot \bullet · ⋅ ∙ •  * \ast \star ∗ ⋆  \times ×  / \div \slash ÷ ∕  \odot ⊙
        \circ ∘  \otimes ⊗  \cup ∪  \cap ∩  \setminus \backslash ∖  \bmod  \mod  \land \wedge ∧  \lor \vee ∨""",
    "comma": ",  ;",
    "colon": r": \colon",
    "stop": ".",
    "gap": r"\quad \qquad \enspace \hfill",
    "cell": "&",
    "row": r"\\ \cr \newline",
    "mid": r"| \mid ∣  \| \parallel ∥",
    "bar": r"| \vert  \| \Vert ‖",
    "lbar": r"| \lvert  \| \lVert",
    "rbar": r"| \rvert  \| \rVert",
    "open": r"{  (  [ \lbrack 【  \{ \lbrace  \langle ⟨ 〈  \lfloor ⌊  \lceil ⌈",
    "close": r"}  )  ] \rbrack 】  \} \rbrace  \rangle ⟩ 〉  \rfloor ⌋  \rceil ⌉",
    "script": "_  ^",
    "prime": r"' \prime ′ ’",
    "postfix": r"!  % \%  ° \degree",
    "dots": r"... \dots \ldots \cdots \dotsc \dotsb \dotsm \dotsi \dotso … ⋯  \vdots ⋮  \ddots ⋱",
    "big": r"\sum ∑  \prod ∏  \bigcup ⋃  \bigcap ⋂",
    "integral": r"\int ∫",
    "over": r"\over  \choose",
    "end-mark": r"\square \blacksquare \Box \qed \qedhere \checkmark □ ∎",
    "letter": r"""\infty ∞  \partial ∂  \nabla ∇  \ell ℓ  \hbar ℏ  \top \intercal ⊤  \dagger \dag †  \Delta ∆  \mu µ
        \emptyset \varnothing ∅  \phi ϕ  \epsilon ϵ  \angle ∠  d \dd
        \mathbb{R} \R \Reals  \mathbb{N} \N  \mathbb{Z} \Z  \mathbb{E} \E""",
    "text": r"\because ∵",
    "font": r"""\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \vb  \mathbb \mathds \mathbbm \Bbb  \mathcal
        \mathscr  \mathfrak  \mathrm \mathit \mathsf \mathtt \mathnormal \operatorname""",
    "accent": r"""\hat \widehat  \bar \overline  \tilde \widetilde  \vec \overrightarrow  \dot  \ddot  \check  \breve
        \underline""",
    "command": r"""\frac \dfrac \tfrac \cfrac \nicefrac \sfrac  \binom \dbinom \tbinom  \sqrt  √  \not  \substack
        \overset \stackrel  \underset  \underbrace \overbrace \underbracket \overbracket  \xrightarrow  \abs  \norm
        \dv \odv  \pdv  \boxed \fbox \cancel \bcancel \xcancel \smash \ensuremath \lefteqn \mathclap \mathllap
        \mathrlap \mathord \mathbin \mathrel \mathop""",
    "sizer": r"\left  \right  \middle",
}


def _tokens() -> dict[str, tuple[str, str]]:
    table = {f"\\{name}": ("letter", f"\\{name}") for name in f"{GREEK} {_OTHER_LETTERS}".split()}
    table |= {f"\\{name}": ("word", name) for name in f"{_FUNCTIONS} tr Tr Pr Re Im lg deg limsup liminf".split()}
    table |= {f"\\{name}": ("word", name) for name in ("Var", "Cov", "var", "cov", "Prob")}  # macros by custom
    for kind, entries in _SPELLINGS.items():
        for entry in filter(str.strip, entries.replace("\n", "  ").split("  ")):
            spellings = entry.split()
            table |= dict.fromkeys(spellings, (kind, spellings[0]))
    return table | {"|": ("bar", "|"), r"\|": ("bar", r"\|")}


TOKENS = _tokens()

_INVISIBLE = r"""\, \; \: \! \> \/ ~ $ \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits
    \nonumber \notag \hline \hdashline \strut \mathstrut \thinspace \medspace \thickspace \negthinspace \space \rm \it
    \tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \allowbreak \nobreak \relax
    \displaybreak \pause \qty \xspace \protect"""
INVISIBLE = frozenset(_INVISIBLE.split())
_HIDING = r"""\label \tag \color \textcolor \colorbox \class \phantom \hphantom \vphantom \vspace \mspace \cline \rule
    \require"""
INVISIBLE_WITH_ARGUMENT = frozenset(_HIDING.split())
_TEXT = r"\text \textrm \textit \textbf \textsf \texttt \textnormal \textup \textsc \emph \mbox \hbox \intertext"
TEXT_COMMANDS = frozenset(_TEXT.split())
FONT_SWITCHES = {"bf": r"\mathbf", "cal": r"\mathcal", "rm": r"\mathrm", "it": r"\mathrm", "sf": r"\mathrm"}

BRACKETS = {
    ("(", ")"): "()",
    ("[", "]"): "[]",
    ("[", ")"): "[)",
    ("(", "]"): "(]",
    (r"\{", r"\}"): "{}",
    (r"\langle", r"\rangle"): "<>",
    (r"\lfloor", r"\rfloor"): "floor",
    (r"\lceil", r"\rceil"): "ceil",
    ("|", "|"): "||",
    (r"\|", r"\|"): "norm",
}
MATRICES = {
    **dict.fromkeys(("matrix", "smallmatrix", "array", "subarray"), ""),
    **dict.fromkeys(("pmatrix", "psmallmatrix"), "()"),
    **dict.fromkeys(("bmatrix", "bsmallmatrix"), "[]"),
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "norm",
}
CASES = frozenset({"cases", "dcases", "rcases"})
_LAYOUTS = """align aligned alignat alignedat flalign eqnarray equation gather gathered multline multlined split
    displaymath math subequations"""
LAYOUTS = frozenset(_LAYOUTS.split())
