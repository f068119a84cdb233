"""The `search` command. It has a module of its own so that it starts quickly."""

from typing import TYPE_CHECKING, Any

import click

from gitmem.cli import terminal
from gitmem.cli.app import App, TextCommand, command
from gitmem.cli.options import filter_options, page_options
from gitmem.cli.reports import marks_of, report_nothing, report_rest, trust_piece
from gitmem.cli.terminal import Piece, highlighted, say
from gitmem.model.printable import counted

if TYPE_CHECKING:
    from gitmem import Explanation, Hit, Hits

_INDENT = "  "
_DOT = (" · ", "faint")


@command(
    "search",
    cls=TextCommand,
    examples="""
    gitmem search how are retries made safe
    gitmem search '"connection pool"' --type decision --since 30d
    gitmem search flaky tests --everywhere --explain
    gitmem search deploy --as-of 2026-03-01
    """,
)
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--explain", is_flag=True, help="Show each part of each score.")
@click.option("--everywhere", is_flag=True, help="Search the personal store too.")
@filter_options()
@page_options(limit=10)
def search(app: App, words: tuple[str, ...], **options: Any) -> None:
    """Find memories by what they say.

    Any text is a query, and any of its words may match. "A phrase" in double quotes matches
    only as a whole. If nothing matches, near spellings are tried.
    """
    query = " ".join(words)
    hits = app.reader.search(query, **options)
    if hits.corrected:
        meant = ", ".join(f"'{new}' for '{old}'" for old, new in hits.corrected.items())
        terminal.warn(f"No exact match, so a near spelling was used: {meant}.")
    for note in hits.notes:
        terminal.warn(note)
    app.show(hits, lambda _: _print_hits(hits, str(app.store.path)))
    if app.json:
        return
    if not hits.total:
        report_nothing(
            app, f"No {'active ' if hits.hidden else ''}memory matches.", options["type"]
        )
    report_rest(hits, options["offset"])
    if hits.hidden:
        terminal.hint(f"{counted(hits.hidden, 'inactive memory')} matched: see `--inactive`.")


def _print_hits(hits: "Hits", store: str) -> None:
    for position, hit in enumerate(hits.results):
        if position:
            say()
        say(*highlighted(hit.title, hit.title_matches, "strong"))
        facts: list[Piece] = [(hit.id, "id"), _DOT, (terminal.day(hit.updated), "faint")]
        facts += [_DOT, trust_piece(hit.trust)]
        if marks := marks_of(hit):
            facts += [_DOT, (", ".join(marks), "warning")]
        if hit.store != store:
            facts += [_DOT, ("personal", "faint")]
        say(_INDENT, *facts)
        if hit.snippet != hit.title:
            _print_snippet(hit)
        if hit.explain:
            terminal.table([[(f"{hit.score:g}", "strong"), _sum_of(hit.explain)]], indent=_INDENT)


def _sum_of(parts: "Explanation") -> str:
    relevance = " + ".join(f"{name} {value:.2f}" for name, value in parts.relevance.items())
    lifts = "".join(f" × {name} {value:.2f}" for name, value in parts.lifts.items())
    return f"= ({relevance}){lifts}"


def _print_snippet(hit: "Hit") -> None:
    text, start = hit.snippet, 0
    room = min(terminal.columns(), 100) - len(_INDENT)
    while start < len(text):
        end = start + len(terminal.clipped(text[start:], room))
        if terminal.width_of(text[start:]) > room:
            end = text.rfind(" ", start + room // 3, end) + 1 or end - 1
        inside = [span for span in hit.snippet_matches if span[0] < end and span[1] > start]
        spans = [(max(first - start, 0), last - start) for first, last in inside]
        say(_INDENT, *highlighted(text[start:end], spans))
        start = max(end, start + 1)
