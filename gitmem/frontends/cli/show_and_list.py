"""The `show` and `list` commands."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import filter_options, memory_argument, page_options
from gitmem.frontends.cli.reports import caveats_of, report_page, trust_piece
from gitmem.frontends.cli.terminal import Piece, say
from gitmem.model import indexed
from gitmem.model.printable import counted, day, minute, stated_day
from gitmem.model.vocabulary import STALE
from gitmem.store.reads import SORT_ORDERS

if TYPE_CHECKING:
    from gitmem import Entry, Memory, Page, Source

_KEYS_SHOWN_ELSEWHERE = (
    *("type", "title", "tags", "scope", "tier", "class", "importance", "confidence", "created"),
    "sources",
)
_INCOMING = {"cites": "Cited by", "calls": "Called by", "imports": "Imported by", "contains": "In"}
_MOST_LINKS = 20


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
        memory = app.store.show(name, at=at)
        app.show(memory, print_memory)
        if memory.fields.get("session") and not (at or app.json):
            from gitmem.frontends.cli.lessons import print_origin

            print_origin(app, memory.id)
    elif terminal.is_terminal(sys.stdout):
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
@click.option("--sort", type=click.Choice(SORT_ORDERS), default="updated", help="Default: updated.")
@click.option("--open-tasks", is_flag=True, help="Only tasks that are not done.")
@click.option("--stale", is_flag=True, help="Only those whose cited code has changed or is gone.")
@click.option("--retired", is_flag=True, help="Only those that were retired.")
@click.option("--deleted", is_flag=True, help="The deleted memories, which `restore` brings back.")
@filter_options
@page_options(limit=50)
def list_memories(app: App, **options: Any) -> None:
    """List memories, the latest first."""
    page = app.store.list(**options)
    column = "created" if options["sort"] == "created" else "updated"
    app.show(page, lambda page: print_entries(page, column))
    kind = next((kind for kind in ("deleted", "retired", "stale") if options[kind]), None)
    if page.total or not kind:
        when_empty = "No memory matches. `--inactive` includes inactive ones."
        report_page(app, page, options["offset"], when_empty, options["type"])
    elif not app.json:
        none_stale = "No memory cites code that has changed."
        terminal.hint(none_stale if kind == "stale" else f"No {kind} memory matches.")


def print_entries(page: "Page[Entry]", date: str = "updated") -> None:
    # Types get a column only where the ids do not already state them.
    unstated = [e.type for e in page.results if not e.id.lower().startswith(f"{e.type.lower()}/")]
    with_types = len(unstated) > len(page.results) / 4 and any(kind != "note" for kind in unstated)
    rows: list[list[Piece]] = [
        [
            (stated_day(entry.created) if date == "created" else day(entry.updated), "faint"),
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
    caveats = caveats_of(entry)
    style = "warning" if entry.stale and not entry.inactive else "faint"
    return (f"({', '.join(caveats)}) {entry.title}", style) if caveats else entry.title


def print_memory(memory: "Memory") -> None:
    if memory.trust == indexed.TRUST:
        _print_source(memory)
        return
    say((memory.title, "strong"))
    say((memory.id, "id"), (f" · revision {memory.revision[:12]}", "faint"))
    say()
    evidence = _evidence_rows(memory)
    terminal.labelled_table(_facts(memory, shows_evidence=bool(evidence)))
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
    if (more := len(backlinks) - _MOST_LINKS) > 0:
        backlinks[_MOST_LINKS:] = [[("", ""), (f"and {more:,} more; --json has all", "faint")]]
    sections: dict[str, Any] = {
        "Links": list(links),
        "Linked from": backlinks,
        "Sources": [_source_row(source) for source in memory.sources],
        "Evidence": evidence,
        "Problems": [[(f"line {p.line}", p.severity), p.message] for p in memory.problems],
    }
    for heading, rows in sections.items():
        if rows:
            terminal.heading(heading)
            terminal.table(rows, indent="  ")


def _print_source(entry: "Memory") -> None:
    """Print an indexed module, function or chunk."""
    fields = entry.fields
    say((entry.title, "strong"))
    say((entry.id, "id"))
    facts = f"{fields['language']} {fields['kind']} · {entry.sources[0].resource}"
    say(("indexed source, read-only", "warning"), (f" · {facts}", "faint"))
    if entry.stale:
        say(("The file has changed since; `gitmem ingest` reads it again.", "warning"))
    if entry.body:
        say()
        terminal.say_text(entry.body)
    sections: dict[str, list[str]] = {}
    for backlink in entry.backlinks:
        sections.setdefault(_INCOMING.get(backlink.rel, "Heirs"), []).append(backlink.source)
    for link in entry.links:
        sections.setdefault(link.rel.capitalize(), []).append(link.text)
    for heading, ids in sections.items():
        terminal.heading(heading)
        for one in ids[:_MOST_LINKS]:
            say("  ", (one, "id"))
        if len(ids) > _MOST_LINKS:
            say("  ", (f"and {len(ids) - _MOST_LINKS:,} more; --json has all", "faint"))


def _evidence_rows(memory: "Memory") -> list[list[Piece]]:
    if not {"evidence", "verified"} & {key.lower() for key in memory.fields}:
        return []
    from gitmem.frontends.cli.sessions import evidence_rows

    return evidence_rows(memory)


def _source_row(source: "Source") -> list[Piece]:
    style = "warning" if source.state in STALE else "good" if source.now else "faint"
    place = f", now at {source.now}" if source.now not in (None, source.resource) else ""
    state = f"{source.state} (minor)" if source.minor else source.state
    return [source.resource, (state + place, style)]


def _facts(memory: "Memory", shows_evidence: bool) -> Iterator[tuple[str, Piece]]:
    if memory.inactive:
        by = f" by {', '.join(memory.successors)}" if memory.successors else ""
        reasons = (why + by if why == "superseded" else why for why in memory.inactive)
        yield "inactive", (", ".join(reasons), "warning")
    if memory.stale:
        yield "stale", ("its cited code has changed: `gitmem verify` shows how", "warning")
    tier = "faded, so archival" if memory.faded else memory.tier
    yield "type", f"{memory.type} ({tier}, {memory.class_})"
    yield "scope", memory.scope
    if memory.tags:
        yield "tags", ", ".join(memory.tags)
    yield "importance", f"{memory.importance} (confidence {memory.confidence:g})"
    yield "trust", trust_piece(memory.trust)
    yield "created", f"{stated_day(memory.created)} (updated {day(memory.updated)})"
    if memory.references:
        yield "told", counted(memory.references, "time")
    shown = {*_KEYS_SHOWN_ELSEWHERE, *(link.rel for link in memory.links)}
    if shows_evidence:
        shown.add("evidence")
    for key, value in memory.fields.items():
        if key.lower() not in shown:
            yield key, _plain(value, key)


def _plain(value: object, name: str = "") -> str:
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], dict) else ", ").join(map(_plain, value))
    if isinstance(value, dict):
        return ", ".join(
            f"{key} {_plain(item, key)}" for key, item in value.items() if key != "digest"
        )
    text = str(value).strip()
    if name in ("at", "stale_after") and text.endswith("Z"):
        with suppress(ValueError):
            return minute(text)
    return text
