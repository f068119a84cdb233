"""The `hook` command. It has a module of its own so that it starts quickly."""

import sys

import click

from gitmem.frontends.agent.hooks.running import HookOptions, exit_if_still_working, run_hook
from gitmem.frontends.cli.app import App, Command, command


class LenientCommand(Command):
    """Ignores unknown flags, as a host's settings may be newer than the gitmem that they run."""

    ignore_unknown_options = True


@command(
    "hook",
    cls=LenientCommand,
    examples="""
    gitmem hook claude-code < event.json
    gitmem hook codex --remind < event.json
    """,
)
@click.argument("words", metavar="HOST", nargs=-1, required=True)
@click.option(
    "--remind", is_flag=True, help="When a turn ends, remind an agent that has saved nothing."
)
def hook(app: App, words: tuple[str, ...], remind: bool) -> None:
    """Answer a host's event with the memories that bear on it.

    `gitmem connect` has the host run this. It reads the event on standard input, prints the
    host's JSON or nothing, and always exits with 0.
    """
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("A hook reads a host's event from standard input.")
    host = next((word for word in words if not word.startswith("-")), "")
    options = HookOptions(host, app.store_folder, app.personal, remind)
    if output := run_hook(sys.stdin.buffer, options):
        click.echo(output)
    exit_if_still_working()
