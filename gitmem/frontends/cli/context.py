"""The `context` command. It has a module of its own so that it starts quickly."""

import sys
from typing import Any

import click

from gitmem.delivery.context import Context
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, TextCommand, command
from gitmem.frontends.cli.terminal import say
from gitmem.model.printable import minute
from gitmem.store.delivery import DEFAULT_BUDGET


@command(
    "context",
    cls=TextCommand,
    examples="""
    gitmem context "why was a customer charged twice?"
    gitmem context - --budget 300 < prompt.txt
    gitmem context --last
    """,
)
@click.argument("words", metavar="PROMPT", nargs=-1)
@click.option(
    "--budget",
    type=click.IntRange(min=0),
    default=DEFAULT_BUDGET,
    metavar="TOKENS",
    help=f"The most that the text may take ({DEFAULT_BUDGET}).",
)
@click.option("--scope", metavar="SCOPE", help="In place of this project and branch.")
@click.option("--last", is_flag=True, help="Show what agents were last told, and why.")
def context(app: App, words: tuple[str, ...], last: bool, **options: Any) -> None:
    """Print what an agent should be told for a prompt, or nothing.

    It reads this store and the personal one. `-` takes the prompt from standard input.
    """
    if last == bool(words):
        raise click.UsageError("Give a PROMPT, or --last.")
    prompt = " ".join(words)
    if words == ("-",):
        prompt = sys.stdin.buffer.read().decode(errors="replace")
    told = app.store.context(prompt, last=last, **options)
    app.show(told, _print_last if last else _print_text)
    terminal.warn(*told.notes)
    if not told.text and not app.json and (last or terminal.is_terminal(sys.stderr)):
        why_nothing = "Nothing fits in that budget." if told.total else "Nothing to tell."
        terminal.hint("No agent has been told anything." if last else why_nothing)


def _print_text(told: Context) -> None:
    if told.text:
        terminal.say_text(told.text)


def _print_last(told: Context) -> None:
    if told.text:
        session = f", session {told.session}" if told.session else ""
        say((f"Told at {minute(told.time or '')} by {told.via}{session}", "strong"))
        terminal.table([[(hit.id, "id"), hit.depth, hit.why] for hit in told.results], indent="  ")
        say()
        terminal.say_text(told.text, "faint")
