"""The requests that change nothing."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from lsprotocol import types

from gitmem.frontends.editor import annotations, navigation, outline
from gitmem.frontends.editor.cards import card_of
from gitmem.frontends.editor.completion import completions
from gitmem.frontends.editor.completion.items import MOST_ITEMS
from gitmem.frontends.editor.hover import hover
from gitmem.frontends.editor.results import Location
from gitmem_lsp import to_lsp
from gitmem_lsp.handlers import Handlers
from gitmem_lsp.server import Server

handlers = Handlers()


@handlers.on_file(types.TEXT_DOCUMENT_HOVER)
def hovering(server: Server, file: str, params: types.HoverParams) -> types.Hover | None:
    offset = server.documents.offset(file, params.position)
    if not (found := server.ask(file, partial(hover, offset=offset))):
        return None
    formats = server.can("text_document.hover.content_format", [])
    contents = to_lsp.markup([one.card for one in found], formats)
    return types.Hover(contents, server.documents.range(file, found[0].span))


@handlers.on_file(types.TEXT_DOCUMENT_DEFINITION)
def definition(
    server: Server, file: str, params: types.DefinitionParams
) -> list[types.Location] | list[types.LocationLink] | None:
    offset = server.documents.offset(file, params.position)
    from_code = server.settings["gotoFromCode"]
    jumps = server.ask(file, partial(navigation.definition, offset=offset, from_code=from_code))
    places = [server.documents.location(jump.target) for jump in jumps]
    if not server.can("text_document.definition.link_support"):
        return places or None
    return [
        types.LocationLink(one.uri, one.range, one.range, server.documents.range(file, jump.origin))
        for jump, one in zip(jumps, places, strict=True)
    ] or None


@handlers.on_file(types.TEXT_DOCUMENT_REFERENCES)
def references(server: Server, file: str, params: types.ReferenceParams) -> list[types.Location]:
    offset = server.documents.offset(file, params.position)
    declared = params.context.include_declaration
    feature = partial(navigation.references, offset=offset, with_declaration=declared)
    return list(map(server.documents.location, server.ask(file, feature, whole_store=True)))


@handlers.on_file(types.TEXT_DOCUMENT_DOCUMENT_LINK)
def document_links(server: Server, file: str, _: object) -> list[types.DocumentLink]:
    links = []
    for origin, target in server.ask(file, navigation.document_links):
        line = server.documents.position(target.file, target.span[0]).line
        uri = server.documents.uri(target.file) + (f"#L{line + 1}" if line else "")
        links.append(types.DocumentLink(server.documents.range(file, origin), uri))
    return links


@handlers.on_file(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(
    server: Server, file: str, _: object
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    def flat(sections: list[outline.Section], container: str) -> Iterator[outline.OutlineSymbol]:
        for name, span, _, children in sections:
            yield outline.OutlineSymbol(name, container, Location(file, span), True, False)
            yield from flat(children, name)

    sections = server.ask(file, outline.outline)
    if server.can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [to_lsp.document_symbol(server, file, section) for section in sections]
    return [to_lsp.symbol(server, one) for one in flat(sections, "")]


@handlers.on(types.WORKSPACE_SYMBOL)
def symbols(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    found = server.stores.ask_stores(partial(outline.symbols, query=params.query))
    return [to_lsp.symbol(server, one) for one in found]


@handlers.on_file(types.TEXT_DOCUMENT_FOLDING_RANGE)
def folding(server: Server, file: str, _: object) -> list[types.FoldingRange] | None:
    folds = []
    for span in sorted(server.ask(file, outline.folds)):
        range = server.documents.range(file, span)
        if range.start.line < range.end.line:
            folds.append(types.FoldingRange(range.start.line, range.end.line))
    # After an empty list, VS Code would no longer fold other files by their indentation.
    return folds[: server.can("text_document.folding_range.range_limit", None)] or None


@handlers.on_file(
    types.TEXT_DOCUMENT_COMPLETION,
    types.CompletionOptions(["[", "#", "(", "^", "!"], resolve_provider=True),
)
def completion(server: Server, file: str, params: types.CompletionParams) -> types.CompletionList:
    offset = server.documents.offset(file, params.position)
    found = server.ask(
        file, lambda doc: islice(completions(doc, offset), MOST_ITEMS), whole_store=True
    )
    items = list(to_lsp.completion_items(server, file, found[:MOST_ITEMS]))
    # Mark the list incomplete, so that the editor asks again after each letter.
    return types.CompletionList(bool(items), items)


@handlers.on(types.COMPLETION_ITEM_RESOLVE)
def completion_details(server: Server, item: types.CompletionItem) -> types.CompletionItem:
    if isinstance(item.data, dict) and (file := server.documents.file(item.data.get("uri", ""))):
        cards = server.ask(file, lambda doc: [card_of(doc.store, doc.row)] if doc.row else [])
        formats = server.can("text_document.completion.completion_item.documentation_format", [])
        item.documentation = to_lsp.markup(cards, formats)
    return item


@handlers.on_file(types.TEXT_DOCUMENT_CODE_LENS)
def code_lenses(server: Server, file: str, _: object) -> list[types.CodeLens]:
    return [
        types.CodeLens(server.documents.range(file, (at, at)), to_lsp.command(server, command))
        for at, command in server.ask(file, annotations.lenses)
    ]


@handlers.on_file(types.TEXT_DOCUMENT_INLAY_HINT)
def inlay_hints(server: Server, file: str, params: types.InlayHintParams) -> list[types.InlayHint]:
    within = server.documents.span(file, params.range)
    return [
        types.InlayHint(server.documents.position(file, offset), text, padding_left=True)
        for offset, text in server.ask(file, partial(annotations.hints, within=within))
    ]
