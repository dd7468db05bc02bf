"""Text becomes a flat list of tokens, each in its canonical spelling. What only affects the look is left out."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from percproof.latex import vocabulary
from percproof.latex.syntax import ParseError
from percproof.latex.vocabulary import BARE_NAMES, CONNECTIVES, NAMES, TOKENS


class Token(NamedTuple):
    """Besides the vocabulary's kinds there are num, word, begin, end and unknown, and those that `nesting` makes."""

    kind: str
    text: str
    start: int
    end: int
    inner: tuple["Token", ...] = ()


# One character for one, so that offsets stay true.
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys([0xA0, *range(0x2000, 0x200E), 0x202F, 0x205F, *range(0x2060, 0x2065), 0x3000, 0xFEFF], ord(" ")),
    **dict.fromkeys(map(ord, "−–—‐‑"), ord("-")),
    ord("。"): ord("."),
    ord("、"): ord(","),
}
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(
    rf"""(?P<gap>(?:(?:\\[ ;:]|~)\s*){{2,}}|\\hspace\*?\s*\{{[^{{}}]*\}})
    |(?P<skip>\s+|\\\s|\\$|(?<![0-9])%[^\n]*
        |\(\\\#eq:[\w/-]+\)|\\displaybreak\s*\[[0-4]\]|\\[mh]?(?:kern|skip)\s*-?[0-9.]+\s*[a-z]{{2}})
    |(?P<scientific>(?<![_^])(?:(?:1|[0-9]\.[0-9]+)e-|[0-9](?:\.[0-9]+)?e(?:-0)?)[0-9]{{1,2}}(?![0-9^]))
    |(?P<num>[0-9]{{1,3}}(?:(?:\\[, ]|\{{,\}}|,\\!)[0-9]{{3}}(?![0-9]))+(?:\.[0-9]+)?|[0-9]*\.[0-9]+|[0-9]+)
    |(?P<letters>[A-Za-z]+)
    |(?P<dots>\.\.\.+|\\cdot\s*\\cdot\s*\\cdot(?![a-z]))
    |(?P<row>\\\\\*?(?:\[\s*-?[0-9.]+\s*[a-z]{{2}}\s*\])?)
    |(?P<environment>\\(?P<edge>begin|end)\s*\{{\s*(?P<name>[A-Za-z]+)\*?\s*\}})
    |(?P<size>\\[bB]igg?(?P<side>[lrm]?)(?![A-Za-z])\s*(?P<delimiter>[.<>|]|\\\||\\[vV]ert)?)
    |(?P<switch>\{{\s*\\(?P<font>bf|cal|rm|it|sf)(?![A-Za-z]))
    |(?P<cjk>[{_CJK}]+)
    |(?P<raised>[⁰¹²³⁴-⁻ⁿⁱᵀ]+)|(?P<lowered>[₀-₋ₐ-ₜᵢⱼ]+)
    |(?P<symbol>\\[A-Za-z]+|\\.|<=>|:=|=:|==|<=|>=|=>|->|(?<=\s)!=|.)""",
    re.VERBOSE | re.DOTALL,
)
_ARGUMENT = re.compile(r"\*?\s*(?:\[[^\[\]{}]*\]\s*)?\{")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UPRIGHT = re.compile(r"\*?\s*\{((?:[A-Za-z. ~-]|\\[ ,;:!_])+)\}")
_SWITCHED = re.compile(r"((?:[A-Za-z. ~-]|\\[ ,;:!_])+)\}")
_BOLD_BOX = re.compile(r"\s*\\(?:boldmath|bf(?=\s*[A-Za-z]\s*$))(?![A-Za-z])")
_SPACING = re.compile(r"(?:\\[ ,;:!]|\\q?quad|[~\s])+")
_EMBEDDED = re.compile(r"\$([^$]*)\$|\\\(((?:[^\\]|\\[^()])*)\\\)")
_NO_WORDS = re.compile(r"(?:[0-9 .,;:=<>+*/°-]|\\%)*|[][()]")
_CALLED = re.compile(r"\s*(?:\\left\s*)?\(")
_ENDS_IN_NAME = re.compile(r"(?:arc)?(?:sin|cos|tan)h?$|(?:exp|log|ln)$")
_STYLES = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}
_WITH_COLUMNS = frozenset({"array", "subarray", "alignat", "alignedat"})


def tokenize(tex: str) -> list[Token]:
    lexer = _Lexer(tex.translate(_PLAIN))
    lexer.scan(0, len(tex))
    return lexer.tokens


class _Lexer:
    def __init__(self, tex: str) -> None:
        self.tex = tex
        self.limit = len(tex)  # nearer, for the maths inside a \text
        self.tokens: list[Token] = []

    def add(self, kind: str, text: str, start: int, end: int) -> None:
        self.tokens.append(Token(kind, text, start, end))

    def scan(self, position: int, limit: int) -> None:
        outer, self.limit = self.limit, limit
        while match := _TOKEN.match(self.tex, position, limit):
            position = self._read(match)
        self.limit = outer

    def _read(self, match: re.Match[str]) -> int:
        """Add the tokens that start with this match, and return where they end."""
        text, (start, end) = match.group(), match.span()
        match match.lastgroup:
            case "symbol":
                return self._symbol(text, start, end)
            case "letters":
                self._letters(text, start, end)
            case "num":
                self.add("num", re.sub(r"[^0-9.]", "", text), start, end)
            case "scientific":
                self.add("num", f"{Decimal(text):f}", start, end)
            case "gap" | "dots" | "row" as group:
                self.add(group, {"gap": r"\quad", "dots": "...", "row": r"\\"}[group], start, end)
            case "cjk":
                self.add("text", text, start, end)
            case "environment":
                if match["edge"] == "begin" and match["name"] in _WITH_COLUMNS:
                    end = self._argument(end)[1]
                self.add(match["edge"], match["name"], start, end)
            case "size" if match["delimiter"] not in (None, "."):
                kind, text = TOKENS[{"<": r"\langle", ">": r"\rangle"}.get(match["delimiter"], match["delimiter"])]
                sided = {"l": "lbar", "r": "rbar", "m": "mid"}.get(match["side"], kind)
                self.add(sided if kind == "bar" else kind, text, start, end)
            case "switch":
                font = vocabulary.FONT_SWITCHES[match["font"]]
                if font == r"\mathrm" and (name := _SWITCHED.match(self.tex, end)) and self._name(name, start):
                    return name.end()
                self.add("font", font, start, end)
                self.add("open", "{", start, end)
            case "raised" | "lowered":
                self.add("script", "^" if match.lastgroup == "raised" else "_", start, start)
                self.add("open", "{", start, start)
                for token in tokenize(unicodedata.normalize("NFKC", text)):
                    self.add(token.kind, token.text, start + token.start, start + token.end)
                self.add("close", "}", end, end)
        return end

    def _symbol(self, text: str, start: int, end: int) -> int:
        if text in TOKENS:
            kind, canonical = TOKENS[text]
            if canonical == r"\mathrm" and (name := _UPRIGHT.match(self.tex, end)) and self._name(name, start):
                return name.end()
            if text in (r"\operatorname", r"\abs", r"\norm") and self.tex.startswith("*", end):
                end += 1
            self.add(kind, canonical, start, end)
        elif text in vocabulary.TEXT_COMMANDS:
            first, end = self._argument(end)
            self._text(text, start, first, end)
        elif text in vocabulary.INVISIBLE_WITH_ARGUMENT:
            for _ in range(2 if text == r"\rule" else 1):
                end = self._argument(end)[1]
        elif text in (r"\iint", r"\iiint"):
            self.tokens += [Token("integral", r"\int", start, end)] * text.count("i")
        elif text not in vocabulary.INVISIBLE:
            letter = _unicode_letter(text) if len(text) == 1 else None
            self.add("letter" if letter else "unknown", letter or text, start, end)
        return end

    def _argument(self, position: int) -> tuple[int, int]:
        """Where the content of the braces at `position` starts, and where they end."""
        opening = _ARGUMENT.match(self.tex, position)
        if not opening:
            raise ParseError("a { should follow this command", position)
        depth = 1
        for brace in _BRACE.finditer(self.tex, opening.end(), self.limit):
            depth += {"{": 1, "}": -1}.get(brace.group(), 0)
            if not depth:
                return opening.end(), brace.end()
        raise ParseError("this { is never closed", opening.end() - 1)

    def _letters(self, text: str, start: int, end: int) -> None:
        name = text if text in BARE_NAMES else ""
        if len(text) > 1 and not name and _CALLED.match(self.tex, end):
            ending = _ENDS_IN_NAME.search(text[-7:])
            name = text if text in NAMES else ending.group() if ending else ""
        for position in range(start, end - len(name)):
            self.add("letter", self.tex[position], position, position + 1)
        if name:
            self.add("word", name, end - len(name), end)

    def _name(self, match: re.Match[str], start: int) -> bool:
        r"""Add upright content as a word or as prose, unless it is letters after all, as `\mathrm{dx}` is."""
        words = _SPACING.sub(" ", match[1]).strip()
        if sum(map(str.isalpha, words)) < 2 or words[0] == "-" or re.fullmatch(r"d ?[a-z]", words):
            return False
        self._words(words, start, match.end())
        return True

    def _text(self, command: str, start: int, first: int, end: int) -> None:
        if switch := _BOLD_BOX.match(self.tex, first, end - 1):
            self.add("font", r"\mathbf", start, switch.end())
            self.add("open", "{", switch.end(), switch.end())
            self.scan(switch.end(), end - 1)
            self.add("close", "}", end - 1, end)
            return
        position = first
        for maths in _EMBEDDED.finditer(self.tex, first, end - 1):
            self._prose(command, position, maths.start(), position, maths.start())
            self.scan(*maths.span(maths.lastindex or 0))
            position = maths.end()
        self._prose(command, position, end - 1, start if position == first else position, end)

    def _prose(self, command: str, first: int, last: int, start: int, end: int) -> None:
        content = _SPACING.sub(" ", self.tex[first:last])
        words = content.strip()
        if _NO_WORDS.fullmatch(words):
            self.scan(first, last)
        elif len(words) == 1 and words.isascii() and (content == words or words == "d"):
            self.add("letter", rf"\mathbf{{{words}}}" if command == r"\textbf" else words, start, end)
        elif re.fullmatch(r"d[a-z]", words):
            self.add("letter", "d", start, end - 2)
            self.add("letter", words[1], end - 2, end)
        else:
            self._words(content, start, end)

    def _words(self, content: str, start: int, end: int) -> None:
        """A lone word is a name. Other text is prose, though its neighbours may yet show that it acts as a name."""
        words = re.sub(r"^arg (?=m(in|ax)$)", "arg", content.strip()).replace(r"\_", "_")
        lone = words == content and re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", words) and words.lower() not in CONNECTIVES
        self.add("word" if lone or words in NAMES else "text", words, start, end)


def _unicode_letter(character: str) -> str | None:
    """A Greek or styled letter, as LaTeX."""
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) != 1 or not plain.isalpha():
        return None
    if not plain.isascii():
        script, *_, name = unicodedata.name(plain, "? ?").replace("LAMDA", "LAMBDA").split()
        plain = "\\" + (name.capitalize() if plain.isupper() else name.lower())
        if script != "GREEK" or plain not in TOKENS:
            return None
    description = unicodedata.name(character).split()
    return next((f"{font}{{{plain}}}" for style, font in _STYLES.items() if style in description), plain)
