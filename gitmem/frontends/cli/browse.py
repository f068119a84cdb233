"""The terminal browser, and the summary that stands in for it in a pipe."""

import os
import sys
from typing import TYPE_CHECKING, Any

from gitmem.cli import terminal
from gitmem.cli.app import App, command
from gitmem.cli.reports import offer_first_step
from gitmem.cli.terminal import say
from gitmem.extras import needing
from gitmem.home import known_stores, nearest_store, personal_folder
from gitmem.model.dates import iso
from gitmem.model.printable import counted, for_shell

if TYPE_CHECKING:
    from gitmem.store.shelf import Shelf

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
    from gitmem.store.shelf import Shelf

    roots, notes = _stores(app)
    shelf = Shelf(roots, app.opening["progress"])
    if terminal.is_attended(sys.stdin, sys.stdout) and not app.json:
        with needing("tui"):
            from gitmem.tui.app import Browser

        browser = Browser(shelf, notes)
        browser.run()
        sys.exit(browser.return_code)
    app.show(summary := _summary(shelf), _print_summary)
    for note in (*notes, *shelf.faults):
        terminal.warn(note)
    if not (summary["total"] or summary["hidden"] or app.json):
        offer_first_step(roots[0])


def _stores(app: App) -> tuple[list[str], list[str]]:
    """Their folders, and what to say of one that might be expected among them."""
    if app.store_folder is not None or app.personal or os.environ.get("GITMEM_STORE"):
        return [str(app.store.path)], []
    roots, nearest = known_stores() or [personal_folder()], nearest_store(os.getcwd())
    if nearest is None or os.path.realpath(nearest[0]) in roots:
        return roots, []
    alone = f"gitmem --store {for_shell(os.path.relpath(nearest[0]))} browse"
    return roots, [f"The store here is not shown. `gitmem trust` adds it; `{alone}` shows it."]


def _summary(shelf: "Shelf") -> dict[str, Any]:
    from gitmem.store.shelf import grouped

    items = shelf.items()
    bodies = {key: body for key, _, body in shelf.texts()}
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
                    "has_problem": item.is_flawed,
                }
                for item in members
            ],
        }
        for kind, members in grouped(item for item in items if not item.inactive).items()
    ]
    hidden = sum(bool(item.inactive) for item in items)
    return {"groups": groups, "total": len(items) - hidden, "hidden": hidden}


def _first_line(body: str, title: str) -> str:
    """Past a heading that only repeats the title."""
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
            facts = [one["id"], one["project"], one["has_problem"] and "see `gitmem check`"]
            where = ", ".join(filter(None, facts))
            say(f"  {terminal.day(one['created'])}  {one['title']}  ({where})")
            if one["first_line"] not in ("", one["title"]):
                say(" " * 14, one["first_line"])
