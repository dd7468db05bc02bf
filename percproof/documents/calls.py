"""What a call of the author's macro or environment prints, where it stands in prose."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from percproof.documents.arguments import MacroError, MacroToken
from percproof.documents.definitions import DEFINER, Macro, argument_at
from percproof.documents.delimiters import ENVIRONMENT, UnclosedError, enclosed_formulas, find_closer
from percproof.documents.macros import Macros, joined
from percproof.documents.model import Rewrite
from percproof.regexes import lazily

_ARGUMENT = "\0"  # stands for one in the printed text
_SPACE = lazily(r"[^\S\n]*+\n?[^\S\n]*+")
_OPTION = lazily(r"\[((?:[^\[\]{}]|\{[^{}]*+\})*+)\]")
_OPENS_DISPLAY = lazily(rf"\s*({ENVIRONMENT}|\\\[|\$\$)")
_HIDES = lazily(r"\\(?:comment|verbatim|setbox)(?![a-zA-Z])")


class PrintedCall(Struct, frozen=True):
    end: int  # of the call, or of the environment
    is_formula: bool = False
    display: bool = False
    opener: str = ""  # of a display that the call starts and does not end
    discarded: tuple[tuple[int, int], ...] = ()  # where the arguments are that print nothing
    rewrites: tuple[Rewrite, ...] = ()  # what it prints around its arguments


def printed_by(name: str, text: str, span: tuple[int, int], limit: int, macros: Macros) -> PrintedCall | None:
    """Runs the call at `span`, with each argument as one token. None if that tells nothing."""
    tokens = [MacroToken(name, *span)]
    arguments: list[MacroToken] = []
    with suppress(MacroError, UnclosedError):
        end = _gather(macros[name], text, limit, tokens, arguments)
        if name.startswith(r"\begin{"):
            ending = name.replace("begin", "end", 1)
            closer = find_closer(text, end, limit, re.escape(ending), re.escape(name), False)
            arguments.append(MacroToken(" " + text[end : closer.start()], end, closer.start()))
            tokens += [arguments[-1], MacroToken(ending, *closer.span())]
            end = closer.end()
        return _outcome(macros.expand(tokens, in_formula=False), arguments, span[0], end)
    return None


def _gather(macro: Macro, text: str, limit: int, tokens: list[MacroToken], arguments: list[MacroToken]) -> int:
    """Add the tokens of the arguments, and return where they end."""
    position = tokens[0].end
    for parameter in macro.parameters:
        space = _SPACE.match(text, position, limit)
        at = space.end() if space else position
        is_there = text.startswith(parameter.opener, at, limit)
        if parameter.closer.startswith(r"\end{") or not is_there:
            continue
        if parameter.kind == "flag":
            position = at + len(parameter.opener)
            tokens.append(MacroToken(parameter.opener, at, position))
            continue
        if parameter.opener == "[" and (option := _OPTION.match(text, at, limit)):
            edges, (first, last), position = "[]", option.span(1), option.end()
        elif (parameter.kind == "plain" or parameter.opener == "{") and (group := argument_at(text, at, limit, limit)):
            edges, (first, last, position) = "{}", group
        else:
            raise MacroError
        arguments.append(MacroToken(" " + text[first:last], at, position))  # the space keeps it from being expanded
        tokens += [MacroToken(edges[0], at, at), arguments[-1], MacroToken(edges[1], position, position)]
    return position


def _outcome(expanded: list[MacroToken], arguments: list[MacroToken], start: int, end: int) -> PrintedCall:
    shown = joined([token._replace(text=_ARGUMENT) if token in arguments else token for token in expanded])
    formulas = [(shown[first:last], display) for first, last, display in enclosed_formulas(shown)]
    if shown.lstrip("{ ").startswith(r"\ensuremath"):
        formulas = [(shown, False)]
    for tex, display in formulas:
        if _ARGUMENT in tex or (_ARGUMENT not in shown and (display or "=" in tex)):
            return PrintedCall(end, is_formula=True, display=display)
    if not formulas and (opener := _OPENS_DISPLAY.match(shown)):
        return PrintedCall(end, opener=opener[1])
    visible = expanded if not _HIDES.search(shown.partition(_ARGUMENT)[0]) else []
    # One that goes into a definition may be printed later.
    lost = (one for one in arguments if one.text.strip() and not any(one.text in token.text for token in visible))
    is_plain = visible is expanded and "@" not in shown  # and not a program in TeX's inner commands
    rewrites = tuple(_rewrites(expanded, arguments, start, end)) if is_plain else ()
    return PrintedCall(end, discarded=tuple((one.start, one.end) for one in lost), rewrites=rewrites)


def _rewrites(expanded: list[MacroToken], arguments: list[MacroToken], start: int, end: int) -> Iterator[Rewrite]:
    """An argument stays where it is written, unless it is printed again or out of turn."""
    around: list[MacroToken] = []
    for token in expanded:
        if token not in arguments:
            around += [] if re.match(DEFINER, token.text) else [token]
            continue
        length = len(token.text) - 1
        last = token.end - (token.end - token.start > length)  # before any closing brace
        if last - length < start:
            around += [token._replace(text=token.text[1:])] if length else []
        else:
            yield Rewrite(start, last - length, joined(around))
            start, around = last, []
    yield Rewrite(start, end, joined(around))
