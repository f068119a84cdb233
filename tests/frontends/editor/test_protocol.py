"""The real program, spoken to by pytest-lsp with the capabilities of real editors."""

import asyncio
import json
import signal
import subprocess

import pytest
import pytest_lsp
from frontends.editor.editor import Editor, make_store
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from support import PROGRAM, git

FILES = {"pool.md": "# The pool\n\n## Limits\n", "a b.md": "🐛 [[pool]]\n"}


@pytest.fixture
def notes(tmp_path):
    return make_store(tmp_path / "notes", FILES)[0].path


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[str(PROGRAM), "lsp", "--stdio"]))
async def client(lsp_client: LanguageClient):
    yield
    await lsp_client.shutdown_session()


@pytest.mark.asyncio
@pytest.mark.filterwarnings("error::pytest_lsp.LspSpecificationWarning")
@pytest.mark.parametrize("editor", ["visual-studio-code", "neovim", "emacs"])
async def test_a_session(client, notes, editor):
    capabilities = client_capabilities(editor)
    for refreshed in ("workspace/codeLens/refresh", "workspace/inlayHint/refresh"):
        client.feature(refreshed)(lambda params: None)
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=notes.as_uri()))
    uri = (notes / "a b.md").as_uri()
    document = types.TextDocumentIdentifier(uri)
    item = types.TextDocumentItem(uri, "markdown", 1, FILES["a b.md"])
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    line = types.Range(types.Position(1, 0), types.Position(1, 0))
    typed = [types.TextDocumentContentChangePartial(line, "[[pool#Lim]]")]
    changed = types.VersionedTextDocumentIdentifier(2, uri)
    client.text_document_did_change(types.DidChangeTextDocumentParams(changed, typed))

    async with asyncio.timeout(30):
        while not client.diagnostics.get(uri):
            await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert [one.code for one in client.diagnostics[uri]] == ["broken-link"]
    on_name, on_anchor = types.Position(1, 3), types.Position(1, 10)
    hover = await client.text_document_hover_async(types.HoverParams(document, on_name))
    assert "The pool" in hover.contents.value
    (jump,) = await client.text_document_definition_async(types.DefinitionParams(document, on_name))
    assert jump.target_uri == (notes / "pool.md").as_uri()
    offered = await client.text_document_completion_async(
        types.CompletionParams(document, on_anchor)
    )
    assert [one.text_edit.new_text for one in offered.items] == ["Limits"]
    links = await client.text_document_document_link_async(types.DocumentLinkParams(document))
    lenses = await client.text_document_code_lens_async(types.CodeLensParams(document))
    assert (len(links), lenses[0].command.title) == (2, "0 backlinks")
    asked = types.CodeActionParams(document, line, types.CodeActionContext([]))
    assert "Retire this memory" in [
        one.title for one in await client.text_document_code_action_async(asked)
    ]
    assert client.messages == []


def framed(*messages):
    bodies = [
        one if isinstance(one, str) else json.dumps({"jsonrpc": "2.0", **one}) for one in messages
    ]
    return "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()


def errors_in(output):
    """The error code of each answer, or None."""
    parts = output.split(b"Content-Length")[1:]
    answers = (json.loads(part.partition(b"\r\n\r\n")[2]) for part in parts)
    return [one.get("error", {}).get("code") for one in answers]


def test_requests_are_refused_before_initialize_and_after_shutdown(notes):
    symbols = {"method": "workspace/symbol", "params": {"query": ""}}
    initialize = {"method": "initialize", "params": {"capabilities": {}}}
    requests = [symbols, initialize, initialize, symbols, {"method": "shutdown"}, symbols]
    numbered = ({"id": number, **one} for number, one in enumerate(requests))
    messages = framed({"method": "initialized", "params": {}}, *numbered, {"method": "exit"})
    done = subprocess.run([PROGRAM, "lsp"], input=messages, capture_output=True, timeout=60)
    assert errors_in(done.stdout) == [-32002, None, -32600, None, None, -32600]
    assert done.returncode == 0


def test_bad_messages_are_survived_and_closing_the_input_ends_it_with_saves_committed(notes):
    (notes / "pool.md").write_text("Saved.")
    document = {"textDocument": {"uri": (notes / "pool.md").as_uri()}}
    messages = framed(
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        "{not json",
        {"id": 2, "method": "textDocument/hover", "params": {**document, "position": {"line": -1}}},
        {"id": 3, "method": "no/such/method", "params": {}},
        {"method": "textDocument/didSave", "params": document},
    )
    done = subprocess.run([PROGRAM, "lsp"], input=messages, capture_output=True, timeout=60)
    assert errors_in(done.stdout) == [None, -32602, -32601]
    assert done.returncode == 0
    assert git(notes, "log", "-1", "--format=%s") == "Edit pool by hand"


def test_a_signal_ends_it():
    with subprocess.Popen(
        [PROGRAM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdin.write(
            framed({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
        )
        server.stdin.flush()
        assert server.stdout.readline().startswith(b"Content-Length")
        server.send_signal(signal.SIGTERM)
        assert server.wait(30) == 130


def test_a_client_may_name_values_that_lsprotocol_does_not_know(notes):
    hover = {"contentFormat": ["asciidoc", "markdown"]}
    editor = Editor(notes, capabilities={"textDocument": {"hover": hover}})
    try:
        assert "**The pool**" in editor.open("a b.md").at("pool").hover()
    finally:
        editor.quit()


def test_an_empty_store_option_leaves_the_choice_to_the_environment(notes, tmp_path, monkeypatch):
    monkeypatch.setenv("GITMEM_STORE", str(notes))
    messages = framed(
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "workspace/symbol", "params": {"query": "pool"}},
    )
    command = [PROGRAM, "lsp", "--store", ""]
    done = subprocess.run(command, input=messages, capture_output=True, cwd=tmp_path, timeout=60)
    answers = [
        json.loads(part.partition(b"\r\n\r\n")[2])
        for part in done.stdout.split(b"Content-Length")[1:]
    ]
    (symbols,) = [one["result"] for one in answers if one.get("id") == 2]
    assert {one["location"]["uri"] for one in symbols} == {(notes / "pool.md").as_uri()}
