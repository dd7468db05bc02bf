"""An author's macros: reading their definitions, and expanding their calls without losing the place in the text."""

import re
import sys
from typing import NamedTuple

from msgspec import Struct

MAX_CHARACTERS = 20_000
MAX_NESTING = 200
MAX_EXPANSION = 2 * MAX_CHARACTERS  # tokens that the macros of one formula may produce, counting every round

COMMAND = r"\\(?:[a-zA-Z@]+|.)"
DEFINER = (
    r"\\(?:(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter|[gex]?def|let)"
    r"(?![a-zA-Z@])\*?"
)
_GAP = r"(?:\s|%[^\n]*)*+"
_NAME = re.compile(rf"{_GAP}(?:\{{\s*({COMMAND})\s*\}}|({COMMAND}))")
_SIGNATURE = re.compile(rf"(?:{_GAP}\[\s*([0-9])\s*\](?:{_GAP}\[([^\]\n]{{0,200}})\])?)?")
_PARAMETERS = re.compile(r"[^{\n]{0,200}")
_ALIAS = re.compile(rf"\s*=?\s*({COMMAND}|\S)")
_ARGUMENT_START = re.compile(rf"{_GAP}({COMMAND}|[^}}])")
_BRACE = re.compile(r"\\.|%[^\n]*|[{}]")
_BODY_TOKEN = re.compile(r"%[^\n]*|\\(?:[a-zA-Z]+|.)|#[1-9]|.", re.DOTALL)
# TeX gives these a whole macro as an argument, so `\frac\a\b` needs braces once `\a` and `\b` are expanded.
_ARGUMENT_COUNTS = {
    **dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac", r"\binom"], 2),
    **dict.fromkeys([r"\sqrt", r"\hat", r"\bar", r"\tilde", r"\vec", r"\dot", r"\overline"], 1),
}


class MacroError(Exception):
    """Why a formula cannot be expanded."""


class Token(NamedTuple):
    text: str
    start: int
    end: int
    depth: int = 0  # how many calls it has come through


class Macro(Struct, frozen=True):
    body: str
    parameters: int = 0
    default: str | None = None  # of the first parameter, which is then optional
    starred: bool = False  # a star may follow its name
    final: bool = False  # the body is one of LaTeX's own commands, even if the author redefines that later
    problem: str = ""


def argument_at(text: str, position: int, limit: int = sys.maxsize) -> tuple[int, int, int] | None:
    """Where the braced group or lone token at `position` starts and ends, without braces, and where to go on."""
    first = _ARGUMENT_START.match(text, position, limit)
    if not first:
        return None
    if first[1] != "{":
        return first.start(1), first.end(), first.end()
    depth = 0
    for brace in _BRACE.finditer(text, first.start(1), min(limit, position + MAX_CHARACTERS)):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return first.end(), brace.start(), brace.end()
        if depth > MAX_NESTING:
            break
    return None


class Macros(dict[str, Macro]):
    """The macros in force, by their names with the backslash."""

    def __init__(self) -> None:
        super().__init__({r"\ensuremath": Macro("{#1}", 1), r"\xspace": Macro("")})

    def define(self, definer: str, text: str, position: int) -> int | None:
        """Take in the definition that follows `definer` at `position`. Returns its end, or None if it is malformed."""
        named = _NAME.match(text, position)
        if not named:
            return None
        name = named[1] or named[2]
        read = self._alias if definer == r"\let" else _plain if definer.endswith("def") else _declared
        defined = read(definer, text, named.end())
        if not defined:
            return None
        if not (definer.startswith(r"\provide") and name in self):
            self[name] = defined[0]
        return defined[1]

    def _alias(self, definer: str, text: str, position: int) -> tuple[Macro, int] | None:
        target = _ALIAS.match(text, position)
        return (self.get(target[1], Macro(target[1], final=True)), target.end()) if target else None

    def expand(self, tokens: list[Token]) -> list[Token]:
        pending = tokens[::-1]
        expanded: list[Token] = []
        produced = 0
        while pending:
            token = pending.pop()
            macro = self.get(token.text)
            if macro is None:
                expanded.append(token)
                if token.text in _ARGUMENT_COUNTS:
                    self._brace_arguments(token, pending)
                continue
            if token.depth >= MAX_NESTING:
                raise MacroError(f"the macro {token.text} calls itself without end")
            replacement = _call(token, macro, pending, MAX_EXPANSION - produced)
            produced += len(replacement) + 1
            if macro.final:
                expanded += replacement
            else:
                pending += reversed(replacement)
        return expanded

    def _brace_arguments(self, command: Token, pending: list[Token]) -> None:
        """Put braces round each argument of `command` that is a macro standing alone."""
        index = len(pending) - 1
        for _ in range(_ARGUMENT_COUNTS[command.text]):
            while index >= 0 and pending[index].text.isspace():
                index -= 1
            if index < 0:
                return
            argument = pending[index]
            if argument.text in self and not self[argument.text].parameters:
                pending[index : index + 1] = [argument._replace(text="}"), argument, argument._replace(text="{")]
            elif argument.text == "{":
                index = _closing(pending, index, "}")
            index -= 1


def _plain(definer: str, text: str, position: int) -> tuple[Macro, int] | None:
    r"""What follows the name in `\def\name#1#2{body}`."""
    parameters = _PARAMETERS.match(text, position)
    body = parameters and argument_at(text, parameters.end())
    if not parameters or not body:
        return None
    regular = re.fullmatch(r"\s*(#[1-9])*\s*", parameters[0])
    problem = "" if regular else "has delimited parameters, which are not supported"
    return Macro(text[body[0] : body[1]], parameters[0].count("#"), problem=problem), body[2]


def _declared(definer: str, text: str, position: int) -> tuple[Macro, int] | None:
    r"""What follows the name in `\newcommand` and its kin."""
    signature = _SIGNATURE.match(text, position)
    first = signature and argument_at(text, signature.end())
    if not signature or not first:
        return None
    body = text[first[0] : first[1]]
    if "Operator" in definer:
        return Macro(rf"\operatorname{'*' * definer.endswith('*')}{{{body}}}"), first[2]
    if "Delimiter" not in definer:
        return Macro(body, int(signature[1] or 0), signature[2]), first[2]
    second = argument_at(text, first[2])
    if not second:
        return None
    return Macro(rf"\left{body} #2 \right{text[second[0] : second[1]]}", 2, default="", starred=True), second[2]


def _call(name: Token, macro: Macro, pending: list[Token], allowance: int) -> list[Token]:
    """The body of `macro`, with its arguments taken off the end of `pending`."""
    if macro.problem:
        raise MacroError(f"the macro {name.text} {macro.problem}")
    taken = [name]
    if macro.starred and pending and pending[-1].text == "*":
        taken.append(pending.pop())
    arguments: list[list[Token] | None] = []
    for number in range(macro.parameters):
        while pending and pending[-1].text.isspace():
            pending.pop()
        optional = number == 0 and macro.default is not None
        opener = pending[-1].text if pending else "}"
        if optional and opener != "[":
            arguments.append(None)
            continue
        grouped = optional or opener == "{"
        last = _closing(pending, len(pending) - 1, "]" if optional else "}") if grouped else len(pending) - 1
        if last < 0 or opener == "}":
            raise MacroError(f"the macro {name.text} lacks an argument")
        argument = pending[last:][::-1]
        del pending[last:]
        taken += argument
        arguments.append(argument[1:-1] if grouped else argument)

    start, end = min(token.start for token in taken), max(token.end for token in taken)

    def supplied(text: str) -> list[Token]:
        return [Token(part, start, end, name.depth + 1) for part in _BODY_TOKEN.findall(text) if part[0] != "%"]

    values = {
        f"#{number}": supplied(macro.default or "") if argument is None else argument
        for number, argument in enumerate(arguments, 1)
    }
    replacement: list[Token] = []
    for token in supplied(macro.body):
        replacement += values.get(token.text, (token,))
        if len(replacement) > allowance:
            raise MacroError(f"the macro {name.text} expands to more than the limit of {MAX_EXPANSION:,} tokens")
    return replacement


def _closing(pending: list[Token], opener: int, closer: str) -> int:
    """The index in the reversed `pending` of what closes the group at `opener`, or -1."""
    depth = 0
    for index in range(opener - 1, -1, -1):
        text = pending[index].text
        if text == closer and depth == 0:
            return index
        depth += (text == "{") - (text == "}")
        if depth > MAX_NESTING:
            break
    return -1
