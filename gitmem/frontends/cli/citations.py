"""The commands about cited code."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from gitmem.cli import terminal
from gitmem.cli.app import App, command
from gitmem.cli.options import memory_argument, page_options, write_options
from gitmem.cli.reports import report_nothing, report_rest, where_it_went
from gitmem.cli.terminal import Piece, say
from gitmem.code import STALE
from gitmem.model.printable import counted, for_shell

if TYPE_CHECKING:
    from gitmem.code.results import Checked, Citer, Verification
    from gitmem.reads.pages import Page

_STYLES = {"fresh": "good", "moved": "warning", "changed": "error", "gone": "error"}
_DIFF_STYLES = {"+": "good", "-": "removed", "@": "faint"}
_MOST_DIFF_LINES = 24


@command(
    "why",
    examples="""
    gitmem why src/pay/retry.py
    gitmem why src/pay/retry.py:17
    gitmem why src/money.py::Pence
    gitmem why src/pay
    """,
)
@click.argument("place", metavar="PATH[:LINE]", type=click.Path(readable=False))
@click.option("--inactive", is_flag=True, help="Include retired and other inactive ones.")
@page_options(limit=50)
def why(app: App, place: str, **options: Any) -> None:
    """List the memories that cite this code.

    They are found wherever the code now stands. PATH is a file or a folder.
    """
    page = app.reader.why(place, **options)
    app.show(page, _print_citers)
    if not app.json and not page.total:
        report_nothing(app, f"No memory cites {place}.")
    elif not app.json:
        report_rest(page, options["offset"])


@command(
    "verify",
    examples="""
    gitmem verify
    gitmem verify --update
    gitmem verify retries-reuse-idempotency-key
    gitmem verify --format github
    """,
)
@memory_argument("names", metavar="[ID]...", nargs=-1)
@click.option("--update", is_flag=True, help="Rewrite moved citations, and pin unpinned ones.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"], case_sensitive=False),
    default="text",
    help="github: annotations for a pull request.",
)
@click.option("--diff/--no-diff", default=True, help="Show how the code changed. Default: yes.")
@click.option("--inactive", is_flag=True, help="Include retired and other inactive memories.")
@write_options()
def verify(app: App, form: str, **options: Any) -> None:
    """Check whether cited code is still what was cited.

    Layout and comments do not count. It exits 1 if any code has changed or is gone: read those
    memories again, then edit, retire or accept them with `gitmem review`.
    """
    found = app.store.verify(**options)
    if form == "github" and not app.json:
        from gitmem.cli.annotations import print_annotations

        print_annotations(found.results)
        _print_counts(found)
    else:
        app.show(found, lambda _: _print_verification(found, everything=bool(options["names"])))
    for note in found.updated.notes if found.updated else ():
        terminal.hint(note)
    if not app.json and form == "text":
        _offer_next_steps(found)
    if not found.ok:
        raise click.exceptions.Exit(1)


def print_checked(results: Iterable["Checked"], whole_diffs: bool) -> None:
    terminal.say_lines(line for one in results for line in _lines_about(one, whole_diffs))


def _lines_about(one: "Checked", whole_diff: bool) -> Iterator[list[Piece]]:
    is_elsewhere = one.now and one.now != one.resource
    arrow = " → likely " if one.state == "changed" else " → "
    where: list[Piece] = [(arrow, "faint"), one.now or ""] if is_elsewhere else []
    if one.state in ("fresh", "moved", "unpinned"):
        yield [_state(one.state, 11), (one.id, "id"), "  ", one.resource, *where]
        return
    yield [_state(one.state, 11), (one.id, "id"), "  ", (one.title, "strong")]
    yield [" " * 11, one.resource, *where]
    if one.reason and not one.diff:
        yield [" " * 11, (one.reason, "faint")]
    lines = (one.diff or "").split("\n")[2:-1]
    shown = lines if whole_diff else lines[:_MOST_DIFF_LINES]
    for line in shown:
        yield [" " * 11, (line.expandtabs(4), _DIFF_STYLES.get(line[0], ""))]
    if len(shown) < len(lines):
        rest = f"… `gitmem verify {for_shell(one.id)}` shows {len(lines) - len(shown)} more"
        yield [" " * 11, (rest, "faint")]


def _print_citers(page: "Page[Citer]") -> None:
    for one in page.results:
        marks = f"  ({', '.join(one.inactive)})" if one.inactive else ""
        say((one.id, "id"), "  ", (one.title, "strong"), (marks, "warning"))
        say("  ", _state(one.state, 0), "  ", (one.now or one.resource, "faint"))


def _print_verification(found: "Verification", everything: bool) -> None:
    """What needs attention, the worst last: that stays on the screen."""
    listed = [one for one in found.results if everything or _needs_attention(one)]
    print_checked(sorted(listed, key=lambda one: one.state in STALE), whole_diffs=everything)
    if listed:
        say()
    if (written := found.updated) and written.changed:
        say(("Updated", "good"), " ", (written.summary.partition(" ")[2], "strong"))
        say("  ", *where_it_went(written.commit, written.store))
    _print_counts(found)


def _needs_attention(one: "Checked") -> bool:
    return one.state != "fresh" and (one.state != "unchecked" or one.project is not None)


def _print_counts(found: "Verification") -> None:
    pieces: list[Piece] = []
    for state, count in found.counts.items():
        if count:
            pieces += [", " if pieces else ": ", (f"{count:,} {state}", _STYLES.get(state, ""))]
    say(counted(found.total, "citation"), *pieces)


def _offer_next_steps(found: "Verification") -> None:
    if not found.total:
        terminal.hint("`gitmem edit ID --cite PATH#L10-L24` ties a memory to code.")
    if not found.updated and (found.counts["moved"] or found.counts["unpinned"]):
        terminal.hint("`gitmem verify --update` rewrites moved citations and pins unpinned ones.")
    if not found.ok:
        terminal.hint("Is each stale memory still true? `gitmem review --stale` walks them.")


def _state(state: str, width: int) -> Piece:
    return state.ljust(width), _STYLES.get(state, "faint")
