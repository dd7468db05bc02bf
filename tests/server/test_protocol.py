"""The server as an editor meets it. One server serves all of these tests, each of which has a folder of its own."""

import asyncio
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity, Position, Range
from pytest_lsp import ClientServerConfig, LanguageClient

pytestmark = pytest.mark.asyncio(loop_scope="module")

COMMAND = [sys.executable, "-m", "percproof", "server", "--jobs", "1"]
WRONG, RIGHT = "(x+1)^2 = x^2 + 3x + 1", "(x+1)^2 = x^2 + 2x + 1"
EVERYWHERE = Range(Position(0, 0), Position(999, 0))
SUBJECT = """from pathlib import Path
from percproof.subjects import Subject
Path(__file__).with_name("loaded").touch()
print("Content-Length: 5")
SUBJECT = Subject(name="own", terms=["own"])
"""


async def initialised(client):
    await client.initialize_session(types.InitializeParams(types.ClientCapabilities()))


@pytest_lsp.fixture(scope="module", config=ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: LanguageClient):
    await initialised(lsp_client)
    yield
    await lsp_client.shutdown_session()


@pytest_lsp.fixture(scope="module", config=ClientServerConfig(server_command=[*COMMAND, "--trust-config"]))
async def trusting(lsp_client: LanguageClient):
    await initialised(lsp_client)
    yield
    await lsp_client.shutdown_session()


async def eventually(question):
    async with asyncio.timeout(200):  # so that a hang fails the test
        while not (answer := await found if asyncio.iscoroutine(found := question()) else found):
            await asyncio.sleep(0.02)
    return answer


class Editor:
    """One open text. It counts in UTF-16, as the protocol does."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.identifier = types.TextDocumentIdentifier(uri)

    def item(self, language="markdown"):
        return types.TextDocumentItem(self.uri, language, self.version, self.text)

    def range_of(self, part):
        def position(before):
            return Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)

        before = self.text[: self.text.index(part)]
        return Range(position(before), position(before + part))

    def offset(self, position):
        lines = self.text.split("\n")
        start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return len("\n".join([*lines[: position.line], start]))

    def change(self, where, new):
        self.text = self.text[: self.offset(where.start)] + new + self.text[self.offset(where.end) :]
        self.version += 1
        identifier = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        return identifier, [types.TextDocumentContentChangePartial(where, new)]

    def replace(self, old, new):
        where = old if isinstance(old, Range) else self.range_of(old)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(*self.change(where, new)))

    async def diagnostics(self, *codes):
        """Waits until they are these. A problem has no code."""
        await eventually(lambda: [one.code for one in self.client.diagnostics.get(self.uri, [self])] == list(codes))
        return self.client.diagnostics[self.uri]

    code = "none published"

    async def marks(self):
        hints = await self.client.text_document_inlay_hint_async(types.InlayHintParams(self.identifier, EVERYWHERE))
        return sorted(hint.position.line for hint in hints)

    async def marked(self, *lines):
        async def is_so():
            return await self.marks() == list(lines)

        await eventually(is_so)

    async def actions(self, only=None):
        params = types.CodeActionParams(self.identifier, EVERYWHERE, types.CodeActionContext([], only))
        return await self.client.text_document_code_action_async(params)

    async def apply(self, title):
        async def offered():
            return [action for action in await self.actions() if action.title.startswith(title)]

        (action,) = await eventually(offered)
        (edit,) = action.edit.changes[self.uri]
        self.replace(edit.range, edit.new_text)

    async def hover(self, part):
        params = types.HoverParams(self.identifier, self.range_of(part).start)
        return (await eventually(lambda: self.client.text_document_hover_async(params))).contents.value

    def save(self):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.identifier))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))


def opened(client, path: Path, text):
    editor = Editor(client, path.as_uri(), text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(editor.item()))
    return editor


@pytest.mark.parametrize("start", ["", "\ufeff", "A page\x0cbreak\u2028.\r\n\r\n"])
async def test_an_error_is_marked_on_its_exact_span_until_it_is_mended(client, tmp_path, start):
    (tmp_path / "é 1.md").write_text("What is saved does not count.")
    editor = opened(client, tmp_path / "é 1.md", f"{start}展开 😀𝑥 得到 $${WRONG}$$\r\n")
    (found,) = await editor.diagnostics("refuted")
    assert (found.range, found.severity) == (editor.range_of(WRONG), DiagnosticSeverity.Error)
    assert "witness: x = " in found.message
    await editor.apply("Fix")
    assert RIGHT in editor.text
    await editor.diagnostics()
    editor.replace("2x", "5x")
    await editor.diagnostics("refuted")
    editor.close()
    await editor.diagnostics()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"Then $1 + 1 = 2$, and so ${WRONG}$, as claimed."),
        ("a.md", f"Then $1 + 1 = 2$, and so\n\n$$\n{WRONG}\n$$\n"),
        ("a.tex", f"Then $1 + 1 = 2$, and so ${WRONG}$, as claimed."),
        ("a.tex", f"Then $1 + 1 = 2$, and so\n  \\[ {WRONG} \\]\n"),
    ],
)
async def test_ignoring_silences_that_step_and_no_other(client, tmp_path, name, text):
    editor = opened(client, tmp_path / name, text)
    await editor.diagnostics("refuted")
    assert not await editor.actions([types.CodeActionKind.SourceFixAll])
    assert not any(action.is_preferred for action in await editor.actions())
    await editor.apply("Ignore: shown")
    await editor.diagnostics()
    assert "ignored: shown as a mistake" in await editor.hover("3x")
    assert (await editor.hover("1 + 1")).startswith("proved")


async def test_the_directive_that_was_tried_confirms_its_step(client, tmp_path):
    editor = opened(client, tmp_path / "a.md", "Hence $$\\sqrt{x^2} = x$$\n")
    await editor.apply("Add <!-- percproof: assume")
    await editor.marked(2)


async def test_hover_shows_the_reading_the_verdict_and_the_assumptions(client, tmp_path):
    editor = opened(client, tmp_path / "a.md", "Let $x > 0$.\n\nThen $$\\sqrt{x^2} = x$$\n")
    text = await editor.hover("sqrt")
    assert text.startswith("proved") and "read as: √" in text and "(line 1)" in text


async def test_a_mark_vanishes_as_soon_as_what_it_rests_on_is_edited(client, tmp_path):
    words = "Words.\n\n" * 3
    editor = opened(client, tmp_path / "a.md", f"So ${RIGHT}$.\n\n{words}Let $y > 0$.\n\nThen $$\\sqrt{{y^2}} = y$$\n")
    await editor.marked(0, 10)
    editor.replace("> 0", "< 0")
    assert await editor.marks() == [0]
    await editor.diagnostics("refuted")
    assert await editor.marks() == [0]
    editor.replace("< 0", "> 1")
    await editor.marked(0, 10)


async def test_a_symbol_leads_to_where_it_was_last_introduced(client, tmp_path):
    text = "Let $f(x) = x$.\n\nNow let $f(x) = 2x$.\n\nLet $A$ be a matrix.\n\nThen $f(3) = 6$, unlike $A$ or $q$.\n"
    editor = opened(client, tmp_path / "a.md", text)
    await editor.marked(6)

    async def line_of(part):
        params = types.DefinitionParams(editor.identifier, editor.range_of(part).start)
        found = await client.text_document_definition_async(params)
        return found and found.range.start.line

    await eventually(lambda: line_of("f(3)"))
    assert [await line_of(part) for part in ("f(3)", "A$ or", "q$", "unlike")] == [2, 4, None, None]


@pytest.mark.parametrize("typed", ["$$x = \\frac{1}{$$", "$$x = ", "$x = ", "\\begin{align} x &= "])
async def test_a_half_typed_formula_costs_only_itself(client, tmp_path, typed):
    editor = opened(client, tmp_path / "a.md", f"Here {typed}\n\nThen $${WRONG}$$\n\nAlso $${RIGHT}$$\n")
    await editor.marked(4)
    assert [one.range for one in client.diagnostics[editor.uri] if one.code] == [editor.range_of(WRONG)]


async def test_only_the_last_of_many_quick_edits_counts(client, tmp_path):
    editor = opened(client, tmp_path / "a.md", "Then $$(x+1)^2 = x^2 + 10x + 1$$\n")
    for factor in range(10, 40):
        editor.replace(f" {factor}x", f" {factor + 1}x")
        await asyncio.sleep(0.01 * (factor % 9))
    editor.replace(" 40x", " 2x")
    await editor.marked(0)
    await editor.diagnostics()


async def test_a_chapter_has_the_macros_of_its_main_file_and_follows_them(client, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/one.tex").write_text("")
    main = r"\documentclass{book}\newcommand{\k}{%d}\begin{document}\input{parts/one}\end{document}"
    (tmp_path / "main.tex").write_text(main % 3)
    editor = opened(client, tmp_path / "parts/one.tex", r"Then \[(x+1)^2 = x^2 + \k x + 1\]")
    await editor.diagnostics("refuted")
    (tmp_path / "main.tex").write_text(main % 2)
    event = types.FileEvent((tmp_path / "main.tex").as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.marked(0)


async def test_it_follows_the_configuration_and_outlives_a_broken_one(client, tmp_path):
    editor = opened(client, tmp_path / "a.md", f"Then $${WRONG}$$\n")
    await editor.diagnostics("refuted")
    entry = f'{{"text": "{WRONG}", "verdict": "refuted"}}'
    (tmp_path / "known.json").write_text(f'{{"version": 1, "files": {{"a.md": [{entry}]}}}}')
    for text, codes in [
        ("exclude = [", [None]),
        ('exclude = ["a.*"]', []),
        ("", ["refuted"]),
        ('baseline = "known.json"', []),
    ]:
        (tmp_path / "percproof.toml").write_text(text)
        editor.save()
        await editor.diagnostics(*codes)


async def test_python_in_the_workspace_runs_only_if_the_user_has_said_so(client, trusting, tmp_path):
    (tmp_path / "own.py").write_text(SUBJECT)
    (tmp_path / "percproof.toml").write_text('subjects = ["own.py"]')
    found = await opened(client, tmp_path / "a.md", f"Then $${WRONG}$$\n").diagnostics("refuted", None)
    assert "--trust-config" in found[1].message
    assert f"file {tmp_path / 'own.py'}." in found[1].message
    assert not (tmp_path / "loaded").exists()
    await opened(trusting, tmp_path / "a.md", f"Then $${WRONG}$$\n").diagnostics("refuted")
    assert (tmp_path / "loaded").exists()


async def test_a_notebooks_cells_are_one_document(client, tmp_path):
    uri = (tmp_path / "a.ipynb").as_uri()
    texts = ["Let $y < 0$.", f"print('$${WRONG}$$')", "😀\n\nThen $$\\sqrt{y^2} = y$$"]
    first, code, last = editors = [Editor(client, f"cell:/a.ipynb#{n}", text) for n, text in enumerate(texts)]
    kinds = types.NotebookCellKind
    cells = [types.NotebookCell(kinds.Code if one is code else kinds.Markup, one.uri) for one in editors]
    notebook = types.NotebookDocument(uri, "jupyter-notebook", 1, cells)
    client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, [one.item() for one in editors]))

    def change(**how):
        event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**how))
        identifier = types.VersionedNotebookDocumentIdentifier(2, uri)
        client.notebook_document_did_change(types.DidChangeNotebookDocumentParams(identifier, event))

    assert (await last.diagnostics("refuted"))[0].range == last.range_of("\\sqrt{y^2} = y")
    await code.diagnostics()
    change(text_content=[types.NotebookDocumentCellContentChanges(*first.change(first.range_of("<"), ">"))])
    await last.marked(2)
    removal = types.NotebookCellArrayChange(0, 1)
    change(structure=types.NotebookDocumentCellChangeStructure(removal, did_close=[first.identifier]))
    await last.marked()
    assert not (await last.hover("sqrt")).startswith("proved")
