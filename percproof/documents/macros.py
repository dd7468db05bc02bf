"""The macros in force, and their expansion as TeX does it, without losing the place in the text."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec.structs import replace

from percproof.documents import packages
from percproof.documents.arguments import Call, MacroError, MacroToken, closing
from percproof.documents.definitions import DEFINER, MAX_CHARACTERS, MAX_NESTING, NO_VALUE, Macro, read_definition

MAX_EXPANSION = 2 * MAX_CHARACTERS  # tokens that the macros of one formula may produce, counting every round

TOKEN = rf"(?P<definer>{DEFINER})|\\(?:(?:begin|end|require)\{{[\w*-]+\}}|[a-zA-Z]+|.)|."
_BODY_TOKEN = re.compile(rf"%[^\n]*|#[#1-9]|{TOKEN}", re.DOTALL)
_DEFINER = re.compile(DEFINER)
_PRIMITIVE_IF = re.compile(
    r"\\if(?:x|num|dim|odd|case|cat|[vhm]mode|inner|void|[hv]box|eof|defined|csname|true|false)?"
)
_TEST = re.compile(r"\\If(Boolean|NoValue|Value|Blank)(TF|T|F)")
_TRUTHS = {r"\iftrue": True, r"\iffalse": False}
_OPENERS = {"}": "{", r"\endgroup": r"\begingroup"}
# TeX gives these a whole macro as an argument, so `\frac\a\b` needs braces once `\a` and `\b` are expanded.
_ARGUMENT_COUNTS = {
    **dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac", r"\binom"], 2),
    **dict.fromkeys([r"\sqrt", r"\hat", r"\bar", r"\tilde", r"\vec", r"\dot", r"\overline"], 1),
}


def scan_tokens(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[str | None, int, int]]:
    """The name of each match of a pattern that ends in `TOKEN`, and its place. A definition is one token."""
    position = 0
    while found := pattern.match(text, position):
        definition = found.lastgroup == "definer" and read_definition(found[0], text, found.end())
        position = definition.end if definition else found.end()
        yield found.lastgroup, found.start(), position


def joined(tokens: list[MacroToken]) -> str:
    return "".join(token.text + " " * (token.text[0] == "\\" and token.text[-1].isalpha()) for token in tokens)


class Macros(dict[str, Macro]):
    """By their names, with the backslash. If `lasting`, a formula is no group, as in MathJax."""

    def __init__(self, *, lasting: bool = True) -> None:
        super().__init__(_package(packages.ALWAYS))
        self.lasting = lasting
        self.is_global = False  # whether \global has come before the next definition
        self._groups: list[tuple[str, dict[str, Macro | None]]] = []  # what opened each, and what it has hidden

    def use(self, package: str) -> None:
        for name, macro in _package(packages.ON_REQUEST.get(package, "")).items():
            self.setdefault(name, macro)

    def is_authors(self, name: str) -> bool:
        return name in self and self[name] is not _package(packages.ALWAYS).get(name)

    def open_group(self, opener: str) -> None:
        self._groups.append((opener, {}))

    def close_group(self, opener: str) -> None:
        """End the innermost group of this kind. An environment also ends any that were left open in it."""
        recent = [name for name, _ in self._groups[: -2 if opener in _OPENERS.values() else -MAX_NESTING : -1]]
        for _ in range(recent.index(opener) + 1 if opener in recent else 0):
            for name, hidden in self._groups.pop()[1].items():
                if hidden:
                    self[name] = hidden
                elif not self.lasting:  # MathJax has no groups, so a new name is meant to stay
                    self.pop(name, None)

    def define(self, definer: str, text: str, position: int) -> int | None:
        """Take in the definition that follows `definer` at `position`. Returns its end, or None if it is malformed."""
        definition = read_definition(definer, text, position)
        is_global, self.is_global = self.is_global or definer in (r"\gdef", r"\xdef"), False
        for name, macro in definition.macros.items() if definition else ():
            if definer.lower().startswith(r"\provide") and self.is_authors(name):
                continue
            if definer == r"\let":
                macro = self.get(macro.body, macro)
            elif definer in (r"\edef", r"\xdef"):
                macro = self._expanded_now(macro)
            if is_global:
                for _, hidden in self._groups:
                    hidden.pop(name, None)
            elif self._groups:
                self._groups[-1][1].setdefault(name, self.get(name))
            self[name] = macro
        return definition.end if definition else None

    def _expanded_now(self, macro: Macro) -> Macro:
        try:
            tokens = _Expansion(self, defines=False).run([MacroToken(text, 0, 0) for text in _body_tokens(macro.body)])
        except MacroError as error:
            return replace(macro, problem=f"cannot be expanded, as {error}"[:200])
        return replace(macro, body=joined(tokens))

    def truth(self, name: str) -> bool | None:
        r"""The value of `\iftrue`, `\iffalse`, or a conditional that `\newif` has made."""
        return _TRUTHS.get(self._primitive(name))

    def is_conditional(self, name: str) -> bool:
        return bool(_PRIMITIVE_IF.fullmatch(self._primitive(name)))

    def may_have_run(self, name: str) -> None:
        r"""If this is a `\nametrue` or `\namefalse`, then the value of `\ifname` is no longer known."""
        if (setter := re.fullmatch(r"\\(.+)(?:true|false)", name)) and self.is_conditional(rf"\if{setter[1]}"):
            self.define(r"\let", rf"\if{setter[1]}\ifx", 0)

    def _primitive(self, name: str) -> str:
        macro = self.get(name)
        return macro.body if macro and macro.final else name

    def expand(self, tokens: list[MacroToken], *, in_formula: bool = True) -> list[MacroToken]:
        r"""Definitions are taken in on the way. In prose they also stay among the tokens, as does `\ensuremath`."""
        depth = len(self._groups)
        self.is_global &= not in_formula
        if in_formula and not self.lasting:
            self.open_group("$")
        try:
            return _Expansion(self, in_formula=in_formula).run(tokens)
        finally:
            while in_formula and self._groups[depth:]:
                self.close_group(self._groups[-1][0])


class _Expansion:
    def __init__(self, macros: Macros, *, in_formula: bool = True, defines: bool = True) -> None:
        self.macros, self.in_formula, self.defines = macros, in_formula, defines
        self.pending: list[MacroToken] = []
        self.expanded: list[MacroToken] = []
        self.conditions: list[bool] = []  # for each that is open, whether we know its value
        self.allowance = MAX_EXPANSION

    def run(self, tokens: list[MacroToken]) -> list[MacroToken]:
        self.pending = tokens[::-1]
        while self.pending:
            token = self.pending.pop()
            macro = self.macros.get(token.text)
            if token.text == r"\ensuremath" and not self.in_formula:
                self.expanded.append(token)
            elif macro and not macro.final:
                self.pending += reversed(self._call(token, macro))
            elif macro:
                self._primitive(token._replace(text=macro.body, depth=token.depth + 1))
            elif token.text[0] in "\\{}":
                self._primitive(token)
            else:
                self.expanded.append(token)
        return self.expanded

    def _primitive(self, token: MacroToken) -> None:
        text, macros = token.text, self.macros
        if self.defines and (definer := _DEFINER.match(text)) and macros.define(definer[0], text, definer.end()):
            self.expanded += [] if self.in_formula else [token]
            return
        if self._is_decided(token):
            return
        if text == r"\global":
            macros.is_global = True
        elif text == r"\noexpand" and self.pending:
            self.expanded.append(self.pending.pop())
        elif text.startswith(r"\require{"):
            macros.use(text[9:-1])
        else:
            self.expanded.append(token)
        if text in _OPENERS.values():
            macros.open_group(text)
        elif text in _OPENERS:
            macros.close_group(_OPENERS[text])
        elif text in _ARGUMENT_COUNTS:
            self._brace_arguments(_ARGUMENT_COUNTS[text])

    def _is_decided(self, token: MacroToken) -> bool:
        """Take the branch, if this is part of a conditional whose value we know."""
        text = token.text
        if test := _TEST.fullmatch(text):
            call = Call(token, self.pending)
            value = joined(call.plain()).strip()
            truths = {"Boolean": value == r"\BooleanTrue", "NoValue": value == NO_VALUE, "Value": value != NO_VALUE}
            branches = {letter: call.plain() for letter in test[2]}
            self.pending += reversed(branches.get("T" if truths.get(test[1], not value) else "F", []))
            return True
        if text in (r"\else", r"\fi") and self.conditions:
            is_known = self.conditions[-1]
            if text == r"\fi" or (is_known and self._skip_branch()):
                del self.conditions[-1:]
            return is_known
        if not _PRIMITIVE_IF.fullmatch(text):
            return False
        truth = _TRUTHS.get(text, True if text == r"\ifmmode" and self.in_formula else None)
        if truth is not False or not self._skip_branch():
            self.conditions.append(truth is not None)
        return truth is not None

    def _skip_branch(self) -> bool:
        r"""Drop all up to the next `\else` or `\fi` of this conditional, and say whether that has ended it."""
        depth = 0
        while self.pending:
            text = self.pending.pop().text
            if not depth and text in (r"\else", r"\fi"):
                return text == r"\fi"
            depth += self.macros.is_conditional(text) - (text == r"\fi")
        raise MacroError(r"a conditional has no \fi")

    def _call(self, name: MacroToken, macro: Macro) -> list[MacroToken]:
        """The body of `macro`, with its arguments taken off `pending`."""
        if name.depth >= MAX_NESTING:
            raise MacroError(f"the macro {name.text} calls itself without end")
        if macro.problem:
            raise MacroError(f"the macro {name.text} {macro.problem}")
        call = Call(name, self.pending)
        arguments = call.arguments(macro)

        def supplied(text: str) -> list[MacroToken]:
            return [MacroToken(part, call.start, call.end, name.depth + 1) for part in _body_tokens(text)]

        values = {f"#{at}": supplied(one) if isinstance(one, str) else one for at, one in enumerate(arguments, 1)}
        values["##"] = supplied("#")
        replacement: list[MacroToken] = []
        self.allowance -= 1
        for token in supplied(macro.body):
            if token.text not in values and "#" in token.text[1:]:  # a definition within the definition
                parts = re.split("(#[#1-9])", token.text)
                self.allowance -= sum(len(one.text) for part in parts for one in values.get(part, ()))
                if self.allowance >= 0:
                    token = token._replace(text="".join(joined(values[p]) if p in values else p for p in parts))
            replacement += values.get(token.text, (token,))
            if len(replacement) > self.allowance:
                raise MacroError(f"the macro {name.text} expands to more than the limit of {MAX_EXPANSION:,} tokens")
        self.allowance -= len(replacement)
        return replacement

    def _brace_arguments(self, count: int) -> None:
        """Put braces round each of the next arguments that is a macro standing alone."""
        pending, index = self.pending, len(self.pending) - 1
        for _ in range(count):
            while index >= 0 and pending[index].text.isspace():
                index -= 1
            if index < 0:
                return
            argument = pending[index]
            if argument.text in self.macros and not self.macros[argument.text].parameters:
                pending[index : index + 1] = [argument._replace(text="}"), argument, argument._replace(text="{")]
            elif argument.text == "{":
                index = closing(pending, index, "}")
            index -= 1


@lru_cache(maxsize=1024)
def _body_tokens(body: str) -> tuple[str, ...]:
    return tuple(body[start:end] for _, start, end in scan_tokens(body, _BODY_TOKEN) if body[start] != "%")


@cache
def _package(source: str) -> dict[str, Macro]:
    macros: dict[str, Macro] = {}
    position = 0
    while definer := _DEFINER.search(source, position):
        definition = read_definition(definer[0], source, definer.end())
        assert definition  # the source is our own
        macros |= {name: macros[one.body] if one.final else one for name, one in definition.macros.items()}
        position = definition.end
    return macros
