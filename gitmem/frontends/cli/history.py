"""The commands that read history, add hand edits to it, and take operations back."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from gitmem.errors import some_of
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import memory_argument, page_options, write_options
from gitmem.frontends.cli.reports import report_page, report_write
from gitmem.frontends.cli.terminal import say, short_path
from gitmem.model.printable import minute

if TYPE_CHECKING:
    from gitmem import Diff, LogEntry, Page, UndoneSession, Written

_DIFF_STYLES = {"+++": "strong", "---": "strong", "@@": "id", "+": "good", "-": "removed"}


@command(
    "log",
    examples="""
    gitmem log
    gitmem log provider-dedup-window
    gitmem log --actor claude-code --since yesterday
    """,
)
@memory_argument(required=False)
@click.option("--actor", metavar="WHO", help="Only by this actor, tool or person.")
@click.option("--since", metavar="DATE", help="Only since: 2026-03-02, 7d, yesterday.")
@click.option("--session", metavar="ID", help="Only from this agent session.")
@page_options(limit=50)
def log(app: App, **options: Any) -> None:
    """Show who changed what, when and why.

    With an ID it follows that memory through its moves. Times are local.
    """
    page = app.store.log(**options)
    app.show(page, _print_log)
    report_page(app, page, options["offset"], "No commit matches.")


def _print_log(page: "Page[LogEntry]") -> None:
    rows: list[list[terminal.Piece]] = []
    for entry in page.results:
        commit = (entry.commit[:7], "commit") if entry.commit else ("waiting", "warning")
        rows.append([commit, (minute(entry.time), "faint"), (entry.actor, "id"), entry.subject])
        reason = (entry.reason or "").removeprefix(entry.subject).strip()
        rows += [["", "", "", (line, "faint")] for line in reason.splitlines() if line]
    terminal.table(rows)


@command(
    "diff",
    examples="""
    gitmem diff provider-dedup-window
    gitmem diff provider-dedup-window 2026-03-03
    gitmem diff provider-dedup-window 4f2a9c1 HEAD
    """,
)
@memory_argument()
@click.argument("from_", metavar="[FROM", required=False)
@click.argument("to", metavar="[TO]]", required=False)
def diff(app: App, name: str, from_: str | None, to: str | None) -> None:
    """Show how a memory changed.

    Alone, its latest change, committed or not. FROM and TO are commits or dates, and TO
    defaults to the file as it is now.
    """
    app.show(app.store.diff(name, from_, to), _print_diff)


def _print_diff(result: "Diff") -> None:
    if not result.diff:
        terminal.hint("No difference.")
    for position, line in enumerate(result.diff.replace("\r\n", "\n").split("\n")[:-1]):
        mark = line[:2] if line.startswith("@") else line[:1]
        terminal.say_text(line, _DIFF_STYLES.get(line[:3] if position < 2 else mark, ""))


@command(
    "undo",
    examples="""
    gitmem undo
    gitmem undo --dry-run
    gitmem undo --session 7c1e52ab
    gitmem undo 4f2a9c1 -m "The agent misread the log"
    """,
)
@click.argument("commit", required=False)
@click.option(
    "--session",
    "of_session",
    metavar="ID",
    help="All that this session wrote, here and in the personal store.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would be reverted.")
@write_options()
def undo(app: App, **options: Any) -> None:
    """Take back your last operation, a commit or a session.

    That is a new commit. Run again, it goes further back. Later edits to other lines are kept.
    """
    from gitmem.sessions import results

    result = app.store.undo(**options)
    if app.json or not result.ids:
        report_write(app, result)
    elif isinstance(result, results.UndoneSession):
        _print_undone_session(app, result)
    elif options["dry_run"]:
        _print_intention(result)
        say("  changing ", (some_of(result.ids), "id"))
    else:
        report_write(app, result)


def _print_intention(result: "Written", place: str = "") -> None:
    say("Would ", (result.summary.replace("Undo", "undo", 1), "strong"), (place, "faint"))


def _print_undone_session(app: App, result: "UndoneSession") -> None:
    for write in result.writes:
        if write.changed:
            report_write(app, replace(write, notes=()))
        else:
            _print_intention(write, f" in {short_path(write.store)}")
        own = (one for one in result.memories if one.store == write.store)
        terminal.table([[one.effect, (one.id, "id"), one.title] for one in own], "  ", clip=True)
    terminal.warn(*result.notes)


@command("commit", examples='gitmem commit -m "Tidied the deploy notes"')
@write_options()
def commit(app: App, **options: Any) -> None:
    """Commit the edits that you made by hand.

    Operations whose commit waited come first, each with its own reason and actor. Exits 1 if a
    file has to stay uncommitted.
    """
    result = app.store.commit(**options)
    report_write(app, result, "Nothing was committed" if result.held else "Nothing to commit")
    if result.held:
        raise click.exceptions.Exit(1)


@command("watch", examples="gitmem watch\ngitmem watch --settle 30")
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    default=2.0,
    metavar="SECONDS",
    help="How long a file must be left alone. Default: 2.",
)
@write_options(actor=None)
def watch(app: App, **options: Any) -> None:
    """Commit each hand edit once it settles, until interrupted.

    Search and the other reads do not need it. With --json, it prints an object for each commit.
    """
    results = app.store.watch(**options)
    terminal.hint(f"Watching {short_path(str(app.store.path))}. Ctrl+C stops.")
    with suppress(KeyboardInterrupt):
        for result in results:
            report_write(app, result, unchanged="Nothing was committed")
