"""Text becomes a flat list of tokens, each in its canonical spelling. What only affects the look is left out."""

import re
import unicodedata
from functools import cached_property

from percproof.latex import numerals, vocabulary
from percproof.latex.syntax import ParseError, Token
from percproof.latex.vocabulary import BARE_NAMES, CONNECTIVES, NAMES, TOKENS

# One character for one, so that offsets stay true.
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys([0xA0, *range(0x2000, 0x200E), 0x202F, 0x205F, *range(0x2060, 0x2065), 0x3000, 0xFEFF], ord(" ")),
    **dict.fromkeys(map(ord, "−–—‐‑"), ord("-")),
    **{ord(styled): ord(plain) for styled, plain in zip("ⅆⅇⅈⅉ⁄", "deij/", strict=True)},
    ord("。"): ord("."),
    ord("、"): ord(","),
}
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LENGTH = r"[-+]?(?:[0-9.,]+\s*(?:p[tcx]|e[mx]|[cm]m|mu|in|[bs]p|rem)|[0-9.]*\s*\\(?:jot|[a-z]+(?:skip|amount|sep)))"
_THIN = r"\s*(?:-|[0-4](?:\.[0-9]*)?\s*p[tx]|0?\.[0-3][0-9]*\s*em|(?:0?\.[0-9]+|1)\s*mm|0?\.(?:0[0-9]*|1)\s*cm)"
_OVERLAYS = "alert|only|onslide|uncover|visible|structure"
_TOKEN = re.compile(
    rf"""(?P<gap>(?:(?:\\[ ;:]|~)\s*){{2,}}|\\hspace\*?\s*\{{(?!{_THIN})[^{{}}]*\}})
    |(?P<skip>\s+|\\hspace\*?\s*\{{[^{{}}]*\}}|\\\s|\\$|(?<![0-9])(?<![0-9][ ])%[^\n]*
        |\(\\\#eq:[\w/-]+\)|\\displaybreak\s*\[[0-4]\]|\\[mh]?(?:kern|skip)\s*{_LENGTH}
        |\\[a-z]*penalty\s*=?\s*-?[0-9]+
        |\\(?:{_OVERLAYS})(?![A-Za-z])(?:<[-+0-9,.| ]*>)?)
    |(?P<num>{numerals.NUMBER})
    |(?P<subjection>s\.(?:\\[ ,]|\s)*t(?![A-Za-z_^(])\.?|subject(?:\\[ ,;:]|[\s~])+to(?![A-Za-z]))
    |(?P<letters>[A-Za-z]+)
    |(?P<dots>\.\.\.+|\\cdot\s*\\cdot\s*\\cdot(?![a-z]))
    |(?P<row>\\\\\*?(?:\s*\[\s*{_LENGTH}\s*\])?)
    |(?P<environment>\\(?P<edge>begin|end)\s*\{{\s*(?P<name>[A-Za-z]+)(?P<star>\*?)\s*\}})
    |(?P<size>\\[bB]igg?(?P<side>[lrm]?)(?![A-Za-z])\s*(?P<delimiter>[.<>|]|\\\||\\[vV]ert)?)
    |(?P<switch>\{{\s*\\(?P<font>bf|cal|rm|it|sf)(?![A-Za-z]))
    |(?P<cjk>[{_CJK}]+)
    |(?P<raised>[⁰¹²³⁴-ⁿⁱᵀᵃᵇᶜᵈᵉʲᵏᵐᵖʳˢᵗˣʸᶻ]+)|(?P<lowered>[₀-₎ₐ-ₜᵢⱼ]+)
    |(?P<vulgar>[¼-¾⅐-⅞])
    |(?P<symbol>\\[A-Za-z]+|\\.|<=>|:=|=:|==|<=|>=|=>|->|(?<=\s)!=|.)""",
    re.VERBOSE | re.DOTALL,
)
_OPTIONS = re.compile(r"\*?(?:<[-+0-9,.| ]*>)?(?:\s*\[(?:[^\[\]{}]|\{[^{}]*\})*\])*")
_ARGUMENT = re.compile(rf"{_OPTIONS.pattern}\s*(\\[A-Za-z]+|\\.|[^}}])")
_CELL = re.compile(r"(?:(?!\\\\|\\end\b).)*", re.DOTALL)
_POWER_IN_OPTION = re.compile(r"\[\s*(-?[0-9]+)\s*\](?=\s*(?:\\left\s*)?[({A-Za-z])")
_CURRENCY = re.compile("|".join(rf"{re.escape(sign)}(?![a-z])" for sign in vocabulary.CURRENCIES))
_NUMBER_WITH_WORD = re.compile(r"[0-9](?:\\[ ,;:]|[\s~])*\\(?:text[a-z]*|mathrm|mbox)\s*\{[^{}]*?(?<![\\a-z])[a-z]")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UPRIGHT = re.compile(r"\*?\s*\{((?:[A-Za-z. ~-]|\\[ ,;:!_])+)\}")
_SWITCHED = re.compile(r"((?:[A-Za-z. ~-]|\\[ ,;:!_])+)\}")
_BOLD_BOX = re.compile(r"\s*\\(?:boldmath|bf(?=\s*[A-Za-z]\s*$))(?![A-Za-z])")
_SPACING = re.compile(r"(?:\\[ ,;:!]|\\q?quad|[~\s])+")
_EMBEDDED = re.compile(r"\$([^$]*)\$|\\\(((?:[^\\]|\\[^()])*)\\\)")
_NO_WORDS = re.compile(r"(?:[0-9 .,;:=<>+*/°-]|\\[%$]|[€£¥])*|[][()]")
_CALLED = re.compile(r"\s*(?:\\left\s*)?\(")
_ENDS_IN_NAME = re.compile(r"(?:arc)?(?:sin|cos|tan)h?$|(?:exp|log|ln)$")
_STANDARD = r"(?:arc)?(?:sin|cos|tan)h?|exp|log|ln"
_RUN_TOGETHER = re.compile(rf"[A-Za-z]?(?:(?:{_STANDARD})[A-Za-z])+")  # as in nlogn and sinxcosx
_NAME_OR_LETTER = re.compile(rf"({_STANDARD})|.")
_WORDS = frozenset({"cost", "sinc", "sine", "using", "logs"})
_WORD = re.compile(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}")
_STYLES = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}


def tokenize(tex: str) -> list[Token]:
    lexer = _Lexer(tex.translate(_PLAIN))
    lexer.scan(0, len(tex))
    return numerals.with_decimal_commas(lexer.tokens) if "," in lexer.tex else lexer.tokens


class _Lexer:
    def __init__(self, tex: str) -> None:
        self.tex = tex
        self.limit = len(tex)  # nearer, for the maths inside a \text
        self.has_colour = "color" in tex
        self.tokens: list[Token] = []
        self.text_cells: list[bool] = []  # for each open environment, whether a cell after & is text

    @cached_property
    def writes_code(self) -> bool | None:
        return numerals.writes_code(self.tex)

    @cached_property
    def has_one_unit(self) -> bool:
        """Whether amounts are all in one currency, so that its sign can be left out."""
        return len(set(_CURRENCY.findall(self.tex))) <= 1 and not _NUMBER_WITH_WORD.search(self.tex)

    def add(self, kind: str, text: str, start: int, end: int) -> None:
        self.tokens.append(Token(kind, text, start, end))

    def scan(self, position: int, limit: int) -> None:
        outer, self.limit = self.limit, limit
        while match := _TOKEN.match(self.tex, position, limit):
            number = self.has_colour and not self._is_argument() and numerals.partly_coloured(self.tex, position, limit)
            self.tokens += [number] if number else []
            position = number.end if number else self._read(match)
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
                return self._number(match)
            case "vulgar":
                self.add("command", r"\frac", start, end)
                for part in unicodedata.normalize("NFKC", text).split("⁄"):
                    self._braced([Token("num", part, start, end)], start, end)
            case "gap" | "dots" | "row" as group:
                self.add(group, {"gap": r"\quad", "dots": "...", "row": r"\\"}[group], start, end)
            case "subjection":
                self.add("text", "s.t.", start, end)
            case "cjk":
                self.add("text", text, start, end)
            case "environment":
                return self._environment(match)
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
                plain = tokenize(unicodedata.normalize("NFKC", text))
                self._braced([one._replace(start=start + one.start, end=start + one.end) for one in plain], start, end)
        return end

    def _braced(self, tokens: list[Token], start: int, end: int) -> None:
        self.tokens += [Token("open", "{", start, start), *tokens, Token("close", "}", end, end)]

    def _is_argument(self) -> bool:
        """Whether a command or script takes the next character alone, as in x^2e-1."""
        return bool(self.tokens) and self.tokens[-1].kind in ("script", "command")

    def _number(self, match: re.Match[str]) -> int:
        value, (start, end) = numerals.digits(match), match.span()
        exponent = None if self._is_argument() else numerals.EXPONENT.match(self.tex, end, self.limit)
        if exponent and (scaled := numerals.in_code(value, exponent[0], self.writes_code)):
            value, end = scaled, exponent.end()
        self.add("decimal" if match["comma"] else "num", value, start, end)
        return end

    def _environment(self, match: re.Match[str]) -> int:
        name, end = match["name"], match.end()
        if match["edge"] == "end":
            del self.text_cells[-1:]
        else:
            self.text_cells.append(bool(match["star"]) and name in vocabulary.CASES)
            if name in vocabulary.WITH_ARGUMENT:
                end = self._argument(end)[1]
            elif option := re.compile(vocabulary.option_of(name + match["star"])).match(self.tex, end, self.limit):
                end = option.end()
        self.add(match["edge"], name, match.start(), end)
        return end

    def _symbol(self, text: str, start: int, end: int) -> int:
        if text in TOKENS:
            kind, canonical = TOKENS[text]
            if canonical == r"\mathrm" and (name := _UPRIGHT.match(self.tex, end)) and self._name(name, start):
                return name.end()
            if text in vocabulary.STARRED and self.tex.startswith("*", end):
                end += 1
            if text in vocabulary.WITH_OPTIONS and (options := _OPTIONS.match(self.tex, end, self.limit)):
                end = options.end()
            self.add(kind, canonical, start, end)
            if kind == "word" and (power := _POWER_IN_OPTION.match(self.tex, end, self.limit)):
                return self._power_in_option(canonical, power)
            if kind == "cell" and self.text_cells[-1:] == [True] and (cell := _CELL.match(self.tex, end, self.limit)):
                self._text(r"\text", end, end, cell.end(), cell.end())
                return cell.end()
        elif text in vocabulary.CURRENCIES and self.has_one_unit:
            pass
        elif text in vocabulary.REPEATED:
            single, count = vocabulary.REPEATED[text]
            self.tokens += [Token(*TOKENS[single], start, end)] * count
        elif text in vocabulary.TEXT_COMMANDS:
            first, end = self._argument(end)
            self._text(text, start, first, end - self.tex.startswith("{", first - 1), end)
        elif text in vocabulary.UNPRINTED_ARGUMENTS:
            for _ in range(vocabulary.UNPRINTED_ARGUMENTS[text]):
                end = self._argument(end)[1]
        elif text not in vocabulary.INVISIBLE:
            letter = _unicode_letter(text) if len(text) == 1 else None
            self.add("letter" if letter else "unknown", letter or text, start, end)
        return end

    def _power_in_option(self, name: str, power: re.Match[str]) -> int:
        r"""The physics package prints `\sin[2](x)` as a square. After `\log`, others mean a base."""
        start, end = power.span()
        if name == "log":
            self.add("unknown", rf"\log{power[0]}", start, end)
        else:
            self.add("script", "^", start, start)
            self.add("open", "{", start, start)
            self.scan(*power.span(1))
            self.add("close", "}", end, end)
        return end

    def _argument(self, position: int) -> tuple[int, int]:
        """Where the content of the argument at `position` starts, after any options, and where the argument ends."""
        opening = _ARGUMENT.match(self.tex, position, self.limit)
        if not opening:
            raise ParseError("a { should follow this command", position)
        if opening[1] != "{":
            return opening.span(1)
        depth = 1
        for brace in _BRACE.finditer(self.tex, opening.end(), self.limit):
            depth += {"{": 1, "}": -1}.get(brace.group(), 0)
            if not depth:
                return opening.end(), brace.end()
        raise ParseError("this { is never closed", opening.end() - 1)

    def _letters(self, text: str, start: int, end: int) -> None:
        name = text if text in BARE_NAMES else ""
        if len(text) > 2 and not name and text not in _WORDS and _RUN_TOGETHER.fullmatch(text):
            for part in _NAME_OR_LETTER.finditer(text):
                self.add("word" if part[1] else "letter", part[0], start + part.start(), start + part.end())
            return
        if len(text) > 1 and not name and _CALLED.match(self.tex, end):
            ending = _ENDS_IN_NAME.search(text[-7:])
            name = text if text in NAMES else ending.group() if ending else text if _is_a_word(text) else ""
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

    def _text(self, command: str, start: int, first: int, last: int, end: int) -> None:
        if switch := _BOLD_BOX.match(self.tex, first, last):
            self.add("font", r"\mathbf", start, switch.end())
            self.add("open", "{", switch.end(), switch.end())
            self.scan(switch.end(), last)
            self.add("close", "}", last, end)
            return
        position = first
        for maths in _EMBEDDED.finditer(self.tex, first, last):
            self._prose(command, position, maths.start(), position, maths.start())
            self.scan(*maths.span(maths.lastindex or 0))
            position = maths.end()
        self._prose(command, position, last, start if position == first else position, end)

    def _prose(self, command: str, first: int, last: int, start: int, end: int) -> None:
        content = _SPACING.sub(" ", self.tex[first:last])
        words = content.strip()
        before = self.tokens[-1] if self.tokens else None
        if before and before.kind == "word" and before.end == start and before.text + content in BARE_NAMES:
            self.tokens[-1] = before._replace(text=before.text + content, end=end)  # \tan\text{h}, from an editor
        elif _NO_WORDS.fullmatch(words):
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


def _is_a_word(letters: str) -> bool:
    """As in Loss(a, y). The letters of a product, as in abcd(x + 1), are mostly in the order of the alphabet."""
    return bool(_WORD.fullmatch(letters)) and list(letters.lower()) != sorted(set(letters.lower()))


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
