"""Quick fixes. Each changes what the notes say, so none is preferred, and none belongs to "fix all"."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from percproof.documents.model import Formula
from percproof.expr.tree import Span
from percproof.output.readable import printable, readable
from percproof.server.features import diagnostic, is_finding
from percproof.server.views import Shown, View

_REASONS = ("shown as a mistake", "checked by hand")


def quick_fixes(view: View, span: Span) -> list[types.CodeAction]:
    actions = []
    for shown in view.current(span):
        findings = [diagnostic(view, shown)[1]] if is_finding(shown) else None
        for title, replaced, new in _edits(view, shown):
            at = view.buffer.location(replaced)
            edit = types.WorkspaceEdit({at.uri: [types.TextEdit(at.range, new)]})
            actions.append(types.CodeAction(title, types.CodeActionKind.QuickFix, findings, edit=edit))
    return actions


def _edits(view: View, shown: Shown) -> Iterator[tuple[str, Span, str]]:
    result, text = shown.result, view.buffer.text
    if result.fix and (edit := result.fix.edit) and text.startswith(edit.old, edit.offset):
        yield f"Fix: {readable(result.fix.description)}", (edit.offset, edit.offset + len(edit.old)), edit.new
    if result.hint_edit:
        yield f"Add {printable(result.hint)}", (result.hint_edit.offset, result.hint_edit.offset), result.hint_edit.new
    if not (is_finding(shown) and (formula := _formula_at(view, shown.span))):
        return
    is_latex = view.document is not None and view.document.format == "latex"
    for reason in _REASONS:
        comment = f"% percproof: ignore {reason}" if is_latex else f"<!-- percproof: ignore {reason} -->"
        yield f"Ignore: {reason}", *_inserted(text, formula, comment, is_latex=is_latex)


def _formula_at(view: View, span: Span) -> Formula | None:
    pieces = view.document.pieces if view.document else ()
    return next((one for one in pieces if isinstance(one, Formula) and one.start <= span[0] < one.end), None)


def _inserted(text: str, formula: Formula, comment: str, *, is_latex: bool) -> tuple[Span, str]:
    """Where the directive is about this formula and no other, and leaves the page looking as it did."""
    margin = text[text.rfind("\n", 0, formula.start) + 1 : formula.start]
    if not margin.strip(" \t>") and (formula.display or is_latex):
        return (formula.start, formula.start), f"{comment}\n{margin}"
    at = formula.end  # it is then about the last formula on its line
    if not is_latex:
        return (at, at), f" {comment}"
    following = text[at : at + 1]
    return (at, at), " " * following.isspace() + comment + "\n" * bool(text[at:].partition("\n")[0].strip())
