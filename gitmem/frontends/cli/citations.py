"""The commands about cited code."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from gitmem.citations.results import Checked, Citer, Verification
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.annotations import print_annotations
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import (
    inactive_option,
    memory_argument,
    page_options,
    write_options,
)
from gitmem.frontends.cli.past_sessions import print_past_sessions
from gitmem.frontends.cli.reports import report_commit, report_page, require_store_to_check
from gitmem.frontends.cli.terminal import DIFF_STYLES, Piece, say
from gitmem.model.printable import counted, for_shell
from gitmem.model.vocabulary import STALE
from gitmem.reads.pages import Page

_STYLES = {"fresh": "good", "moved": "warning", **dict.fromkeys(STALE, "error")}
_MOST_DIFF_LINES = 24
_MARGIN = " " * 11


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
@inactive_option
@page_options(limit=50)
def why(app: App, place: str, **options: Any) -> None:
    """List the memories that cite this code.

    They are found wherever the code now stands. PATH is a file or a folder. The past sessions
    that edited it follow, once `learn` has read them.
    """
    page = app.store.why(place, **options)
    app.show(page, _print_citers)
    if page.total or not page.rules:
        report_page(app, page, options["offset"], f"No memory cites {place}.")
    for rule in () if app.json else page.rules:
        say((rule.id, "id"), "  ", (rule.title, "strong"))
        say(("  applies to " + rule.resource, "faint"))
    if page.sessions and not app.json:
        terminal.heading("Past sessions that edited it, the latest first:")
        print_past_sessions(page.sessions)


@command(
    "verify",
    examples="""
    gitmem verify
    gitmem verify --update
    gitmem verify retries-reuse-idempotency-key
    gitmem verify --format github --base origin/main --ignore-minor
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
@click.option(
    "--ignore-minor",
    is_flag=True,
    help="Exit 0 if only annotations, docstrings or the names of locals differ.",
)
@click.option("--base", metavar="REF", help="Report only what became stale since this commit.")
@write_options()
def verify(app: App, form: str, **options: Any) -> None:
    """Check whether cited code is still what was cited.

    Layout and plain comments do not count. It exits 1 if any code has changed or is gone: read
    those memories again, then edit, retire or accept them with `gitmem review`.
    """
    require_store_to_check(app, in_ci=form == "github")
    found, base = app.store.verify(**options), options["base"]
    if form == "github" and not app.json:
        print_annotations(found.results, options["ignore_minor"])
        _print_counts(found, base)
    else:
        app.show(found, lambda _: _print_verification(found, bool(options["names"]), base))
    if found.updated:
        terminal.hint(*found.updated.notes)
    if not app.json and form == "text":
        _offer_next_steps(found, base)
    if not found.ok:
        raise click.exceptions.Exit(1)


def print_checked(results: Iterable[Checked], whole_diffs: bool) -> None:
    terminal.say_lines(line for one in results for line in _lines_about(one, whole_diffs))


def _lines_about(one: Checked, whole_diff: bool) -> Iterator[list[Piece]]:
    is_elsewhere = one.now and one.now != one.resource
    arrow = " → likely " if one.state == "changed" else " → "
    where: list[Piece] = [(arrow, "faint"), one.now or ""] if is_elsewhere else []
    state = _state(one.state, len(_MARGIN))
    if one.state in ("fresh", "moved", "unpinned"):
        yield [state, (one.id, "id"), "  ", one.resource, *where]
        return
    minor = "  (minor)" if one.minor else ""
    yield [state, (one.id, "id"), "  ", (one.title, "strong"), (minor, "warning")]
    yield [_MARGIN, one.resource, *where]
    if one.reason and (one.successor or not one.diff):
        yield [_MARGIN, (one.reason, "faint")]
    lines = (one.diff or "").split("\n")[2:-1]
    shown = lines if whole_diff else lines[:_MOST_DIFF_LINES]
    for line in shown:
        yield [_MARGIN, (line.expandtabs(4), DIFF_STYLES.get(line[0], ""))]
    if len(shown) < len(lines):
        rest = f"… `gitmem verify {for_shell(one.id)}` shows {len(lines) - len(shown)} more"
        yield [_MARGIN, (rest, "faint")]


def _print_citers(page: Page[Citer]) -> None:
    for one in page.results:
        marks = f"  ({', '.join(one.inactive)})" if one.inactive else ""
        say((one.id, "id"), "  ", (one.title, "strong"), (marks, "warning"))
        say("  ", _state(one.state), "  ", (one.now or one.resource, "faint"))
        if one.note:
            say("  ", (one.note, "warning"))


def _print_verification(found: Verification, everything: bool, base: str | None) -> None:
    """Print the citations that need attention, the stale ones last to stay on the screen."""
    listed = [one for one in found.results if everything or _needs_attention(one)]
    listed.sort(key=lambda one: (one.state in STALE, not one.minor))
    print_checked(listed, whole_diffs=everything)
    if listed:
        say()
    if (written := found.updated) and written.changed:
        say(("Updated", "good"), " ", (written.summary.partition(" ")[2], "strong"))
        report_commit(written.commit, written.store)
    _print_counts(found, base)


def _needs_attention(one: Checked) -> bool:
    return one.state != "fresh" and (one.state != "unchecked" or one.project is not None)


def _print_counts(found: Verification, base: str | None) -> None:
    pieces: list[Piece] = []
    for state, count in found.counts.items():
        if count:
            pieces += [", " if pieces else ": ", (f"{count:,} {state}", _STYLES.get(state, ""))]
        if state == "changed" and found.minor:
            pieces.append((f" ({found.minor:,} minor)", "warning"))
    if found.stale_before:
        pieces.append((f"; {found.stale_before:,} stale before", "faint"))
    since = "" if base is None else f" became stale since {base}"
    say(counted(found.total, "citation"), since, *pieces)


def _offer_next_steps(found: Verification, base: str | None) -> None:
    if not found.total and base is None:
        terminal.hint("`gitmem edit ID --cite PATH#L10-L24` ties a memory to code.")
    if not found.updated and (found.counts["moved"] or found.counts["unpinned"]):
        terminal.hint("`gitmem verify --update` rewrites moved citations and pins unpinned ones.")
    if found.minor:
        terminal.hint("`gitmem review --accept-minor` accepts all the minor changes at once.")
    if any(one.state in STALE and not one.minor for one in found.results):
        terminal.hint("Is each stale memory still true? `gitmem review --stale` walks them.")


def _state(state: str, width: int = 0) -> Piece:
    return state.ljust(width), _STYLES.get(state, "faint")
