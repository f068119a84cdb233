"""The commands that sync, back up and snapshot a store."""

import shlex
import sys
from contextlib import nullcontext
from typing import Any

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import page_options, write_options
from gitmem.frontends.cli.reports import report_other_pages
from gitmem.frontends.cli.terminal import Piece, say, short_path
from gitmem.model.printable import counted, day
from gitmem.reads.pages import Page
from gitmem.sharing.results import Backup, Snapshot, Synced
from gitmem.store.team import unattended

_allow_secret = click.option(
    "--allow-secret", is_flag=True, help="Include uncommitted text that looks like a credential."
)


@command(
    "sync",
    examples="""
    gitmem sync --to git@example.com:team/memories.git
    gitmem sync --with-code
    gitmem sync
    """,
)
@click.option("--to", metavar="URL", help="Use this remote from now on: an address or a name.")
@click.option("--with-code", is_flag=True, help="Use the branch gitmem of the code's remote.")
@click.option("--rejoin", is_flag=True, help="Merge even if the remote's history was rewritten.")
@click.option("--auto", is_flag=True, help="As auto_sync does: never prompt, and note a failure.")
@write_options()
def sync(app: App, auto: bool, **options: Any) -> None:
    """Commit hand edits, fetch, merge by meaning, and push.

    It never stops at a conflict: where both sides changed the same thing, both versions are
    kept, and `gitmem tidy` lists the memory.
    """
    with unattended(app.store) if auto else nullcontext():
        may_prompt = not auto and terminal.is_terminal(sys.stdin, sys.stderr)
        result = app.store.sync(interactive=may_prompt, **options)
    app.show(result, _print_synced)
    if result.remote or app.json:
        terminal.hint(*result.notes)


def _print_synced(result: Synced) -> None:
    if result.remote is None:
        terminal.say_text(" ".join(result.notes), wrap=True)
        return
    place: list[Piece] = [(short_path(result.remote), "strong"), (f" ({result.branch})", "faint")]
    if not result.changed:
        say(("Up to date", "good"), " with ", *place)
        return
    say(("Synced", "good"), " with ", *place)
    if result.pulled:
        changed = counted(len(result.ids), "memory")
        say(f"  pulled {counted(result.pulled, 'commit')}, changing {changed}")
    if result.pushed:
        say(f"  pushed {counted(result.pushed, 'commit')}")
    for memory_id in result.conflicts:
        say(("  both versions kept: ", "warning"), (memory_id, "id"))
    if result.conflicts:
        terminal.hint("`gitmem tidy` says what differs, and marks each as settled.")


@command("backup", examples="gitmem backup ~/memories.bundle")
@click.argument("file", type=click.Path())
@_allow_secret
def backup(app: App, file: str, allow_secret: bool) -> None:
    """Save all history and uncommitted text in one verified file.

    It is a git bundle: `git clone FILE FOLDER` restores it. Of a tracked store it holds the
    store's history alone, and none of the code.
    """
    result = app.store.backup(file, allow_secret=allow_secret)
    app.show(result, _print_backup)
    terminal.warn(*result.notes)


def _print_backup(result: Backup) -> None:
    say(("Saved and verified ", "good"), (short_path(result.file), "strong"))
    loose = len(result.uncommitted)
    extra = f", with {counted(loose, 'uncommitted file')}" if loose else ""
    say((f"  {counted(result.commits, 'commit')}{extra}; {result.bytes / 1000:,.0f} kB", "faint"))
    terminal.hint(f"To restore it: git clone {shlex.quote(result.file)} FOLDER")


@command(
    "snapshot",
    examples="""
    gitmem snapshot before-import
    gitmem snapshot --list
    gitmem snapshot --delete before-import
    """,
)
@click.argument("name", required=False)
@click.option("--list", "listing", is_flag=True, help="List the snapshots, newest first.")
@click.option("--delete", is_flag=True, help="Forget the snapshot NAME.")
@_allow_secret
@page_options(50)
def snapshot(app: App, listing: bool, limit: int, offset: int, **options: Any) -> None:
    """Name the store's state, for `restore --snapshot NAME`.

    NAME defaults to the time. Snapshots stay in this clone and in its backups.
    """
    if listing and any(options.values()):
        raise click.UsageError("--list takes no NAME, and goes with no other action.")
    if listing:
        page = app.store.snapshots(limit=limit, offset=offset)
        app.show(page, _print_snapshots)
        report_other_pages(app, page, offset)
        return
    result = app.store.snapshot(**options)
    app.show(result, lambda _: _print_snapshot(result, options["delete"]))
    terminal.warn(*result.notes)


def _print_snapshot(result: Snapshot, deleted: bool) -> None:
    verb = "Deleted" if deleted else "Took" if result.changed else "Nothing changed since"
    say((verb, "good"), " snapshot ", (result.name, "strong"), " ", (result.commit[:7], "commit"))
    if not deleted:
        terminal.hint(f"To return to it: gitmem restore --snapshot {result.name}")


def _print_snapshots(page: Page[Snapshot]) -> None:
    terminal.table(
        [[(s.name, "id"), (s.commit[:7], "commit"), (day(s.time), "faint")] for s in page.results]
    )
    if not page.total:
        terminal.hint("There are no snapshots. `gitmem snapshot NAME` takes one.")
