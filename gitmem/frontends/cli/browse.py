"""The terminal browser, and the summary that stands in for it in a pipe."""

import os
import sys
from typing import Any

from gitmem.extras import needing
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.reports import offer_first_step
from gitmem.frontends.cli.terminal import say
from gitmem.model.dates import iso
from gitmem.model.printable import counted, for_shell, stated_day
from gitmem.settings.finding import stores_for
from gitmem.settings.locations import known_stores, personal_folder
from gitmem.store.browsing import BrowsedStores, grouped

_LONGEST_LINE = 200


@command(
    "browse",
    examples="""
    gitmem browse
    gitmem --store docs/decisions browse
    """,
)
def browse(app: App) -> None:
    """Look through every project's memories in the terminal.

    It shows the personal store and each store that you made or trusted on this machine, or with
    --store that one alone. It changes nothing. Piped, it prints a summary.
    """
    roots, notes = _stores(app)
    stores = BrowsedStores(roots, app.open_arguments["progress"])
    if terminal.is_terminal(sys.stdin, sys.stdout) and not app.json:
        with needing("tui"):
            from gitmem.frontends.tui.app import Browser

        browser = Browser(stores, notes)
        browser.run()
        sys.exit(browser.return_code)
    summary = _summary(stores)
    app.show(summary, _print_summary)
    terminal.warn(*notes, *stores.faults)
    if not (summary["total"] or summary["hidden"] or app.json):
        offer_first_step(roots[0])


def _stores(app: App) -> tuple[list[str], list[str]]:
    """The folders of the stores to show, and a note if the store here is not among them."""
    if app.named_store:
        return [str(app.store.path)], []
    roots = known_stores() or [personal_folder()]
    unlisted = [one for one in stores_for(os.getcwd()).roots if os.path.realpath(one) not in roots]
    if not unlisted:
        return roots, []
    alone = f"gitmem --store {for_shell(os.path.relpath(unlisted[0]))} browse"
    return roots, [f"The store here is not shown. `gitmem trust` adds it; `{alone}` shows it."]


def _summary(stores: BrowsedStores) -> dict[str, Any]:
    items = stores.items()
    bodies = {key: body for key, _, body in stores.texts()}
    groups = [
        {
            "type": kind,
            "count": len(members),
            "memories": [
                {
                    "id": item.key[1],
                    "store": item.key[0],
                    "title": item.title,
                    "project": item.project or None,
                    "created": iso(item.time),
                    "first_line": _first_line(bodies.get(item.key, ""), item.title),
                    "has_problem": item.has_problem,
                }
                for item in members
            ],
        }
        for kind, members in grouped(item for item in items if not item.inactive).items()
    ]
    hidden = sum(1 for item in items if item.inactive)
    return {"groups": groups, "total": len(items) - hidden, "hidden": hidden}


def _first_line(body: str, title: str) -> str:
    """The body's first line of text, skipping a heading that only repeats the title."""
    lines = (line.strip() for line in body.split("\n", 10)[:10])
    first = next((one for one in lines if one and one != f"# {title}"), "")
    return terminal.clipped(first[: _LONGEST_LINE * 2], _LONGEST_LINE)


def _print_summary(summary: dict[str, Any]) -> None:
    hidden = f", and {summary['hidden']:,} inactive" if summary["hidden"] else ""
    say(counted(summary["total"], "memory"), hidden)
    for group in summary["groups"]:
        say()
        say(f"{group['type']} ({group['count']:,})")
        for one in group["memories"]:
            facts = [one["id"], one["project"], "see `gitmem check`" if one["has_problem"] else ""]
            where = ", ".join(filter(None, facts))
            say(f"  {stated_day(one['created'])}  {one['title']}  ({where})")
            if one["first_line"] not in ("", one["title"]):
                say(" " * 14, one["first_line"])
