"""The `ingest` command."""

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import page_options
from gitmem.frontends.cli.reports import report_other_pages
from gitmem.frontends.cli.terminal import Piece, say, short_path
from gitmem.model.printable import counted
from gitmem.reads.pages import Page
from gitmem.source_index.results import Gap, Ingested, Job, Resolution

_GAP_KINDS = ("skipped", "partial", "import", "call")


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
        report_other_pages(app, found, page["offset"])
        if not app.json and not found.total:
            is_indexed = app.store.indexed().roots
            terminal.hint("No gaps." if is_indexed else "Nothing is indexed: `gitmem ingest`.")
    else:
        app.show(app.store.ingest(folder), _print_ingested)


def _print_ingested(result: Ingested) -> None:
    root, coverage = result.root, result.root.coverage
    folders = f" ({', '.join(root.folders)})" if root.folders else ""
    say(("Indexed", "good"), " ", (root.name, "strong"), f" at {short_path(root.path)}{folders}")
    partly = f"; {coverage.partial:,} only in part" if coverage.partial else ""
    found = (
        counted(coverage.modules, "module"),
        "1 class or type" if coverage.classes == 1 else f"{coverage.classes:,} classes and types",
        counted(coverage.functions, "function"),
        counted(coverage.chunks, "chunk"),
    )
    rows = {
        "this run": f"{job_counts(result.job)}, in {result.job.seconds:.1f} s",
        "parsed": _tally(coverage.parsed) + partly,
        "skipped": _tally(coverage.skipped),
        "found": ", ".join(found),
        "imports": _outcomes(coverage.imports),
        "calls": _outcomes(coverage.calls),
    }
    terminal.labelled_table(rows.items())
    terminal.hint("Next: `gitmem search WORDS --type Function`, or `gitmem ingest --gaps`.")


def _print_gaps(page: Page[Gap]) -> None:
    has_several_roots = len({gap.root for gap in page.results}) > 1
    rows: list[list[Piece]] = []
    for gap in page.results:
        path = f"{gap.root}/{gap.path}" if has_several_roots else gap.path
        place = f"{path}:{gap.line}" if gap.line else path
        reason = f"{gap.name}: {gap.reason}" if gap.name else gap.reason
        rows.append([(gap.kind, "faint"), (place, "id"), reason])
    terminal.table(rows, clip=True)


def job_counts(job: Job) -> str:
    return f"{counted(job.read, 'file')} read, {job.unchanged:,} unchanged, {job.removed:,} removed"


def _tally(counts: dict[str, int]) -> str:
    parts = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    return counted(sum(counts.values()), "file") + (f": {parts}" if parts else "")


def _outcomes(uses: Resolution) -> str:
    return f"{uses.resolved:,} resolved, {uses.external:,} external, {uses.unresolved:,} unresolved"
