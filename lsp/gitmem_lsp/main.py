"""Puts the server together from its handlers."""

from gitmem_lsp import edits, lookups, syncing
from gitmem_lsp.server import Server


def make_server(named_store: str | None) -> Server:
    server = Server(named_store)
    for module in (syncing, lookups, edits):
        module.handlers.register(server)
    edits.register_commands(server)
    return server


def serve(named_store: str | None) -> int:
    return make_server(named_store).serve()
