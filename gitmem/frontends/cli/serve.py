"""Serves the web page, the JSON API and MCP over HTTP."""

from contextlib import suppress

import click

from gitmem.extras import needing
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.terminal import short_path


@command("serve", examples="gitmem serve\ngitmem serve --port 0 --read-only")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8787,
    metavar="N",
    help="The port on 127.0.0.1 (8787); 0 for any free one.",
)
@click.option("--read-only", is_flag=True, help="Refuse every write.")
def serve(app: App, port: int, read_only: bool) -> None:
    """Review, correct and explore memory in a web page, until interrupted.

    The first line printed is the page's address, with a token that `status` repeats. The JSON API
    and MCP at /mcp take it as `Authorization: Bearer TOKEN`. GITMEM_TOKEN sets a lasting one.
    """
    with needing("web"):
        from gitmem.frontends.web.server import listening

    with (
        suppress(KeyboardInterrupt),
        listening(app.store, port, read_only=read_only, alone=bool(app.named_store)) as server,
    ):
        app.show(server.serving, lambda serving: terminal.say(serving.url))
        where = short_path(server.serving.store)
        terminal.hint(f"Serving {where}{', read-only' if read_only else ''}. Ctrl+C stops.")
        server.serve_until_stopped()
