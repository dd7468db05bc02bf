r"""The text of a definition becomes macros: `\newcommand`, `\def`, `\NewDocumentCommand` and their kin."""

import re
import sys
from typing import Literal

from msgspec import Struct

MAX_CHARACTERS = 20_000
MAX_NESTING = 200
NO_VALUE = r"\NoValue"  # what an optional argument that is absent stands for

COMMAND = r"\\(?:[a-zA-Z@]+|.)"
_DOCUMENT = "(?:New|Renew|Provide|Declare)(?:Expandable)?Document"
DEFINER = (
    rf"\\(?:(?:new|renew|provide)(?:command|environment|robustcmd)|{_DOCUMENT}(?:Command|Environment)|(?:Ren|N)ewEnviron"
    r"|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter|[gex]?def|let|newif|(?:ex|in)cludecomment)"
    r"(?![a-zA-Z@])\*?"
)
_GAP = r"(?:\s|%[^\n]*)*+"
_NAME = re.compile(rf"{_GAP}(?:\{{\s*({COMMAND})\s*\}}|({COMMAND}))")
_ENVIRONMENT = re.compile(rf"{_GAP}\{{\s*([\w*-]+)\s*\}}")
_COUNT = re.compile(rf"(?:{_GAP}\[\s*([0-9])\s*\](?:{_GAP}\[([^\]\n]{{0,200}})\])?)?")
_PARAMETER_TEXT = re.compile(r"(?:\\.|[^{\n]){0,200}+\s*")
_ALIAS = re.compile(rf"\s*=?\s*({COMMAND}|\S)")
_ARGUMENT_START = re.compile(rf"{_GAP}({COMMAND}|[^}}])")
_BRACE = re.compile(r"\\.|%[^\n]*|[{}]")
_BRACKETS = {"o": ("[", "]"), "g": ("{", "}")}
_MARK = re.compile(r"\\(?:[a-zA-Z]+|.)|\S")


class Parameter(Struct, frozen=True):
    """How a call gives one argument.

    plain: a group or one token. delimited: between `opener` and `closer`. until: up to the tokens of `closer`.
    flag: whether `opener` is there. script: a group or token after `opener`, in any order with others of its kind.
    """

    kind: Literal["plain", "delimited", "until", "flag", "script"] = "plain"
    opener: str = ""
    closer: str = ""
    default: str | None = None  # None if the argument is required


class Macro(Struct, frozen=True):
    body: str
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""  # the tokens that must follow its name, as the bracket in \def\at(#1){...}
    final: bool = False  # the body is one of LaTeX's own commands, even if the author redefines that later
    problem: str = ""


class MacroDefinition(Struct, frozen=True):
    r"""`macros` are by their names, with the backslash. An environment has two: `\begin{name}` and `\end{name}`."""

    macros: dict[str, Macro]
    end: int


def counted(count: int, default: str | None = None) -> tuple[Parameter, ...]:
    r"""The parameters that `\newcommand{..}[count][default]` gives."""
    first = Parameter() if default is None else Parameter("delimited", "[", "]", default)
    return (first, *[Parameter()] * 8)[:count]


def marks(text: str) -> list[str]:
    """The tokens of a delimiter."""
    return _MARK.findall(text) or [" "] * bool(text)


def argument_at(
    text: str, position: int, limit: int = sys.maxsize, longest: int = MAX_CHARACTERS
) -> tuple[int, int, int] | None:
    """Where the braced group or lone token at `position` starts and ends, without braces, and where to go on."""
    first = _ARGUMENT_START.match(text, position, limit)
    if not first:
        return None
    if first[1] != "{":
        return first.start(1), first.end(), first.end()
    depth = 0
    for brace in _BRACE.finditer(text, first.start(1), min(limit, position + longest)):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return first.end(), brace.start(), brace.end()
        if depth > MAX_NESTING:
            break
    return None


class _MalformedError(Exception):
    pass


class _Cursor:
    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position

    def take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.position)
        if not found:
            raise _MalformedError
        self.position = found.end()
        return found

    def argument(self) -> str:
        found = argument_at(self.text, self.position)
        if not found:
            raise _MalformedError
        start, end, self.position = found
        return self.text[start:end]


def read_definition(definer: str, text: str, position: int) -> MacroDefinition | None:
    r"""What follows `definer` at `position`, or None if that is malformed. For `\let`, the body is the target."""
    cursor = _Cursor(text, position)
    try:
        macros = (_environment if re.search("[eE]nviron|comment", definer) else _command)(definer, cursor)
    except _MalformedError:
        return None
    return MacroDefinition(macros, cursor.position)


def _command(definer: str, cursor: _Cursor) -> dict[str, Macro]:
    named = cursor.take(_NAME)
    name = named[1] or named[2]
    if name == r"\csname":  # the real name is computed
        raise _MalformedError
    if definer == r"\let":
        return {name: Macro(cursor.take(_ALIAS)[1], final=True)}
    if definer == r"\newif":
        setters = {f"\\{name[3:]}{truth}": Macro(rf"\let{name}\if{truth}") for truth in ("true", "false")}
        return {name: Macro(r"\iffalse", final=True), **setters}
    if definer.endswith("def"):
        written = re.sub(r"(?<!\\)%.*\s*", "", cursor.take(_PARAMETER_TEXT)[0])
        prefix, *delimiters = re.split("#[1-9]", written.lstrip())
        parameters = tuple(Parameter("until", closer=mark) if mark else Parameter() for mark in delimiters)
        return {name: Macro(cursor.argument(), parameters, prefix)}
    if "Operator" in definer:
        return {name: Macro(rf"\operatorname{'*' * definer.endswith('*')}{{{cursor.argument()}}}")}
    if "Delimiter" in definer:
        body = rf"\left{cursor.argument()} #3 \right{cursor.argument()}"
        return {name: Macro(body, (Parameter("flag", "*"), *counted(2, "")))}
    parameters, problem = _signature(definer, cursor)
    return {name: Macro(cursor.argument(), parameters, problem=problem)}


def _environment(definer: str, cursor: _Cursor) -> dict[str, Macro]:
    name = cursor.take(_ENVIRONMENT)[1]
    begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    content = Parameter("until", closer=end)
    if definer.endswith("comment"):
        return {begin: Macro("#1" * definer.startswith(r"\in"), (content,))}
    parameters, problem = _signature(definer, cursor)
    before = cursor.argument()
    if definer.endswith("Environ"):
        return {begin: Macro(before.replace(r"\BODY", f"#{len(parameters) + 1}"), (*parameters, content))}
    after = cursor.argument()
    if definer.lower().startswith(r"\renew") and "@" in before + after:
        return {}  # it tunes the look of one of LaTeX's own
    if parameters[-1:] == (Parameter("until"),):
        return {begin: Macro(before + after, (*parameters[:-1], content), problem=problem)}
    return {begin: Macro(before, parameters, problem=problem), end: Macro(after)}


def _signature(definer: str, cursor: _Cursor) -> tuple[tuple[Parameter, ...], str]:
    """The parameters, and why they cannot be used."""
    if "Document" not in definer:
        count = cursor.take(_COUNT)
        return counted(int(count[1] or 0), count[2]), ""
    written = cursor.argument()
    try:
        return _specified(_Cursor(written.strip(), 0)), ""
    except _MalformedError:
        return (), f"has the arguments {{{' '.join(written.split())[:40]}}}, which are not supported"


def _specified(cursor: _Cursor) -> tuple[Parameter, ...]:
    """The parameters of an argument specification, such as `s O{1} m`."""
    parameters: list[Parameter] = []
    while cursor.position < len(cursor.text):
        match letter := cursor.argument():
            case "+" | "!":
                pass
            case "m":
                parameters.append(Parameter())
            case "b":
                parameters.append(Parameter("until"))
            case "u":
                parameters.append(Parameter("until", closer=cursor.argument()))
            case "s" | "t":
                parameters.append(Parameter("flag", "*" if letter == "s" else cursor.argument()))
            case "o" | "O" | "g" | "G" | "d" | "D" | "r" | "R":
                opener, closer = _BRACKETS.get(letter.lower()) or (cursor.argument(), cursor.argument())
                default = cursor.argument() if letter.isupper() else NO_VALUE
                parameters.append(Parameter("delimited", opener, closer, None if letter in "rR" else default))
            case "e" | "E":
                openers = marks(cursor.argument())
                defaults = _Cursor(cursor.argument().strip() if letter == "E" else "", 0)
                for opener in openers:
                    default = defaults.argument() if defaults.position < len(defaults.text) else NO_VALUE
                    parameters.append(Parameter("script", opener, default=default))
            case _:
                raise _MalformedError
    return tuple(parameters)
