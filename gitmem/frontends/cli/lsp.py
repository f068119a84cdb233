"""The language server."""

import os

import click

from gitmem.cli.app import App, command
from gitmem.home import absolute, personal_folder


@command("lsp", examples="gitmem lsp\ngitmem lsp --store ~/notes")
@click.option("--stdio", is_flag=True, help="Changes nothing. Some editors pass it.")
def lsp(app: App, stdio: bool) -> None:
    """Run the language server, for an editor.

    It talks on standard input and output, and finds the store of each file that is opened.
    With --store, `[[name]]` in any file is looked up there first.
    """
    from gitmem_lsp import serve

    named = (
        personal_folder() if app.personal else app.store_folder or os.environ.get("GITMEM_STORE")
    )
    click.get_current_context().exit(serve(absolute(named) if named else None))
