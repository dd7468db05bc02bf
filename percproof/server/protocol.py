"""The conversation with the editor. Every handler returns at once: the checker works in a thread of its own."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from lsprotocol import types
from msgspec.structs import replace
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from percproof.documents.reading import FORMATS, Format
from percproof.expr.tree import Span
from percproof.files import OWN_FOLDER
from percproof.server import actions, definitions, features
from percproof.server.buffers import Buffer, Part
from percproof.server.checker import Checker, News
from percproof.server.projects import Options
from percproof.server.views import View

_LANGUAGES: dict[str, Format] = {"latex": "latex", "tex": "latex", "markdown": "markdown"}
_DRAWN_ON = "**/*.{tex,sty,cls,md,qmd,toml,yml,yaml,json}"  # macros, configurations and baselines
_NOTEBOOKS = types.NotebookDocumentSyncOptions([types.NotebookDocumentFilterWithNotebook("jupyter-notebook")])


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        super().__init__(features.SOURCE, version("percproof"), notebook_document_sync=_NOTEBOOKS)
        self.checker = Checker(options, self._hand_over)
        self.views: dict[str, View] = {}  # by the URI of a file or a notebook
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    def take(self, buffer: Buffer) -> None:
        """A buffer has been opened or edited."""
        self._loop = asyncio.get_running_loop()
        if view := self.views.get(buffer.uri):
            self._clear({part.uri for part in view.buffer.parts} - {part.uri for part in buffer.parts})
            view.edit(buffer)
            self._refresh_marks()
        self.check(self.views.setdefault(buffer.uri, View(buffer)))

    def check(self, view: View) -> None:
        path = Path(view.buffer.path)
        folder = next((folder for folder in self._folders() if path.is_relative_to(folder)), path.parent)
        self.checker.request(view.buffer, folder.resolve(), view.edited)

    def _folders(self) -> list[Path]:
        uris = [*(folder.uri for folder in self.workspace.folders.values()), self.workspace.root_uri]
        return [Path(path) for uri in uris if uri and (path := to_fs_path(uri))]

    def path_of(self, uri: str) -> str:
        """A buffer that was never saved counts as a file of the workspace."""
        folder = next(iter(self._folders()), Path.cwd())
        return to_fs_path(uri) or str(folder / os.path.basename(urlsplit(uri).path))

    def drop(self, uri: str) -> None:
        if view := self.views.pop(uri, None):
            self.checker.close(uri)
            self._clear(part.uri for part in view.buffer.parts)

    def find(self, uri: str, start: types.Position, end: types.Position) -> tuple[View, Span] | None:
        """The view that holds a file or a cell, and a range of that as offsets."""
        for view in self.views.values():
            if any(part.uri == uri for part in view.buffer.parts):
                return view, (view.buffer.offset(uri, start), view.buffer.offset(uri, end))
        return None

    def _hand_over(self, news: News) -> None:
        with suppress(RuntimeError):  # the conversation is over
            if self._loop:
                self._loop.call_soon_threadsafe(self._learn, news)

    def _learn(self, news: News) -> None:
        view = self.views.get(news.buffer.uri)
        if not view or view.buffer is not news.buffer:
            return
        view.learn(news)
        found = features.diagnostics(view)
        for part in view.buffer.parts:
            if news.is_final or found[part.uri] != self._published.get(part.uri, []):
                self._published[part.uri] = found[part.uri]
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(part.uri, found[part.uri], part.version)
                )
        self._refresh_marks()

    def _clear(self, uris: Iterable[str]) -> None:
        for uri in uris:
            self._published.pop(uri, None)
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _refresh_marks(self) -> None:
        workspace = self.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)


def _initialized(ls: Server, _: types.InitializedParams) -> None:
    # pygls would apply each change to its own copy first, and in doing so may alter the change's range.
    ls.workspace.update_text_document = lambda *_: None  # type: ignore[method-assign]
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_DRAWN_ON)])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([registration]))


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = ls.path_of(item.uri)
    suffix = Path(path).suffix.lower()
    format = FORMATS.get(suffix) or _LANGUAGES.get(item.language_id)
    if format != "notebook" and suffix not in (".sty", ".cls"):  # as JSON, a notebook has other lines than its cells
        ls.take(Buffer(item.uri, path, format, (Part.opened(item, ls.workspace.position_codec),)))


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if view := ls.views.get(params.text_document.uri):
        (part,) = view.buffer.parts
        for change in params.content_changes:
            part = part.changed(change, params.text_document.version)
        ls.take(replace(view.buffer, parts=(part,)))


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.drop(params.text_document.uri)


def _saved(ls: Server, _: object) -> None:
    """Any buffer may draw on the file. The checker passes over those that turn out not to."""
    for view in ls.views.values():
        ls.check(view)


def _take_notebook(ls: Server, uri: str, parts: Iterable[Part]) -> None:
    notebook, by_uri = ls.workspace.get_notebook_document(notebook_uri=uri), {part.uri: part for part in parts}
    cells = [cell for cell in (notebook.cells if notebook else ()) if cell.document in by_uri]
    code = frozenset(cell.document for cell in cells if cell.kind == types.NotebookCellKind.Code)
    ls.take(Buffer(uri, ls.path_of(uri), "notebook", tuple(by_uri[cell.document] for cell in cells), code))


def _notebook_opened(ls: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    parts = (Part.opened(item, ls.workspace.position_codec) for item in params.cell_text_documents)
    _take_notebook(ls, params.notebook_document.uri, parts)


def _notebook_changed(ls: Server, params: types.DidChangeNotebookDocumentParams) -> None:
    if not ((view := ls.views.get(params.notebook_document.uri)) and (cells := params.change.cells)):
        return
    parts = {part.uri: part for part in view.buffer.parts}
    for item in (cells.structure and cells.structure.did_open) or ():
        parts[item.uri] = Part.opened(item, ls.workspace.position_codec)
    for content in cells.text_content or ():
        for change in content.changes:
            parts[content.document.uri] = parts[content.document.uri].changed(change, content.document.version)
    _take_notebook(ls, view.buffer.uri, parts.values())


def _notebook_closed(ls: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    ls.drop(params.notebook_document.uri)


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    found = ls.find(params.text_document.uri, params.position, params.position)
    return features.hover(found[0], found[1][0]) if found else None


def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    found = ls.find(params.text_document.uri, params.position, params.position)
    span = found and definitions.introduction(found[0], found[1][0])
    return found[0].buffer.location(span) if found and span else None


def _marks(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    found = ls.find(params.text_document.uri, params.range.start, params.range.end)
    return features.marks(found[0], params.text_document.uri, found[1]) if found else []


def _quick_fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    is_wanted = not params.context.only or types.CodeActionKind.QuickFix in params.context.only
    found = ls.find(params.text_document.uri, params.range.start, params.range.end)
    return actions.quick_fixes(*found) if found and is_wanted else []


def serve(options: Options) -> None:
    """On standard input and output, until the editor ends the conversation."""
    logging.getLogger("pygls").setLevel(
        logging.ERROR
    )  # it warns of each cancelled request that it has already answered
    # The folder in which an editor happens to start us must not widen any project, or lend it a configuration.
    os.chdir(OWN_FOLDER)
    gc.set_threshold(20_000, 2, 2)  # the command line hardly looks for garbage, but a server runs for days
    gc.freeze()  # what has been imported is never garbage
    server = Server(options)
    handlers: dict[str, Callable[..., object]] = {
        types.INITIALIZED: _initialized,
        types.TEXT_DOCUMENT_DID_OPEN: _opened,
        types.TEXT_DOCUMENT_DID_CHANGE: _changed,
        types.TEXT_DOCUMENT_DID_CLOSE: _closed,
        types.TEXT_DOCUMENT_DID_SAVE: _saved,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _saved,
        types.NOTEBOOK_DOCUMENT_DID_OPEN: _notebook_opened,
        types.NOTEBOOK_DOCUMENT_DID_CHANGE: _notebook_changed,
        types.NOTEBOOK_DOCUMENT_DID_CLOSE: _notebook_closed,
        types.TEXT_DOCUMENT_HOVER: _hover,
        types.TEXT_DOCUMENT_DEFINITION: _definition,
        types.TEXT_DOCUMENT_INLAY_HINT: _marks,
    }
    for method, handler in handlers.items():
        server.feature(method)(handler)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(
        _quick_fixes
    )
    with os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)  # so that nothing a subject prints reaches the editor as a message
        try:
            server.start_io(stdout=channel)
        finally:
            server.checker.stop()
