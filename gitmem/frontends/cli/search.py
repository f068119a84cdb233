"""The `search` command. It has a module of its own so that it starts quickly."""

from typing import Any

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, TextCommand, command
from gitmem.frontends.cli.options import filter_options, page_options
from gitmem.frontends.cli.reports import (
    caveats_of,
    has_learned,
    print_snippet,
    report_page,
    trust_piece,
)
from gitmem.frontends.cli.terminal import Piece, highlighted, say
from gitmem.model.printable import counted, day
from gitmem.reads.search import Hits
from gitmem.search.score import Explanation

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
    gitmem search --sessions why we dropped redis
    """,
)
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--explain", is_flag=True, help="Show each part of each score.")
@click.option("--everywhere", is_flag=True, help="Search the personal store too.")
@click.option("--retired", is_flag=True, help="Search only the retired memories.")
@click.option("--deleted", is_flag=True, help="Search only the deleted memories.")
@click.option("--sessions", is_flag=True, help="Search past sessions, not memories.")
@filter_options
@page_options(limit=10)
def search(app: App, words: tuple[str, ...], sessions: bool, **options: Any) -> None:
    """Find memories by what they say.

    Any text is a query, and any of its words may match. "A phrase" in double quotes matches
    only as a whole. If nothing matches, near spellings are tried.
    """
    if sessions:
        from gitmem.frontends.cli.past_sessions import search_sessions

        search_sessions(app, " ".join(words), **options)
        return
    hits = app.store.search(" ".join(words), **options)
    if hits.corrected:
        meant = ", ".join(f"'{new}' for '{old}'" for old, new in hits.corrected.items())
        terminal.warn(f"No exact match, so a near spelling was used: {meant}.")
    terminal.warn(*hits.notes)
    app.show(hits, lambda _: _print_hits(hits, str(app.store.path)))
    when_empty = "No active memory matches." if hits.hidden else "No memory matches."
    report_page(app, hits, options["offset"], when_empty, options["type"])
    if not (hits.total or app.json) and has_learned(app):
        terminal.hint("`--sessions` searches your past sessions.")
    if hits.hidden and not app.json:
        terminal.hint(f"{counted(hits.hidden, 'inactive memory')} matched: see `--inactive`.")


def _print_hits(hits: Hits, store: str) -> None:
    for position, hit in enumerate(hits.results):
        if position:
            say()
        say(*highlighted(hit.title, hit.title_matches, "strong"))
        facts: list[Piece] = [(hit.id, "id"), _DOT, (day(hit.updated), "faint")]
        facts += [_DOT, trust_piece(hit.trust)]
        if caveats := caveats_of(hit):
            facts += [_DOT, (", ".join(caveats), "warning")]
        if hit.store != store:
            facts += [_DOT, ("personal", "faint")]
        say(_INDENT, *facts)
        if hit.snippet != hit.title:
            print_snippet(hit.snippet, hit.snippet_matches)
        if hit.explain:
            terminal.table([[(f"{hit.score:g}", "strong"), _formula(hit.explain)]], indent=_INDENT)


def _formula(parts: Explanation) -> str:
    relevance = " + ".join(f"{name} {value:.2f}" for name, value in parts.relevance.items())
    lifts = "".join(f" × {name} {value:.2f}" for name, value in parts.lifts.items())
    return f"= ({relevance}){lifts}"
