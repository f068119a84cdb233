"""The editor features' answers in the protocol's types, as far as the client understands them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from gitmem.errors import GitmemError
from gitmem.ide.actions import Action
from gitmem.ide.cards import Card
from gitmem.ide.completion.items import Item
from gitmem.ide.diagnostics import Finding
from gitmem.ide.outline import Section, Symbol
from gitmem.ide.results import Change, Command

if TYPE_CHECKING:
    from gitmem_lsp.server import Server

COMMAND_PREFIX = "gitmem."

_ITEM_KINDS = {
    "memory": types.CompletionItemKind.File,
    "heading": types.CompletionItemKind.Reference,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
}


def explanation(error: GitmemError) -> str:
    return f"{error.message.rstrip('.')}. {error.hint}".strip()


def markup(cards: list[Card], formats: list[types.MarkupKind]) -> types.MarkupContent:
    if types.MarkupKind.Markdown in formats:
        text = "\n\n---\n\n".join(card.as_markdown() for card in cards)
        return types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.MarkupContent(types.MarkupKind.PlainText, "\n\n\n".join(map(Card.as_text, cards)))


def diagnostic(server: "Server", file: str, found: Finding) -> types.Diagnostic:
    result = types.Diagnostic(
        server.documents.range(file, found.span),
        found.message,
        types.DiagnosticSeverity[found.severity.title()],
        code=found.code,
        source="gitmem",
    )
    tags = server.can("text_document.publish_diagnostics.tag_support.value_set", [])
    if found.code == "inactive-link" and types.DiagnosticTag.Deprecated in tags:
        result.tags = [types.DiagnosticTag.Deprecated]
    if found.related and server.can("text_document.publish_diagnostics.related_information"):
        place = server.documents.location(found.related)
        result.related_information = [types.DiagnosticRelatedInformation(place, "The memory")]
    return result


def completion_items(
    server: "Server", file: str, items: list[Item]
) -> Iterator[types.CompletionItem]:
    text = server.stores.buffers.text_of(file)
    has_tags = server.can("text_document.completion.completion_item.tag_support")
    for rank, item in enumerate(items):
        yield types.CompletionItem(
            item.label,
            kind=_ITEM_KINDS[item.kind],
            tags=[types.CompletionItemTag.Deprecated] if item.inactive and has_tags else None,
            detail=item.detail or None,
            sort_text=f"{rank:03}",
            # The editor filters again, by other rules, and must keep what an alias matched.
            filter_text=f"{text[slice(*item.span)]} {item.label}".strip(),
            text_edit=types.TextEdit(server.documents.range(file, item.span), item.text),
            command=item.then and command(server, item.then),
            data=item.file and {"uri": server.documents.uri(item.file)},
        )


def document_symbol(server: "Server", file: str, section: Section) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        section.name,
        types.SymbolKind.String,
        server.documents.range(file, section.span),
        server.documents.range(file, section.name_span),
        children=[document_symbol(server, file, child) for child in section.children],
    )


def symbol(server: "Server", found: Symbol) -> types.SymbolInformation:
    is_tagged = found.inactive and server.can("workspace.symbol.tag_support")
    return types.SymbolInformation(
        server.documents.location(found.location),
        found.name,
        types.SymbolKind.String if found.is_heading else types.SymbolKind.File,
        tags=[types.SymbolTag.Deprecated] if is_tagged else None,
        container_name=found.container or None,
    )


def command(server: "Server", given: Command) -> types.Command:
    arguments = {"uri": server.documents.uri(given.file), **given.arguments}
    return types.Command(given.title, COMMAND_PREFIX + given.name, arguments=[arguments])


def code_action(server: "Server", file: str, action: Action) -> types.CodeAction:
    result = types.CodeAction(action.title, action.kind)
    if action.mends:
        result.diagnostics = [diagnostic(server, file, action.mends)]
    if isinstance(action.does, Change):
        result.edit = workspace_edit(server, action.does)
    else:
        result.command = command(server, action.does)
    return result


def workspace_edit(server: "Server", change: Change) -> types.WorkspaceEdit:
    documents, buffers = server.documents, server.stores.buffers
    edits = {
        file: [types.TextEdit(documents.range(file, one[:2]), one.text) for one in splices]
        for file, splices in change.splices.items()
    }
    if not (change.moves or server.can("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit({documents.uri(file): edits[file] for file in edits})
    steps: list[types.TextDocumentEdit | types.RenameFile] = []
    for file in edits:
        version = buffers[file].version if file in buffers else None
        name = types.OptionalVersionedTextDocumentIdentifier(documents.uri(file), version)
        steps.append(types.TextDocumentEdit(name, edits[file]))
    for old, new in change.moves.items():
        steps.append(types.RenameFile(documents.uri(old), documents.uri(new)))
    return types.WorkspaceEdit(document_changes=steps)
