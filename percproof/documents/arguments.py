"""Taking the arguments of a call off the tokens that follow it. These are kept in reverse, the next one last."""

from typing import NamedTuple

from percproof.documents.definitions import MAX_NESTING, Macro, Parameter, marks


class MacroError(Exception):
    """Why a formula cannot be expanded."""


class MacroToken(NamedTuple):
    text: str
    start: int
    end: int
    depth: int = 0  # how many calls it has come through


Argument = list[MacroToken] | str  # what the call gives, or else the text that stands for it


class Call:
    def __init__(self, name: MacroToken, pending: list[MacroToken]) -> None:
        self.name, self.pending = name, pending
        self.start, self.end = name.start, name.end

    def arguments(self, macro: Macro) -> list[Argument]:
        if not all(map(self._accept, marks(macro.prefix.strip()))):
            raise MacroError(f"the macro {self.name.text} should be followed by {macro.prefix.strip()}")
        scripts: dict[str, list[MacroToken]] = {}
        arguments: list[Argument] = []
        for parameter in macro.parameters:
            if parameter.kind != "script":
                arguments.append(self._argument(parameter))
                continue
            openers = [one.opener for one in macro.parameters if one.kind == "script"]
            while opener := next((one for one in openers if one not in scripts and self._accept(one)), None):
                scripts[opener] = self.plain()
            arguments.append(scripts.get(parameter.opener, parameter.default or ""))
        return arguments

    def plain(self) -> list[MacroToken]:
        at = self._next()
        if at < 0 or self.pending[at].text == "}":
            raise self._lacking()
        return self._enclosed(at, "}") if self.pending[at].text == "{" else self._take(at)[-1:]

    def _argument(self, parameter: Parameter) -> Argument:
        match parameter.kind:
            case "flag":
                return r"\BooleanTrue" if self._accept(parameter.opener) else r"\BooleanFalse"
            case "until":
                return self._until(parameter.closer)
            case "delimited":
                if (at := self._next()) >= 0 and self.pending[at].text == parameter.opener:
                    return self._enclosed(at, parameter.closer)
                if parameter.default is None:
                    raise self._lacking()
                return parameter.default
        return self.plain()

    def _next(self, at: int | None = None) -> int:
        at = len(self.pending) - 1 if at is None else at
        while at >= 0 and self.pending[at].text.isspace():
            at -= 1
        return at

    def _take(self, last: int) -> list[MacroToken]:
        taken = self.pending[last:][::-1]
        del self.pending[last:]
        self.start = min(self.start, *(token.start for token in taken))
        self.end = max(self.end, *(token.end for token in taken))
        return taken

    def _accept(self, text: str) -> bool:
        at = self._next()
        return at >= 0 and self.pending[at].text == text and bool(self._take(at))

    def _enclosed(self, opener: int, closer: str) -> list[MacroToken]:
        last = closing(self.pending, opener, closer)
        if last < 0:
            raise self._lacking()
        self._take(opener)
        return self._take(last)[:-1]

    def _until(self, delimiter: str) -> list[MacroToken]:
        wanted = [delimiter] if delimiter.startswith(r"\end{") else marks(delimiter)
        del self.pending[self._next() + 1 :]
        last, depth = len(self.pending) - 1, 0
        for at in range(last, -1, -1):
            if depth == 0 and (end := self._spells(wanted, at)) >= 0:
                found = self._take(end)[: last - at]
                is_group = found[1:] and found[0].text == "{" and closing(found[::-1], len(found) - 1, "}") == 0
                return found[1:-1] if is_group else found
            depth += (self.pending[at].text == "{") - (self.pending[at].text == "}")
            if depth < 0:
                break
        raise self._lacking()

    def _spells(self, wanted: list[str], at: int) -> int:
        """The index at which these tokens end, if they start at `at`, or -1."""
        for count, text in enumerate(wanted):
            at = self._next(at - 1) if count else at
            if at < 0 or (self.pending[at].text.strip() or " ") != text:
                return -1
        return at

    def _lacking(self) -> MacroError:
        return MacroError(f"the macro {self.name.text} lacks an argument")


def closing(pending: list[MacroToken], opener: int, closer: str) -> int:
    """The index of what closes the group or the brackets at `opener`, or -1."""
    braces = brackets = 0
    for index in range(opener - 1, -1, -1):
        text = pending[index].text
        if not braces and text == closer and not brackets:
            return index
        if not braces and closer != "}":
            brackets += (text == pending[opener].text) - (text == closer)
        braces += (text == "{") - (text == "}")
        if braces > MAX_NESTING:
            break
    return -1
