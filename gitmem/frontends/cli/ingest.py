"""The `ingest` command, and how indexed source is printed."""

from typing import TYPE_CHECKING

import click

from gitmem.cli import terminal
from gitmem.cli.app import App, command
from gitmem.cli.options import page_options
from gitmem.cli.reports import report_rest
from gitmem.cli.terminal import Piece, say
from gitmem.model.printable import counted

if TYPE_CHECKING:
    from gitmem import Memory, Page
    from gitmem.indexed.results import Gap, IndexedSource, Ingested, Job, Resolution

_GAP_KINDS = ("skipped", "partial", "import", "call")
_INCOMING = {"cites": "Cited by", "calls": "Called by", "imports": "Imported by", "contains": "In"}
_MOST_LINKS = 20
_JOBS_SHOWN = 3


@command(
    "ingest",
    examples="""
    gitmem ingest
    gitmem ingest ../billing
    gitmem ingest --gaps --kind import
    gitmem ingest --forget billing
    """,
)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path())
@click.option("--gaps", is_flag=True, help="List what is skipped or unresolved. Indexes nothing.")
@click.option("--kind", type=click.Choice(_GAP_KINDS), help="With --gaps: only these.")
@page_options(limit=50)
@click.option("--forget", is_flag=True, help="Drop the root DIR, given by name or folder.")
def ingest(
    app: App, folder: str | None, gaps: bool, kind: str | None, forget: bool, **page: int
) -> None:
    """Index a code root's modules, functions and documents.

    They go into the cache, never into the store, and `search` and `list` show them only with
    `--type Module`, `Function` or `Chunk`. Run it again to read the files that have changed.
    """
    if forget and (gaps or kind or not folder):
        raise click.UsageError("--forget takes the root's name or folder, and nothing else.")
    if forget and folder:
        app.show(app.store.forget_root(folder), lambda _: say(("Forgot", "good"), " ", folder))
    elif gaps or kind:
        found = app.store.gaps(folder, kind=kind, **page)
        app.show(found, _print_gaps)
        if not app.json:
            report_rest(found, page["offset"])
            if not found.total:
                is_indexed = app.store.indexed().roots
                terminal.hint("No gaps." if is_indexed else "Nothing is indexed: `gitmem ingest`.")
    else:
        app.show(app.store.ingest(folder), _print_ingested)


def status_rows(source: "IndexedSource") -> list[list[Piece]]:
    """Rows of a label and a value, for `status`."""
    rows: list[list[Piece]] = []
    for root in source.roots:
        held = root.coverage
        sizes = f"{counted(held.modules, 'module')}, {counted(held.chunks, 'chunk')}"
        where = f"{root.name} at {terminal.short_path(root.path)}"
        rows.append([("code root", "faint"), f"{where}: {sizes}, indexed {_time(root.ingested)}"])
    for job in source.jobs[:_JOBS_SHOWN]:
        ending = job.error or (_counts(job) if job.state == "done" else "")
        text = f"{_time(job.started)} ingest {job.root} {job.state}" + f": {ending}" * bool(ending)
        rows.append(
            [("job", "faint"), (text, "" if job.state in ("done", "running") else "warning")]
        )
    return rows


def print_source(entry: "Memory") -> None:
    """What `show` prints for a module, function or chunk."""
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
        say()
        say((heading, "strong"))
        for one in ids[:_MOST_LINKS]:
            say("  ", (one, "id"))
        if len(ids) > _MOST_LINKS:
            say("  ", (f"and {len(ids) - _MOST_LINKS:,} more; --json has all", "faint"))


def _print_ingested(result: "Ingested") -> None:
    root, held = result.root, result.root.coverage
    part = f" ({', '.join(root.folders)})" if root.folders else ""
    say(
        ("Indexed", "good"),
        " ",
        (root.name, "strong"),
        f" at {terminal.short_path(root.path)}{part}",
    )
    partly = f"; {held.partial:,} only in part" if held.partial else ""
    found = (
        counted(held.modules, "module"),
        f"{held.classes:,} {'class or type' if held.classes == 1 else 'classes and types'}",
        counted(held.functions, "function"),
        counted(held.chunks, "chunk"),
    )
    rows = {
        "this run": f"{_counts(result.job)}, in {result.job.seconds:.1f} s",
        "parsed": _tally(held.parsed) + partly,
        "skipped": _tally(held.skipped),
        "found": ", ".join(found),
        "imports": _outcomes(held.imports),
        "calls": _outcomes(held.calls),
    }
    terminal.table([[(label, "faint"), text] for label, text in rows.items()], indent="  ")
    terminal.hint("Next: `gitmem search WORDS --type Function`, or `gitmem ingest --gaps`.")


def _print_gaps(page: "Page[Gap]") -> None:
    several = len({gap.root for gap in page.results}) > 1
    rows: list[list[Piece]] = [
        [
            (gap.kind, "faint"),
            (f"{gap.root}/" * several + gap.path + (f":{gap.line}" if gap.line else ""), "id"),
            f"{gap.name}: {gap.reason}" if gap.name else gap.reason,
        ]
        for gap in page.results
    ]
    terminal.table(rows, clip=True)


def _counts(job: "Job") -> str:
    return f"{counted(job.read, 'file')} read, {job.unchanged:,} unchanged, {job.removed:,} removed"


def _tally(counts: dict[str, int]) -> str:
    parts = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    return counted(sum(counts.values()), "file") + (f": {parts}" if parts else "")


def _outcomes(sites: "Resolution") -> str:
    return (
        f"{sites.resolved:,} resolved, {sites.external:,} external, {sites.unresolved:,} unresolved"
    )


def _time(timestamp: str) -> str:
    return f"{terminal.day(timestamp)} {timestamp[11:16]}"
