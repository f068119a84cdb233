"""The `used`, `tidy` and `embed` commands."""

from typing import TYPE_CHECKING, Any

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import (
    memory_argument,
    memory_write_options,
    page_options,
    write_options,
)
from gitmem.frontends.cli.reports import report_other_pages, report_write
from gitmem.frontends.cli.terminal import say
from gitmem.model.printable import counted

if TYPE_CHECKING:
    from gitmem import Embeddings, Proposals

_WHEN_UNCHANGED = {
    "accept": "Nothing changed",
    "reject": "Rejected for",
    "unhide": "Brought back for",
}


@command("used", examples="gitmem used provider-dedup-window\ngitmem used old-plan --irrelevant")
@memory_argument()
@click.option("--irrelevant", is_flag=True, help="It did not help: rank it lower, and fade it.")
@memory_write_options
def used(app: App, name: str, **options: Any) -> None:
    """Confirm that a memory helped, so that it ranks higher and fades later.

    That brings a faded or archival memory back to the working tier. The counts stay in this clone.
    """
    result = app.store.used(name, **options)
    if app.json or result.changed:
        report_write(app, result)
        return
    count = result.irrelevant if options["irrelevant"] else result.confirmed
    what = "marked as irrelevant" if options["irrelevant"] else "confirmed"
    state = "faded" if result.faded else result.tier
    times = counted(count, "time")
    say((result.id or name, "id"), f" was {what} {times}", (f" ({state})", "faint"))


@command(
    "tidy",
    examples="""
    gitmem tidy
    gitmem tidy --kind duplicate
    gitmem tidy --accept duplicate-3f9a1c07
    gitmem tidy --reject faded-b2e4d851
    """,
)
@click.option("--accept", metavar="KEY", help="Carry it out, in one commit that `undo` reverts.")
@click.option("--reject", metavar="KEY", help="Hide it until its memories or their code change.")
@click.option("--unhide", metavar="KEY", help="Bring back one that was rejected.")
@click.option("--hidden", is_flag=True, help="List the rejected ones instead.")
@click.option(
    "--kind",
    metavar="KIND",
    help="Only sync-conflict, stale, minor, conflict, duplicate, broken-link, expired or faded.",
)
@page_options(limit=50)
@write_options()
def tidy(app: App, **options: Any) -> None:
    """Propose merges, repairs and retirements. Nothing changes until you accept one."""
    result = app.store.tidy(**options)
    for flag, unchanged in _WHEN_UNCHANGED.items():
        if options[flag] is not None:
            report_write(app, result, unchanged)
            return
    app.show(result, _print_proposals)
    report_other_pages(app, result, options["offset"])
    if not app.json:
        terminal.hint(_next_step(result, options["hidden"]))


def _next_step(page: "Proposals", are_hidden: bool) -> str:
    if are_hidden:
        return "`gitmem tidy --unhide KEY` brings one back." if page.total else "None is hidden."
    steps = ["`gitmem tidy --accept KEY` carries one out; `--reject KEY` hides it."]
    steps = steps if page.total else []
    if hidden := sum(page.hidden.values()):
        steps.append(f"`gitmem tidy --hidden` lists {counted(hidden, 'rejected proposal')}.")
    return " ".join(steps) or "Nothing to tidy."


def _print_proposals(page: "Proposals") -> None:
    for proposal in page.results:
        say((proposal.key, "strong"), "  ", (", ".join(proposal.ids), "id"))
        terminal.labelled_table([("why", proposal.reason), ("then", proposal.action)])
        say()


@command(
    "embed",
    examples="""
    gitmem embed
    gitmem embed --model multilingual
    gitmem embed --model ~/models/all-MiniLM-L6-v2
    gitmem embed --off
    """,
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="english (the default), multilingual, OWNER/NAME on the Hugging Face hub, or a folder.",
)
@click.option("--off", is_flag=True, help="Search by words alone again, and drop the vectors.")
def embed(app: App, model: str | None, off: bool) -> None:
    """Turn on search by meaning, with a small local model.

    The model is fetched once. From then on, new memories are embedded as they are searched.
    """
    if off and model:
        raise click.UsageError("--off takes no --model.")
    app.show(app.store.embed(model, off=off), _print_embeddings)


def _print_embeddings(embeddings: "Embeddings") -> None:
    if embeddings.model is None:
        say("Search by meaning is off.")
    else:
        done = counted(embeddings.embedded, "memory")
        say(("Search by meaning is on", "good"), f": {done} embedded with {embeddings.model}.")
