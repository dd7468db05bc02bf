r"""Flat tokens become nested ones: brackets hold their content, and commands and scripts their arguments.

bracket         `text` is the name of its group
brace           invisible braces, or an argument
environment     `text` is its name
script          `inner` is its content
frac, binom, root, accent, substack       `inner` is a brace for each argument
unclear         `text` says why it cannot be read
evaluated       `\left. ... \right|`; a lone bar before a script is `evaluate`
"""

import re
from itertools import pairwise

from percproof.latex.bars import OPERATORS, ends_operand, last_base, pair_bars
from percproof.latex.numerals import is_thousand
from percproof.latex.syntax import MAX_DEPTH, TOO_DEEP, ParseError, Token
from percproof.latex.vocabulary import BIG_WORDS, BRACKETS, TOKENS

_ACCENTED = re.compile(r"((?:\\(?!math)[a-z]+\{)*)(.*?)")
_DEFINING = re.compile(r"def.*|\\Delta|\\triangle", re.IGNORECASE)
_NEGATED = {"=": "!=", r"\in": r"\notin"}
_ROOTS = {"√": "", "∛": "3", "∜": "4"}
_WRAPPERS = ("brace", "run", "underbrace")
_STARTS = ("letter", "num", "word", "open", "command", "font", "accent", "big", "integral")
_BREAKS = frozenset({"sign", "logic", "row", "text", "stop"})
_SUFFIXES = ("script", "prime", "postfix")
_EDGE = Token("row", "", 0, 0)
_ANGLES = {"<": r"\langle", ">": r"\rangle"}


def nest(tokens: list[Token]) -> tuple[Token, ...]:
    return _Nester(_without_crossing_braces(_resolve_sizers(tokens))).sequence(None)[0]


def is_about_brackets(cause: str) -> bool:
    """Whether the message of a `ParseError` is one of those for a bracket without its partner."""
    return any(words in cause for words in ("is never closed", "closes nothing", "does not match the", " has no \\"))


def _resolve_sizers(tokens: list[Token]) -> list[Token]:
    r"""Make `\left` and `\right` plain brackets. An invisible one goes, since its partner may be in another row."""
    result: list[Token] = []
    lefts: list[int] = []
    stream = iter(tokens)
    for token in stream:
        if token.kind != "sizer":
            result.append(token)
            continue
        mark = next(stream, token)
        text = _ANGLES.get(mark.text, mark.text)
        if token.text == r"\middle":
            result.append(Token("mid" if mark.kind == "bar" else mark.kind, mark.text, token.start, mark.end))
        elif token.text == r"\left":
            lefts.append(len(result))
            result.append(Token("open", text, token.start, mark.end))
        elif not lefts:
            raise ParseError(r"this \right has no \left", token.start)
        else:
            left = lefts.pop()
            pair = result[left].text, text
            holds_rows = len(result) > left + 1 and result[left + 1].kind == "begin"
            if pair == (".", "|") or (holds_rows and pair in ((r"\{", "."), (".", r"\}"))):
                result[left] = result[left]._replace(text="".join(pair))
                text = "".join(pair)
            # In \left|a\left|+\right|b\right|, which looks like |a| + |b|, the inner bars face the wrong way.
            is_turned = mark.kind == "bar" and lefts and len(result) == left + 2 and result[-1].kind == "plus"
            if is_turned:
                result[left] = result[left]._replace(kind="close")
            result.append(Token("open" if is_turned else "close", text, token.start, mark.end))
    if lefts:
        raise ParseError(r"this \left has no \right", result[lefts[-1]].start)
    return [token for token in result if token.text != "." or token.kind not in ("open", "close")]


class _Nester:
    def __init__(self, tokens: list[Token]) -> None:
        self.pending = [token._replace(kind="num") if token.kind == "decimal" else token for token in reversed(tokens)]
        self.depth = 0
        self.listing = 0  # how many brackets and scripts are open; in them a comma parts items

    def sequence(self, opener: Token | None) -> tuple[tuple[Token, ...], Token | None]:
        """The tokens up to the closer of `opener`, and that closer."""
        tokens: list[Token] = []
        while self.pending and self.pending[-1].kind not in ("close", "end"):
            self._append(tokens, self._atom())
        closer = self.pending.pop() if self.pending else None
        if opener and not closer:
            raise ParseError(f"this {_shown(opener)} is never closed", opener.start)
        if closer and not opener:
            raise ParseError(f"this {_shown(closer)} closes nothing", closer.start)
        return _fold_over(tokens), closer

    def _append(self, tokens: list[Token], token: Token) -> None:
        last = tokens[-1] if tokens else None
        if token.kind == "run" or (token.kind == "brace" and _is_decoration(token, tokens, self._next())):
            parts = token.inner if token.kind == "brace" and token.inner[1:] else _stretched(token)
            for part in parts[:2]:  # those in the middle have already met their neighbours
                self._append(tokens, part)
            tokens += parts[2:-1]
            for part in parts[2:][-1:]:
                self._append(tokens, part)
        elif token.kind == "underbrace":
            seen = _underbraced(token, tokens, self._next())
            if seen.kind == "run":
                self._append(tokens, seen)
            else:
                tokens.append(seen)
        elif last and last.text == "arg" and token.kind == "word" and token.text in ("min", "max"):
            tokens[-1] = Token("word", f"arg{token.text}", last.start, token.end)
        elif last and token.kind == "script" and last.kind == "text" and last.text.lower() in BIG_WORDS:
            tokens[-1:] = last._replace(kind="word", text=last.text.lower()), token
        elif token.kind == "num" and self._continues_number(tokens, token):
            tokens[-2:] = [Token("num", tokens[-2].text + token.text, tokens[-2].start, token.end)]
        else:
            tokens.append(token)

    def _continues_number(self, tokens: list[Token], digits: Token) -> bool:
        if len(tokens) < 2 or tokens[-1].text != "," or (self.listing and digits.text[0] != "0"):
            return False
        return is_thousand(tokens[-2], digits)

    def _next(self) -> Token:
        return self.pending[-1] if self.pending else _EDGE

    def _atom(self) -> Token:
        """The next token with all that it holds. A `run` stands for its content."""
        token = self.pending.pop()
        if token.kind not in ("open", "begin", "script", "font", "accent", "command"):
            return token
        self.depth += 1
        if self.depth > 2 * MAX_DEPTH + 1:  # a command and its braces are one level
            raise ParseError(TOO_DEEP, token.start)
        match token.kind:
            case "open" | "begin":
                token = self._enclosed(token)
            case "script":
                token = self._script(token)
            case "font":
                token = _in_font(token, self._argument(token))
            case "accent":
                token = _accented(token, self._argument(token))
            case _:
                token = self._command(token)
        self.depth -= 1
        return token

    def _enclosed(self, opener: Token) -> Token:
        if opener.text == "{" and len(self.pending) > 1 and self.pending[-2].text == "}":
            lone = self.pending[-1]
            if lone.kind in ("open", "close") and lone.text not in "{}":  # as in {(}
                del self.pending[-2]
                return self._atom() if lone.kind == "open" else Token("run", "", opener.start, opener.end)
        visible = opener.kind == "open" and opener.text != "{"
        self.listing += visible
        inner, closer = self.sequence(opener)
        self.listing -= visible
        assert closer
        start, end, pair = opener.start, closer.end, (opener.text, closer.text)
        if opener.kind == "begin" and closer.kind == "end" and opener.text == closer.text:
            return Token("environment", opener.text, start, end, inner)
        if pair in (("{", "}"), (".|", ".|")):
            return Token("brace" if opener.text == "{" else "evaluated", "", start, end, inner)
        if pair in ((r"\{.", r"\{."), (r".\}", r".\}")):
            return Token("run", "", start, end, (inner[0]._replace(text="cases"), *inner[1:]))
        name = BRACKETS.get(pair)
        if name is None or (name in ("[)", "(]") and not any(token.kind == "comma" for token in inner)):
            raise ParseError(f"this {_shown(closer)} does not match the {_shown(opener)} before it", closer.start)
        return Token("bracket", name, start, end, inner)

    def _argument(self, command: Token) -> Token:
        """As in TeX, braces or else a single character."""
        if not self.pending or self.pending[-1].kind in ("close", "end", "script", "cell", "row"):
            return Token("brace", "", command.end, command.end, (command._replace(kind="incomplete"),))
        token = self.pending[-1]
        if token.kind == "num" and len(token.text) > 1 and command.text not in _ROOTS:
            self.pending[-1] = Token("num", token.text[1:], token.start + 1, token.end)
            token = Token("num" if token.text[0] != "." else "stop", token.text[0], token.start, token.start + 1)
        else:
            token = self._atom()
        return Token("brace", "", token.start, token.end, token.inner if token.kind in _WRAPPERS else (token,))

    def _next_is(self, kind: str, text: str) -> bool:
        return bool(self.pending) and self.pending[-1][:2] == (kind, text)

    def _option(self) -> tuple[Token, ...]:
        return (self._atom()._replace(kind="brace"),) if self._next_is("open", "[") else ()

    def _script(self, mark: Token) -> Token:
        self.listing += 1
        argument = self._argument(mark)
        self.listing -= 1
        inner, start, end = argument.inner, mark.start, argument.end
        if mark.text == "^" and [token.text for token in inner] == [r"\circ"]:
            return Token("postfix", "°", start, end)
        if mark.text == "_" and len(inner) > 1:
            inner = _with_placeholders(inner)
        primes = next((count for count, token in enumerate(inner) if token.kind != "prime"), len(inner))
        script = (Token("script", mark.text, start, end, inner[primes:]),) if inner[primes:] else ()
        return Token("run", "", start, end, inner[:primes] + script)

    def _command(self, command: Token) -> Token:
        name, start = command.text, command.start
        option = self._option() if name in (r"\sqrt", r"\xrightarrow", r"\dv", r"\pdv") else ()
        first = self._argument(command)
        match name:
            case r"\frac" | r"\binom":
                second = self._argument(command)
                return Token(name[1:], "", start, second.end, (first, second))
            case r"\sqrt" | "√":
                return Token("root", "", start, first.end, (first, *option))
            case "∛" | "∜":
                degree = command._replace(kind="brace", inner=(command._replace(kind="num", text=_ROOTS[name]),))
                return Token("root", "", start, first.end, (first, degree))
            case r"\abs" | r"\norm":
                return Token("bracket", "||" if name == r"\abs" else "norm", start, first.end, first.inner)
            case r"\floor" | r"\ceil":
                return Token("bracket", name[1:], start, first.end, first.inner)
            case r"\substack":
                return Token("substack", "", start, first.end, first.inner)
            case r"\xrightarrow":
                return Token("sign", r"\to", start, first.end)
            case r"\not":
                sign = "".join(token.text for token in first.inner)
                known = TOKENS.get(sign, ("",))[0] == "sign"
                return Token("sign" if known else "unknown", _NEGATED.get(sign, name + sign), start, first.end)
            case r"\overset" | r"\underset":
                return _annotated(command, first, self._argument(command))
            case r"\dv" | r"\pdv":
                return self._physics_derivative(command, option, first)
            case r"\underbrace":
                label = self._argument(self.pending.pop()) if self._next().kind == "script" else first
                if label is not first and [token.text in BIG_WORDS for token in first.inner] == [True]:
                    return _annotated(command, label, first._replace(end=label.end))  # it stands for \underset
                return Token("underbrace", "", start, label.end, first.inner)
            case r"\cancelto":
                return self._argument(command)._replace(start=start)
            case r"\cancel" if self._next().text == "^" and [token.kind for token in first.inner] == ["num"]:
                return Token("unclear", "this may be a power, or what is left after cancelling", start, first.end)
        return first._replace(start=start)

    def _physics_derivative(self, command: Token, order: tuple[Token, ...], first: Token) -> Token:
        arguments = [first]
        while len(arguments) < (3 if command.text == r"\pdv" else 2) and self._next_is("open", "{"):
            arguments.append(self._argument(command))
        d = Token("letter", r"\partial", command.start, command.end)
        operand, variables = ((first,), arguments[1:]) if arguments[1:] else ((), arguments)
        if len(variables) == 2:
            order = (d._replace(kind="brace", inner=(d._replace(kind="num", text="2"),)),)
        power = tuple(option._replace(kind="script", text="^") for option in order)
        below = [token for variable in variables for token in (d, variable)] + list(power * (len(variables) == 1))
        parts = first._replace(inner=(d, *power, *operand)), first._replace(inner=tuple(below))
        return Token("frac", "", command.start, arguments[-1].end, parts)


def _with_placeholders(subscript: tuple[Token, ...]) -> tuple[Token, ...]:
    r"""The dot of `x_{i \cdot}` and the colon of `A_{:, j}` stand where an index would."""
    padded = [_EDGE, *subscript, _EDGE]
    return tuple(
        token._replace(kind="letter", text=r"\cdot")
        if token.text in (r"\cdot", ".", ":") and {before.kind, after.kind} & {"row", "comma"}
        else token
        for before, token, after in zip(padded, subscript, padded[2:], strict=False)
    )


def _without_crossing_braces(tokens: list[Token]) -> list[Token]:
    r"""TeX does not pair brackets, so `f({x)}` is f(x), unless the braces are an argument."""
    opened: list[tuple[int, int]] = []  # each brace, and how many brackets were open before it
    depth, dropped = 0, set[int]()
    for position, token in enumerate(tokens):
        if token[:2] == ("open", "{"):
            opened.append((position, depth))
        elif token[:2] == ("close", "}") and opened:
            start, outer = opened.pop()
            before = tokens[start - 1] if start else _EDGE
            is_argument = before.kind in ("command", "script", "font", "accent") or before.text in ("}", "]")
            dropped |= {start, position} if depth != outer and not is_argument else set()
        else:
            depth += {"open": 1, "close": -1}.get(token.kind, 0)
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _shown(token: Token) -> str:
    return rf"\{token.kind}{{{token.text}}}" if token.kind in ("begin", "end") else token.text


def _fold_over(tokens: list[Token]) -> tuple[Token, ...]:
    for position, token in enumerate(tokens):
        if token.kind == "over":
            halves = tokens[:position], tokens[position + 1 :]
            parts = tuple(Token("brace", "", token.start, token.end, pair_bars(half)) for half in halves)
            return (Token("frac" if token.text == r"\over" else "binom", "", tokens[0].start, tokens[-1].end, parts),)
    return pair_bars(tokens)


def _is_decoration(brace: Token, before: list[Token], after: Token) -> bool:
    r"""Braces print nothing, so they are no brackets: `2 \cdot {3+4}` is 10. They stay only where they settle what the
    print leaves open: the base of a second script, as in `{x^2}^3`, and the reach of a function or an operator."""
    inner = brace.inner
    if len(inner) <= 1:
        return not (inner and inner[0].kind == "num")
    kinds = {token.kind for token in inner}
    if kinds & _BREAKS or inner[-1].kind in (*OPERATORS, "comma"):
        return True
    if "comma" in kinds:
        return False
    meets_digits = (before and before[-1].kind == inner[0].kind == "num") or after.kind == inner[-1].kind == "num"
    if meets_digits or _is_sum(inner):
        return True
    if all(token.kind in _SUFFIXES for token in inner[1:]):
        return after.kind not in _SUFFIXES or inner[0].kind in ("word", "big", "integral", "script")
    if after.kind in _SUFFIXES:
        return True
    if (last_base(before) or _EDGE).kind == "word":
        return False
    reaches = kinds & {"word", "big", "integral", "frac"} and (last_base(inner) or _EDGE).kind != "word"
    return not reaches or bool(kinds & OPERATORS)


def _is_sum(tokens: tuple[Token, ...]) -> bool:
    return any(token.kind == "plus" and before.kind not in OPERATORS for before, token in pairwise(tokens))


def _underbraced(token: Token, before: list[Token], after: Token) -> Token:
    """A brace under a sum can be seen. Some take it for brackets and some do not, so it must make no difference."""
    inner, last = token.inner, last_base(before) or _EDGE
    is_operand = inner[1:] and inner[-1].kind not in OPERATORS and not any(part.kind in _BREAKS for part in inner)
    if not is_operand or (inner[0].kind in OPERATORS and ends_operand(before)):
        return token._replace(kind="run")
    is_factor = ends_operand(before) or last.kind in ("times", "word") or after.kind in (*_STARTS, *_SUFFIXES, "times")
    if _is_sum(inner) and (is_factor or (last.kind == "plus" and last.text != "+")):
        return Token("unclear", "a brace under or over a sum is no bracket; add brackets", token.start, token.end)
    return token._replace(kind="brace")


def _stretched(run: Token) -> tuple[Token, ...]:
    """The content of a run, widened to cover the markup around it."""
    if not run.inner:
        return ()
    parts = list(run.inner)
    parts[0] = parts[0]._replace(start=run.start)
    parts[-1] = parts[-1]._replace(end=run.end)
    return tuple(parts)


def _is_symbol(tokens: tuple[Token, ...]) -> bool:
    """Whether these are one letter with its scripts. A 0 or 1 counts, since in a font it is a vector."""
    if not tokens or not (tokens[0].kind == "letter" or (len(tokens) == 1 and tokens[0].text in ("0", "1"))):
        return False
    return all(token.kind in ("script", "prime") for token in tokens[1:])


def _in_font(font: Token, argument: Token) -> Token:
    def styled(token: Token) -> Token:
        if token.kind in ("bracket", "brace", "frac", "accent"):
            return token._replace(inner=tuple(map(styled, token.inner)))
        if token.kind != "letter" or font.text in token.text or token.text in (r"\nabla", r"\partial"):
            return token
        accents = match[1] if (match := _ACCENTED.match(token.text)) else ""
        closers = "}" * accents.count("{")
        core = token.text.removeprefix(accents).removesuffix(closers)
        return token._replace(text=f"{accents}{font.text}{{{core}}}{closers}")

    inner = argument.inner
    if font.text != r"\mathrm":
        inner = tuple(map(styled, (inner[0]._replace(kind="letter"), *inner[1:]) if _is_symbol(inner) else inner))
    return Token("run", "", font.start, argument.end, inner)


def _accented(accent: Token, argument: Token) -> Token:
    inner, start, end = argument.inner, accent.start, argument.end
    # A bar over a power is the mean of that power.
    over_power = accent.text == r"\bar" and any(part.text == "^" and part.inner[0].kind == "num" for part in inner)
    if _is_symbol(inner) and not over_power:
        letter = Token("letter", f"{accent.text}{{{inner[0].text}}}", start, end)
        return Token("run", "", start, end, (letter, *inner[1:]))
    if accent.text == r"\underline":
        return argument._replace(start=start)
    return Token("accent", accent.text[1:], start, end, (argument,))


def _annotated(command: Token, note: Token, base: Token) -> Token:
    """What is set over or under an operator is its limit, and over anything else but a letter, a remark."""
    base = base._replace(start=command.start)
    if not base.inner:
        return base
    head = base.inner[0]
    if head.kind in ("big", "integral") or head.text.lower() in BIG_WORDS:
        limit = Token("script", "^" if command.text == r"\overset" else "_", note.start, base.end, note.inner)
        return base._replace(kind="run", inner=(*base.inner, limit) if note.inner else base.inner)
    if head.text == "=" and _DEFINING.fullmatch("".join(token.text for token in note.inner)):
        return base._replace(inner=(head._replace(text=":="), *base.inner[1:]))
    if len(base.inner) == 1 and head.kind == "letter":
        return Token("unknown", f"{command.text} on a letter", base.start, base.end)
    return base
