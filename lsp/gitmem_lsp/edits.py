"""The requests that change something: renames, code actions and commands."""

import inspect
import os
from functools import partial
from typing import Any, get_type_hints

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from gitmem.errors import GitmemError
from gitmem.frontends.editor import commands, renaming
from gitmem.frontends.editor.actions import actions
from gitmem.frontends.editor.results import TextChange
from gitmem_lsp import to_lsp
from gitmem_lsp.connection import explanation
from gitmem_lsp.handlers import Handlers
from gitmem_lsp.server import Server
from gitmem_lsp.syncing import ANY_FILE

handlers = Handlers()

_KINDS = ["quickfix", "refactor.extract", "refactor.rewrite"]


@handlers.on_file(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(
    server: Server, file: str, params: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    offset = server.documents.offset(file, params.position)
    for span, name, _ in server.ask(file, partial(renaming.renameable, offset=offset)):
        return types.PrepareRenamePlaceholder(server.documents.range(file, span), name)
    return None


@handlers.on_file(types.TEXT_DOCUMENT_RENAME)
def rename(server: Server, file: str, params: types.RenameParams) -> types.WorkspaceEdit | None:
    offset = server.documents.offset(file, params.position)
    try:
        changes = server.stores.ask(
            file,
            lambda doc: (one.rename(params.new_name) for one in renaming.renameable(doc, offset)),
            whole_store=True,
        )
    except GitmemError as error:
        raise _failure(explanation(error)) from None
    for change in changes:
        operations = server.can("workspace.workspace_edit.resource_operations", [])
        if change.moves and types.ResourceOperationKind.Rename not in operations:
            raise _failure("This editor cannot move a file in a rename. `gitmem mv` does it.")
        for new in change.moves.values():
            # Helix would rewrite the links, and then fail in silence to move into a new folder.
            os.makedirs(os.path.dirname(new), exist_ok=True)
        server.saving.proposed(change)
        return to_lsp.workspace_edit(server, change)
    return None


@handlers.on(types.WORKSPACE_WILL_RENAME_FILES, ANY_FILE)
def will_rename(server: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    file_of = server.documents.file
    pairs = ((file_of(one.old_uri), file_of(one.new_uri)) for one in params.files)
    moves = {old: new for old, new in pairs if old and new}
    if server.saving.is_carrying_out(moves):
        return None
    try:
        change = renaming.files_moving(server.stores, moves)
    except GitmemError as error:
        raise _failure(explanation(error)) from None
    server.saving.proposed(change)
    return to_lsp.workspace_edit(server, TextChange(change.splices)) if change.splices else None


@handlers.on_file(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_KINDS))
def code_actions(
    server: Server, file: str, params: types.CodeActionParams
) -> list[types.CodeAction] | list[types.Command]:
    span, only = server.documents.span(file, params.range), params.context.only
    kinds = tuple(f"{getattr(kind, 'value', kind)}." for kind in only or ())
    found = [
        to_lsp.code_action(server, file, action)
        for action in server.ask(file, partial(actions, span=span))
        if not kinds or f"{action.kind}.".startswith(kinds)
    ]
    if server.can("text_document.code_action.code_action_literal_support"):
        return found
    return [action.command for action in found if action.command]


def register_commands(server: Server) -> None:
    for name in commands.NAMES:
        # Not through `server.command`, which would convert the arguments by their annotations.
        server.protocol.fm.commands[to_lsp.COMMAND_PREFIX + name] = _handler(server, name)


def _handler(server: Server, name: str) -> Any:
    def handle(*arguments: Any) -> Any:
        method = getattr(server.commands, name)
        try:
            outcome = method(**_keywords(server, method, arguments))
        except GitmemError as error:
            # As a message, since some editors only log a command's failure.
            server.tell(explanation(error), types.MessageType.Error)
            return {"error": {"code": error.code, "message": error.message, "hint": error.hint}}
        return _carry_out(server, outcome)

    return handle


def _keywords(server: Server, method: Any, arguments: tuple[Any, ...]) -> dict[str, Any]:
    given = dict(arguments[0]) if arguments and isinstance(arguments[0], dict) else {}
    if file := server.documents.file(str(given.pop("uri", ""))):
        given["file"] = file
    given = {key: value for key, value in given.items() if value is not None}
    try:
        inspect.signature(method).bind(**given)
    except TypeError as error:
        raise JsonRpcInvalidParams(str(error).replace("'file'", "'uri'")) from None
    for key, kind in get_type_hints(method).items():
        if key in given and not isinstance(given[key], kind):
            raise JsonRpcInvalidParams(f"'{key}' has the wrong type")
    return given


def _carry_out(server: Server, outcome: commands.Outcome) -> Any:
    documents, message = server.documents, outcome.message
    if outcome.change:
        edit = to_lsp.workspace_edit(server, outcome.change)
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, "gitmem"))
    if outcome.show and server.can("window.show_document.support"):
        uri = documents.uri(outcome.show)
        server.window_show_document(types.ShowDocumentParams(uri, take_focus=True))
    elif outcome.show:
        message = f"{message} See {outcome.show}".strip()
    if message:
        server.tell(message)
    if outcome.locations is not None:
        return list(map(documents.location, outcome.locations))
    return _with_uris(server, outcome.result)


def _with_uris(server: Server, result: Any) -> Any:
    if isinstance(result, list):
        return [_with_uris(server, item) for item in result]
    if isinstance(result, dict) and "file" in result:
        result["uri"] = server.documents.uri(result.pop("file"))
    return result


def _failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed)
