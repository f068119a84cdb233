"""The `mcp` command."""

import os
from functools import partial

import click

from gitmem.frontends.agent.hosts import PROJECT_VARIABLE
from gitmem.frontends.agent.mcp import STDIO
from gitmem.frontends.agent.opening import agent_folder, open_store
from gitmem.frontends.cli.app import App, command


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
    folders = map(os.environ.get, (PROJECT_VARIABLE, "CLAUDE_PROJECT_DIR"))
    folder = agent_folder(folders, os.getcwd())
    find = partial(
        open_store,
        named=app.store_folder,
        personal=app.personal,
        origin=STDIO,
        started_in=os.getcwd(),
    )
    store = find(folder)
    os.chdir(folder)
    from gitmem.frontends.agent.mcp.server import serve_stdio  # The SDK takes a second to load.

    serve_stdio(store, read_only=read_only, find=find)
