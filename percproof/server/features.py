"""A view in the protocol's terms: diagnostics, hovers and inlay marks."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from percproof.expr.tree import Span
from percproof.outcome import standing
from percproof.output import wording
from percproof.output.readable import printable, readable, to_unicode
from percproof.results import Result
from percproof.server.views import Shown, View

SOURCE = "percproof"
_SEVERITIES = {"refuted": Severity.Error, "suspect": Severity.Warning, "qualified": Severity.Warning}
_OF_PROBLEMS = {"error": Severity.Error, "warning": Severity.Warning, "note": Severity.Information}
_MARKS = {"proved": "✓", "tested": "(✓)"}


def is_finding(shown: Shown) -> bool:
    return standing(shown.result) in _SEVERITIES and not shown.is_accepted


def diagnostic(view: View, shown: Shown) -> tuple[str, types.Diagnostic]:
    at, code = view.buffer.location(shown.span), standing(shown.result)
    return at.uri, types.Diagnostic(at.range, wording.paragraph(shown.result), _SEVERITIES[code], code, source=SOURCE)


def diagnostics(view: View) -> dict[str, list[types.Diagnostic]]:
    """For each of the buffer's parts."""
    found: dict[str, list[types.Diagnostic]] = {part.uri: [] for part in view.buffer.parts}
    for shown in sorted(filter(is_finding, view.shown), key=lambda one: one.span):
        uri, one = diagnostic(view, shown)
        found[uri].append(one)
    for span, problem in view.problems if found else ():
        if problem.position or problem.severity != "note":
            at, message = view.buffer.location(span), printable(problem.message)
            found[at.uri].append(types.Diagnostic(at.range, message, _OF_PROBLEMS[problem.severity], source=SOURCE))
    return found


def hover(view: View, offset: int) -> types.Hover | None:
    """Two links of a chain share a side. It is plain text, so that nothing in the notes can become a link."""
    here = sorted(view.current((offset, offset)), key=lambda one: one.span)[:2]
    if not here:
        return None
    text = "\n\n".join("\n".join(_explanation(one.result)) for one in here)
    span = here[0].span[0], max(one.span[1] for one in here)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), view.buffer.location(span).range)


def _explanation(result: Result) -> Iterator[str]:
    yield f"{result.verdict}: {wording.summary(result)}"
    if result.reading:
        yield f"read as: {to_unicode(result.reading)}"
    if result.symbols:
        yield "symbols: " + "; ".join(f"{to_unicode(name)} is {readable(it)}" for name, it in result.symbols.items())
    yield from (f"assuming: {readable(each.text)} ({printable(each.origin)})" for each in result.assumptions)
    yield from (f"{name}: {text}" for name, text in wording.details(result))


def marks(view: View, uri: str, span: Span) -> list[types.InlayHint]:
    found = []
    for shown in (one for one in view.current(span) if one.result.verdict in _MARKS):
        at, verdict = view.buffer.location(shown.span), shown.result.verdict
        if at.uri == uri:
            tooltip = f"{verdict}: {wording.MEANINGS[verdict]}"
            found.append(types.InlayHint(at.range.end, _MARKS[verdict], tooltip=tooltip, padding_left=True))
    return found
