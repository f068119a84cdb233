"""The `context` command. It has a module of its own so that it starts quickly."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gitmem.cli import terminal
from gitmem.cli.app import App, TextCommand, command
from gitmem.cli.terminal import say
from gitmem.store.recalling import DEFAULT_BUDGET

if TYPE_CHECKING:
    from gitmem import Context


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
    prompt = (
        sys.stdin.buffer.read().decode(errors="replace") if words == ("-",) else " ".join(words)
    )
    told = app.reader.context(prompt, last=last, **options)
    app.show(told, _print_last if last else _print_text)
    for note in told.notes:
        terminal.warn(note)
    if not told.text and not app.json and terminal.is_attended(sys.stderr):
        fits_none = told.total and "Nothing fits in that budget."
        terminal.hint(
            "No agent has been told anything." if last else fits_none or "Nothing to tell."
        )


def _print_text(told: "Context") -> None:
    if told.text:
        terminal.say_text(told.text)


def _print_last(told: "Context") -> None:
    if told.text:
        session = f", session {told.session}" if told.session else ""
        say((f"Told at {told.time} by {told.via}{session}", "strong"))
        terminal.table([[(hit.id, "id"), hit.why] for hit in told.results], indent="  ")
        say()
        terminal.say_text(told.text, "faint")
