"""The editor features' answers in the protocol's types, as far as the client understands them."""

from collections.abc import Iterator

from lsprotocol import types

from gitmem.frontends.editor.actions import Action
from gitmem.frontends.editor.cards import Card
from gitmem.frontends.editor.completion.items import Suggestion
from gitmem.frontends.editor.diagnostics import Diagnostic
from gitmem.frontends.editor.outline import OutlineSymbol, Section
from gitmem.frontends.editor.results import EditorCommand, TextChange
from gitmem_lsp.connection import EditorConnection

COMMAND_PREFIX = "gitmem."

_ITEM_KINDS = {
    "memory": types.CompletionItemKind.File,
    "heading": types.CompletionItemKind.Reference,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
}


def markup(cards: list[Card], formats: list[types.MarkupKind]) -> types.MarkupContent:
    if types.MarkupKind.Markdown in formats:
        text = "\n\n---\n\n".join(card.as_markdown() for card in cards)
        return types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.MarkupContent(types.MarkupKind.PlainText, "\n\n\n".join(map(Card.as_text, cards)))


def diagnostic(editor: EditorConnection, file: str, found: Diagnostic) -> types.Diagnostic:
    result = types.Diagnostic(
        editor.documents.range(file, found.span),
        found.message,
        types.DiagnosticSeverity[found.severity.title()],
        code=found.code,
        source="gitmem",
    )
    tags = editor.can("text_document.publish_diagnostics.tag_support.value_set", [])
    if found.code == "inactive-link" and types.DiagnosticTag.Deprecated in tags:
        result.tags = [types.DiagnosticTag.Deprecated]
    if found.related and editor.can("text_document.publish_diagnostics.related_information"):
        place = editor.documents.location(found.related)
        result.related_information = [types.DiagnosticRelatedInformation(place, "The memory")]
    return result


def completion_items(
    editor: EditorConnection, file: str, items: list[Suggestion]
) -> Iterator[types.CompletionItem]:
    text = editor.buffers.text_of(file)
    has_tags = editor.can("text_document.completion.completion_item.tag_support")
    for rank, item in enumerate(items):
        yield types.CompletionItem(
            item.label,
            kind=_ITEM_KINDS[item.kind],
            tags=[types.CompletionItemTag.Deprecated] if item.inactive and has_tags else None,
            detail=item.detail or None,
            sort_text=f"{rank:03}",
            # Editors filter by this. With the typed text in it, they keep matches by alias.
            filter_text=f"{text[slice(*item.span)]} {item.label}".strip(),
            text_edit=types.TextEdit(editor.documents.range(file, item.span), item.text),
            command=item.then and command(editor, item.then),
            data=item.file and {"uri": editor.documents.uri(item.file)},
        )


def document_symbol(editor: EditorConnection, file: str, section: Section) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        section.name,
        types.SymbolKind.String,
        editor.documents.range(file, section.span),
        editor.documents.range(file, section.name_span),
        children=[document_symbol(editor, file, child) for child in section.children],
    )


def symbol(editor: EditorConnection, found: OutlineSymbol) -> types.SymbolInformation:
    is_tagged = found.inactive and editor.can("workspace.symbol.tag_support")
    return types.SymbolInformation(
        editor.documents.location(found.location),
        found.name,
        types.SymbolKind.String if found.is_heading else types.SymbolKind.File,
        tags=[types.SymbolTag.Deprecated] if is_tagged else None,
        container_name=found.container or None,
    )


def command(editor: EditorConnection, given: EditorCommand) -> types.Command:
    arguments = {"uri": editor.documents.uri(given.file), **given.arguments}
    return types.Command(given.title, COMMAND_PREFIX + given.name, arguments=[arguments])


def code_action(editor: EditorConnection, file: str, action: Action) -> types.CodeAction:
    result = types.CodeAction(action.title, action.kind)
    if action.fixes:
        result.diagnostics = [diagnostic(editor, file, action.fixes)]
    if isinstance(action.effect, TextChange):
        result.edit = workspace_edit(editor, action.effect)
    else:
        result.command = command(editor, action.effect)
    return result


def workspace_edit(editor: EditorConnection, change: TextChange) -> types.WorkspaceEdit:
    documents, buffers = editor.documents, editor.buffers
    edits = {
        file: [types.TextEdit(documents.range(file, one[:2]), one.text) for one in splices]
        for file, splices in change.splices.items()
    }
    if not (change.moves or editor.can("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit({documents.uri(file): edits[file] for file in edits})
    steps: list[types.TextDocumentEdit | types.RenameFile] = []
    for file in edits:
        version = buffers[file].version if file in buffers else None
        name = types.OptionalVersionedTextDocumentIdentifier(documents.uri(file), version)
        steps.append(types.TextDocumentEdit(name, edits[file]))
    for old, new in change.moves.items():
        steps.append(types.RenameFile(documents.uri(old), documents.uri(new)))
    return types.WorkspaceEdit(document_changes=steps)
