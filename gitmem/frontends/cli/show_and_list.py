"""The `show` and `list` commands."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gitmem.cli import terminal
from gitmem.cli.app import App, command
from gitmem.cli.options import filter_options, memory_argument, page_options
from gitmem.cli.reports import marks_of, report_nothing, report_rest, trust_piece
from gitmem.cli.terminal import Piece, say
from gitmem.code import STALE
from gitmem.index.catalogue import ORDERS
from gitmem.model import indexed
from gitmem.model.printable import counted

if TYPE_CHECKING:
    from gitmem import Entry, Memory, Page, Source

_IN_THE_HEADLINE = (
    *("type", "title", "tags", "scope", "tier", "class", "importance", "confidence", "created"),
    "sources",
)
_MOST_BACKLINKS = 20


@command(
    "show",
    examples="""
    gitmem show provider-dedup-window
    gitmem show provider-dedup-window --at 2026-03-03
    gitmem show provider-dedup-window --raw
    """,
)
@memory_argument()
@click.option("--at", metavar="COMMIT|DATE", help="As it then was.")
@click.option("--raw", is_flag=True, help="Print the file itself.")
def show(app: App, name: str, at: str | None, raw: bool) -> None:
    """Print one memory, with its links and backlinks.

    ID is an id, its last part, a former id, an alias or a title.
    """
    if not raw or app.json:
        app.show(app.reader.show(name, at=at), print_memory)
    elif terminal.is_attended(sys.stdout):
        terminal.say_text(app.store.raw(name, at=at).decode(errors="backslashreplace").rstrip())
    else:
        click.echo(app.store.raw(name, at=at), nl=False)


@command(
    "list",
    examples="""
    gitmem list --type decision --sort importance
    gitmem list --open-tasks --scope larder
    gitmem list --where ticket=OPS-42
    gitmem list --deleted
    """,
)
@click.option("--sort", type=click.Choice(ORDERS), default="updated", help="Default: updated.")
@click.option("--open-tasks", is_flag=True, help="Only tasks that are not done.")
@click.option("--stale", is_flag=True, help="Only those whose cited code has changed or is gone.")
@click.option("--deleted", is_flag=True, help="The deleted memories, which `restore` brings back.")
@filter_options()
@page_options(limit=50)
def list_memories(app: App, **options: Any) -> None:
    """List memories, the latest first."""
    page = app.reader.list(**options)
    column = "created" if options["sort"] == "created" else "updated"
    app.show(page, lambda page: print_entries(page, column))
    if not app.json:
        if not page.total and options["deleted"]:
            terminal.hint("No deleted memory matches.")
        elif not page.total and options["stale"]:
            terminal.hint("No memory cites code that has changed.")
        elif not page.total:
            message = "No memory matches. `--inactive` includes inactive ones."
            report_nothing(app, message, options["type"])
        report_rest(page, options["offset"])


def print_entries(page: "Page[Entry]", date: str = "updated") -> None:
    # Types get a column only where the ids do not already tell them.
    untold = [one for one in page.results if not one.id.lower().startswith(f"{one.type.lower()}/")]
    with_types = len(untold) > len(page.results) / 4 and any(one.type != "note" for one in untold)
    rows: list[list[Piece]] = [
        [
            (terminal.day(getattr(entry, date)), "faint"),
            (entry.id, "id"),
            (_type_of(entry) if with_types else "", "faint"),
            _marked_title(entry),
        ]
        for entry in page.results
    ]
    terminal.table(rows, clip=True)


def _type_of(entry: "Entry") -> str:
    return f"{entry.type} (indexed source)" if entry.trust == indexed.TRUST else entry.type


def _marked_title(entry: "Entry") -> Piece:
    marks = marks_of(entry)
    style = "warning" if entry.stale and not entry.inactive else "faint"
    return (f"({', '.join(marks)}) {entry.title}", style) if marks else entry.title


def print_memory(memory: "Memory") -> None:
    if memory.trust == indexed.TRUST:
        from gitmem.cli.ingest import print_source

        print_source(memory)
        return
    say((memory.title, "strong"))
    say((memory.id, "id"), (f" · revision {memory.revision[:12]}", "faint"))
    say()
    terminal.table([[(label, "faint"), value] for label, value in _facts(memory)], indent="  ")
    if memory.body:
        say()
        terminal.say_text(memory.body, wrap=True)
    links = dict.fromkeys(
        (
            (link.rel, "faint"),
            (link.target, "id") if link.target else (f"{link.text} (not found)", "warning"),
        )
        for link in memory.links
        if link.target != memory.id
    )
    backlinks = [[(link.rel, "faint"), (link.source, "id")] for link in memory.backlinks]
    if (more := len(backlinks) - _MOST_BACKLINKS) > 0:
        backlinks[_MOST_BACKLINKS:] = [[("", ""), (f"and {more:,} more; --json has all", "faint")]]
    sections: dict[str, Any] = {
        "Links": list(links),
        "Linked from": backlinks,
        "Sources": [_source_row(source) for source in memory.sources],
        "Evidence": _proofs(memory),
        "Problems": [[(f"line {p.line}", p.severity), p.message] for p in memory.problems],
    }
    for heading, rows in sections.items():
        if rows:
            say()
            say((heading, "strong"))
            terminal.table(rows, indent="  ")


def _proofs(memory: "Memory") -> list[list[Piece]]:
    if not {"evidence", "verified"} & {key.lower() for key in memory.fields}:
        return []
    from gitmem.cli.sessions import proof_lines

    return proof_lines(memory)


def _source_row(source: "Source") -> list[Piece]:
    style = "warning" if source.state in STALE else "good" if source.now else "faint"
    place = f", now at {source.now}" if source.now not in (None, source.resource) else ""
    return [source.resource, (source.state + place, style)]


def _facts(memory: "Memory") -> list[tuple[str, Piece]]:
    facts: list[tuple[str, Piece]] = []
    if memory.inactive:
        by = f" by {', '.join(memory.successors)}" if memory.successors else ""
        reasons = (why + by * (why == "superseded") for why in memory.inactive)
        facts.append(("inactive", (", ".join(reasons), "warning")))
    if memory.stale:
        facts.append(
            ("stale", ("its cited code has changed: `gitmem verify` shows how", "warning"))
        )
    tier = "faded, so archival" if memory.faded else memory.tier
    facts += [
        ("type", f"{memory.type} ({tier}, {memory.class_})"),
        ("scope", memory.scope),
        *([("tags", ", ".join(memory.tags))] if memory.tags else []),
        ("importance", f"{memory.importance} (confidence {memory.confidence:g})"),
        ("trust", trust_piece(memory.trust)),
        ("created", f"{terminal.day(memory.created)} (updated {terminal.day(memory.updated)})"),
        *([("told", counted(memory.references, "time"))] if memory.references else []),
    ]
    shown = {*_IN_THE_HEADLINE, *(link.rel for link in memory.links)}
    shown |= {"evidence"} if _proofs(memory) else set()
    return facts + [
        (key, _plain(v)) for key, v in memory.fields.items() if key.lower() not in shown
    ]


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], dict) else ", ").join(map(_plain, value))
    if isinstance(value, dict):
        return ", ".join(f"{key} {_plain(item)}" for key, item in value.items() if key != "digest")
    return str(value).strip()
