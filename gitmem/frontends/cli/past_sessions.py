"""Prints past sessions, for `search --sessions` and `why`."""

from collections.abc import Iterable

import click

from gitmem.digests.results import PastSession
from gitmem.frontends.cli.app import App
from gitmem.frontends.cli.reports import print_snippet, report_other_pages
from gitmem.frontends.cli.terminal import Piece, clipped, columns, hint, say
from gitmem.model.printable import for_shell, minute

_DOT = (" · ", "faint")


def search_sessions(
    app: App, query: str, since: str | None, limit: int, offset: int, **others: object
) -> None:
    if flag := next((name for name, value in others.items() if value), None):
        raise click.UsageError(f"--{flag.replace('_', '-')} is for memories, not for --sessions.")
    page = app.store.past_sessions(query, since=since, limit=limit, offset=offset)
    app.show(page, lambda _: print_past_sessions(page.results))
    report_other_pages(app, page, offset)
    if app.json:
        return
    if page.results:
        hint(f"`gitmem sessions {for_shell(page.results[0].session)}` shows its turns.")
    elif not page.total:
        hint("No past session matches. `gitmem learn` reads any that are new.")


def print_past_sessions(sessions: Iterable[PastSession]) -> None:
    for position, one in enumerate(sessions):
        if position:
            say()
        say((clipped(one.title, columns()) or "(its prompts were not kept)", "strong"))
        facts: list[Piece] = [
            (one.session, "id"),
            _DOT,
            (minute(one.time), "faint"),
            _DOT,
            one.host,
        ]
        say("  ", *facts, *([_DOT, (f"turn {one.turn}", "faint")] if one.turn else []))
        if one.snippet != one.title:
            print_snippet(one.snippet, one.snippet_matches)
