"""The commands that move memories in from other tools, and out to them."""

from typing import Any

import click

from gitmem.exchange.results import Exported, Imported, Skipped
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import repeated, write_options
from gitmem.frontends.cli.reports import report_commit
from gitmem.frontends.cli.terminal import Piece, say, short_path
from gitmem.model.printable import counted

_MOST_SHOWN_IDS = 20


@command(
    "import",
    examples="""
    gitmem import ~/basic-memory --dry-run
    gitmem import ~/.claude
    gitmem import AGENTS.md
    gitmem import . --from rules
    gitmem import memory.jsonl --from mcp-memory --scope shop
    """,
)
@click.argument("source", type=click.Path())
@click.option("--from", "from_", metavar="FORMAT", help="Where the format is not detected.")
@click.option("--scope", metavar="SCOPE", help="For the memories that have none.")
@click.option("--skip-damaged", is_flag=True, help="Leave out what cannot be read, and go on.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@write_options()
def import_(app: App, **options: Any) -> None:
    """Bring in another tool's memories, with one commit.

    Importing again brings only what is new, and never overwrites a later edit. It retires
    a rule that has left its rules file.

    \b
    Formats:
      basic-memory        a project's folder
      claude-auto-memory  ~/.claude, or a folder of its projects
      grag                the file from `grag export`
      mait-code           memory.db
      mcp-memory          memory.jsonl of the MCP reference server
      ormah               the folder that holds nodes/
      markdown            a folder of notes, or one note
      rules               CLAUDE.md, AGENTS.md, .cursor/rules, or a whole project's
      jsonl               the file from `gitmem export`
    """
    result = app.store.import_(**options)
    app.show(result, _print_import)
    terminal.hint(*result.notes)


def _print_import(result: Imported) -> None:
    origin = f" from {short_path(result.source)} ({result.format})"
    if result.ids:
        verb = ("Would import", "warning") if result.dry_run else ("Imported", "good")
        say(verb, " ", (counted(len(result.ids), "memory"), "strong"), origin)
    else:
        say(
            "Nothing new to import"
            if result.skipped or result.retired
            else "No memories to import",
            origin,
        )
    if result.updated:
        say(f"  {result.updated:,} of them imported before, and changed in the source since")
    if result.dry_run:
        for memory_id in result.ids[:_MOST_SHOWN_IDS]:
            say("  ", (memory_id, "id"))
        if len(result.ids) > _MOST_SHOWN_IDS:
            say((f"  and {len(result.ids) - _MOST_SHOWN_IDS:,} more; --json lists all", "faint"))
    retired = "Would retire" if result.dry_run else "Retired"
    _print_dropped(retired, result.retired, "")
    if result.changed and not result.dry_run:
        report_commit(result.commit, result.store)
    _print_dropped("Kept", result.kept, ", but edited in the store (`gitmem retire` ends one)")
    _print_skipped(result.skipped, result.reasons)


def _print_dropped(verb: str, ids: tuple[str, ...], remark: str) -> None:
    if ids:
        say((verb, "warning"), f" {counted(len(ids), 'rule')} gone from the source{remark}:")
        for memory_id in ids:
            say("  ", (memory_id, "id"))


@command(
    "export",
    examples="""
    gitmem export memories.jsonl
    gitmem export ../bundle --format okf --type decision
    gitmem export AGENTS.md
    """,
)
@click.argument("target", type=click.Path())
@click.option("--format", metavar="FORMAT", help="Where the target's name does not tell it.")
@repeated("--type", metavar="TYPE", help="Only of any of these types.")
@repeated("--tag", metavar="TAG", help="Only with all of these tags.")
@click.option("--scope", metavar="SCOPE", help="Only in this scope, its project, or global.")
def export(app: App, **options: Any) -> None:
    """Write the memories for another store, tool or agent.

    \b
    Formats:
      jsonl  FILE.jsonl: one memory a line, which `gitmem import` brings back whole
      okf    a folder: an Open Knowledge Format bundle, with its indexes
      rules  FILE.md: a block with the core memories; the rest of the file stays
    """
    result = app.store.export(**options)
    app.show(result, _print_export)
    if result.format == "rules" and not result.exported:
        terminal.hint("The block holds core memories; `gitmem edit ID --set tier=core` makes one.")


def _print_export(result: Exported) -> None:
    count = (counted(result.exported, "memory"), "strong")
    target = f"{short_path(result.target)} ({result.format})"
    if result.changed:
        say(("Exported", "good"), " ", count, " to ", target)
    else:
        say(f"Nothing changed: {target} has ", count)
    _print_skipped(result.skipped, result.reasons)


def _print_skipped(count: int, reasons: tuple[Skipped, ...]) -> None:
    if not count:
        return
    say(f"Skipped {count:,}:")
    width = len(f"{max(one.count for one in reasons):,}")
    rows: list[list[Piece]] = []
    for one in reasons:
        rows.append([f"{one.count:>{width},}", one.reason])
        rows += [["", (f"  {short_path(name)}", "faint")] for name in one.examples]
        if more := one.count - len(one.examples):
            rows.append(["", (f"  and {more:,} more", "faint")])
    terminal.table(rows, indent="  ")
