"""The `mcp` command."""

import os

import click

from gitmem.agent.hosts import PROJECT_VARIABLE
from gitmem.agent.opening import open_store
from gitmem.cli.app import App, command


@command(
    "mcp",
    examples="""
    gitmem mcp
    gitmem mcp --read-only
    """,
)
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
def mcp(app: App, read_only: bool) -> None:
    """Serve memories to an agent, by MCP on standard input and output.

    `gitmem connect` has the host run this. It ends when its input closes.
    """
    from gitmem.agent.mcp.server import STDIO, serve_stdio

    folders = map(os.environ.get, (PROJECT_VARIABLE, "CLAUDE_PROJECT_DIR"))
    serve_stdio(open_store(folders, app.store_folder, app.personal, STDIO), read_only=read_only)
