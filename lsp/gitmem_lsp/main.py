"""Puts the server together from its handlers."""

from gitmem_lsp import changing, reading, syncing
from gitmem_lsp.server import Server


def make_server(named_store: str | None) -> Server:
    server = Server(named_store)
    for module in (syncing, reading, changing):
        module.handlers.register(server)
    changing.register_commands(server)
    return server
