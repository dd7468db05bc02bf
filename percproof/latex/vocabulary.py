"""The commands and characters that we read, each with its kind of token and its one canonical spelling."""

GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
_OTHER_LETTERS = "ell hbar infty imath jmath aleph wp emptyset top dagger partial nabla angle #"

# These are names even when typed without a backslash.
_FUNCTIONS = """sin cos tan cot sec csc arcsin arccos arctan arccot sinh cosh tanh coth sech csch arsinh arcosh artanh
    arcsinh arccosh arctanh exp log ln det dim ker gcd arg max min sup inf lim argmin argmax sgn sign erf erfc
    rank trace diag"""
BARE_NAMES = frozenset(f"{_FUNCTIONS} Var Cov var cov softmax sigmoid sqrt abs Prob MSE RSS SSE".split())
NAMES = BARE_NAMES | {"tr", "Tr", "Pr", "Re", "Im", "lg", "deg", "KL", "ReLU"}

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
        \lesssim \lessapprox  \gtrsim \gtrapprox  \nmid  \ni""",
    "logic": r"""\Rightarrow \Longrightarrow \implies \therefore \Downarrow => ⇒ ⟹ ∴
        \Leftarrow \Longleftarrow \impliedby ⇐ ⟸
        \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow <=> ⇔ ⟺ ↔
        \forall ∀  \exists ∃  \pmod""",
    "plus": r"+  -  +- \pm ±  -+ \mp ∓",
    "times": r"""\cdot \cdotp \centerdot \bullet · ⋅ ∙ •  * \ast \star ∗ ⋆  \times ×  / \div \slash ÷ ∕  \odot ⊙
        \circ ∘  \otimes ⊗  \oplus ⊕  \cup ∪  \cap ∩  \setminus \backslash ∖  \bmod  \mod
        \land \wedge ∧  \lor \vee ∨""",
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
        \emptyset \varnothing ∅  \phi ϕ  \epsilon ϵ  \angle ∠  \neg \lnot ¬  d \dd
        \mathbb{R} \R \Reals  \mathbb{N} \N  \mathbb{Z} \Z  \mathbb{E} \E""",
    "text": r"\because ∵",
    "font": r"""\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \vb  \mathbb \mathds \mathbbm \Bbb  \mathcal
        \mathscr  \mathfrak  \mathrm \mathit \mathsf \mathtt \mathnormal \operatorname""",
    "accent": r"""\hat \widehat  \bar \overline \widebar  \tilde \widetilde  \vec \overrightarrow  \dot  \ddot
        \check  \breve  \underline""",
    "command": r"""\frac \dfrac \tfrac \cfrac \nicefrac \sfrac  \binom \dbinom \tbinom  \sqrt  √  ∛  ∜  \not  \substack
        \overset \stackrel  \underset  \underbrace \overbrace \underbracket \overbracket  \xrightarrow  \abs  \norm
        \floor  \ceil
        \dv \odv \derivative  \pdv \partialderivative  \cancel \bcancel \xcancel  \cancelto
        \boxed \Aboxed \fbox \framebox \bbox \smash \ensuremath \lefteqn \mathclap \mathllap \mathrlap \clap \llap \rlap
        \mathord \mathbin \mathrel \mathop \mathinner \mathopen \mathclose \mathpunct \mathmbox \mathmakebox \cramped
        \tcboxmath \tcbhighmath \shoveleft \shoveright \vcenter \hl \num""",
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
    \displaybreak \pause \xspace \protect \begingroup \endgroup \boldmath \unboldmath \normalcolor \negmedspace
    \negthickspace \displaylimits \IEEEnonumber \IEEEyesnumber \@ \toprule \midrule \bottomrule \popQED"""
INVISIBLE = frozenset(_INVISIBLE.split())
_HIDING = r"""\label \tag \color \textcolor \mathcolor \colorbox \cellcolor \rowcolor \class \style \cssId \htmlClass
    \htmlId \htmlStyle \href \enclose \raisebox \scalebox \phantom \hphantom \vphantom \vspace \mspace \cline \noalign
    \leftroot \uproot \require \pushQED"""
# How many of a command's first arguments print nothing. Any that follows is an ordinary group.
UNPRINTED_ARGUMENTS = {
    **dict.fromkeys(_HIDING.split(), 1),
    **dict.fromkeys([r"\rule", r"\fcolorbox", r"\resizebox"], 2),
    r"\definecolor": 3,
}
STARRED = frozenset([r"\operatorname", r"\abs", r"\norm", r"\dv", r"\odv", r"\pdv", r"\vb"])
WITH_OPTIONS = frozenset(
    [
        r"\cfrac",
        r"\smash",
        r"\bbox",
        r"\tcboxmath",
        r"\tcbhighmath",
        r"\framebox",
        r"\mathmakebox",
        r"\underbracket",
        r"\overbracket",
        r"\cramped",
        r"\num",
    ]
)
REPEATED = {
    **dict.fromkeys([r"\iint", "∬"], (r"\int", 2)),
    **dict.fromkeys([r"\iiint", "∭"], (r"\int", 3)),
    "″": ("'", 2),
    "‴": ("'", 3),
}
CURRENCIES = frozenset(
    [
        r"\$",
        r"\textdollar",
        r"\pounds",
        r"\textsterling",
        r"\euro",
        r"\texteuro",
        r"\yen",
        r"\textyen",
        r"€",
        r"£",
        r"¥",
        r"￥",
        r"₹",
        r"₩",
        r"₽",
    ]
)
_TEXT = r"\text \textrm \textit \textbf \textsf \texttt \textnormal \textup \textsc \emph \mbox \hbox \intertext"
_TEXT += r" \shortintertext \makebox \textsl \textmd"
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
    **dict.fromkeys(("Bmatrix", "Bsmallmatrix"), "{}"),
    **dict.fromkeys(("vmatrix", "vsmallmatrix"), "||"),
    **dict.fromkeys(("Vmatrix", "Vsmallmatrix"), "norm"),
}
CASES = frozenset({"cases", "dcases", "rcases", "drcases"})
_LAYOUTS = """align aligned alignat alignedat flalign eqnarray equation gather gathered multline multlined split
    displaymath math subequations xalignat xxalignat lgathered rgathered IEEEeqnarray dmath empheq"""
LAYOUTS = frozenset(_LAYOUTS.split())
WITH_ARGUMENT = frozenset(
    {"array", "subarray", "alignat", "alignedat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq"}
)


def option_of(environment: str) -> str:
    """A pattern for the options that an environment takes. Any other bracket there is mathematics."""
    if environment == "multlined":
        return r"(?:\s*\[(?:[tbc]|[0-9.]*\s*(?:\\[a-z]+(?:width|length)|pt|em|cm|mm|in))\]){0,2}"
    if environment.startswith("dmath"):
        return r"\[[^\[\]]*\]"
    if environment.endswith(("aligned", "gathered")):
        return r"\[\s*[tbc]?\s*\]|\s*\[[tbc]\](?!\s*&?\s*=)"
    if environment.endswith("matrix*"):
        return r"\s*\[\s*[lcr]\s*\]"
    return r"\[(?:r|[lcr|]{2,})\]" if environment.endswith("matrix") else ""
