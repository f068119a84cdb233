"""What the editor tells the server: its folders, settings, buffers and saves."""

from concurrent.futures import Future
from typing import Any

from lsprotocol import types

from gitmem_lsp.handlers import Handlers
from gitmem_lsp.server import Server

handlers = Handlers()

ANY_FILE = types.FileOperationRegistrationOptions(
    [
        types.FileOperationFilter(types.FileOperationPattern(glob, kind), "file")
        for glob, kind in [
            ("**/*.{md,MD}", types.FileOperationPatternKind.File),
            ("**", types.FileOperationPatternKind.Folder),
        ]
    ]
)


@handlers.on(types.INITIALIZE)
def initialize(server: Server, params: types.InitializeParams) -> None:
    server.documents.encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
    folders_changed(server, None)
    server.configure(params.initialization_options)


@handlers.on(types.INITIALIZED)
def initialized(server: Server, _: object) -> None:
    def take(answer: Future[Any]) -> None:
        if not answer.cancelled() and not answer.exception() and answer.result():
            server.configure(answer.result()[0])

    if server.can("workspace.configuration"):
        wanted = types.ConfigurationParams([types.ConfigurationItem(section="gitmem")])
        server.workspace_configuration(wanted).add_done_callback(take)


@handlers.on(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def configuration_changed(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if params.settings:
        server.configure(params.settings)
    else:
        initialized(server, None)


@handlers.on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def folders_changed(server: Server, params: object) -> None:
    uris = [folder.uri for folder in server.workspace.folders.values()]
    if not (uris or params) and server.workspace.root_uri:
        uris = [server.workspace.root_uri]
    server.stores.folders = list(filter(None, map(server.documents.file, uris)))


@handlers.on(types.SHUTDOWN)
def shutdown(server: Server, _: None) -> None:
    """Commit now, as an editor gives a server little time to exit."""
    server.timers.close()
    server.saving.commit_all()


@handlers.on_file(types.TEXT_DOCUMENT_DID_OPEN)
def opened(server: Server, file: str, params: types.DidOpenTextDocumentParams) -> None:
    server.documents.open(file, params.text_document)
    server.publisher.edited(file)


@handlers.on_file(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(server: Server, file: str, params: types.DidChangeTextDocumentParams) -> None:
    if file in server.buffers:
        server.documents.change(file, params.text_document.version, params.content_changes)
        server.publisher.edited(file)
        server.saving.typed(file)


@handlers.on_file(types.TEXT_DOCUMENT_DID_SAVE, types.SaveOptions(include_text=False))
def saved(server: Server, file: str, _: object) -> None:
    if file in server.buffers:
        server.buffers.saved(file)
    server.saving.saved(file)
    server.store_changed()


@handlers.on_file(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(server: Server, file: str, _: object) -> None:
    server.buffers.pop(file, None)
    server.saving.closed(file)
    server.publisher.edited(file)


@handlers.on(types.WORKSPACE_DID_DELETE_FILES, ANY_FILE)
def deleted(server: Server, params: types.DeleteFilesParams) -> None:
    for file in filter(None, (server.documents.file(one.uri) for one in params.files)):
        server.saving.deleted(file)
