"""The `lsp` command."""

import click

from gitmem.frontends.cli.app import App, command


@command("lsp", examples="gitmem lsp\ngitmem lsp --store ~/notes")
@click.option("--stdio", is_flag=True, help="Changes nothing. Some editors pass it.")
def lsp(app: App, stdio: bool) -> None:
    """Run the language server, for an editor.

    It talks on standard input and output, and finds the store of each file that is opened.
    With --store, `[[name]]` in any file is looked up there first.
    """
    from gitmem_lsp.main import serve

    click.get_current_context().exit(serve(app.named_store_unless_empty))
