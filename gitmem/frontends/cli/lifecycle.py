"""The commands that delete, retire, restore and review a memory."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from gitmem.errors import GitmemError
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.citations import print_checked
from gitmem.frontends.cli.lessons import print_origin, print_quote
from gitmem.frontends.cli.options import (
    complete_id,
    filter_options,
    memory_argument,
    memory_write_options,
    page_options,
)
from gitmem.frontends.cli.reports import report_page, report_write
from gitmem.frontends.cli.show_and_list import print_entries, print_memory
from gitmem.frontends.cli.terminal import say
from gitmem.frontends.cli.text_input import edit_in_editor
from gitmem.model.printable import counted
from gitmem.model.vocabulary import STALE
from gitmem.model.written import Written

if TYPE_CHECKING:
    from gitmem.reads.listing import Entry
    from gitmem.reads.pages import Page

_WRITE_OPTIONS = ("reason", "actor", "op_id", "allow_secret", "if_revision")
_WORTH_ASKING_AGAIN = ("stale-revision", "code-changed", "needs-reason")
_KEYS = {"a": "ccept", "e": "dit", "r": "etire", "d": "ispute", "s": "kip", "q": "uit"}
_MINOR_KEYS = {"a": "ccept all", "o": "ne by one", "q": "uit"}


@command("rm", examples='gitmem rm staging-is-down -m "True for an hour only"')
@memory_argument()
@memory_write_options
def rm(app: App, **options: Any) -> None:
    """Delete a memory. History keeps it, and `restore` brings it back."""
    report_write(app, app.store.rm(**options))


@command(
    "retire",
    examples="""
    gitmem retire cache-stock-counts -m "It oversold the last item"
    gitmem retire sqlite-queue --superseded-by postgres-queue -m "We outgrew it"
    """,
)
@memory_argument()
@click.option("--superseded-by", metavar="ID", shell_complete=complete_id, help="Its successor.")
@memory_write_options
def retire(app: App, **options: Any) -> None:
    """Mark a memory as no longer true. Needs a reason.

    It stays in the store and links still reach it, but search and lists hide it.
    """
    report_write(app, app.store.retire(**options), unchanged="Already retired")


@command(
    "restore",
    examples="""
    gitmem restore staging-is-down
    gitmem restore provider-dedup-window --at 4f2a9c1
    gitmem restore --snapshot before-import
    """,
)
@memory_argument(required=False)
@click.option("--snapshot", metavar="NAME", help="Return the whole store to this snapshot.")
@click.option("--at", metavar="COMMIT|DATE", help="Bring back the text that it then had.")
@memory_write_options
def restore(app: App, **options: Any) -> None:
    """Undelete or un-retire a memory, or bring back an earlier text."""
    report_write(app, app.store.restore(**options))


@command(
    "review",
    examples="""
    gitmem review
    gitmem review --stale
    gitmem review --accept-minor
    gitmem review provider-dedup-window accept
    gitmem review pool-too-small dispute -m "The pool was never full"
    """,
)
@memory_argument(required=False)
@click.argument("verdict", type=click.Choice(["accept", "dispute"]), required=False)
@click.option("--stale", is_flag=True, help="Only those whose cited code has changed or is gone.")
@click.option("--accept-minor", is_flag=True, help="Accept all minor changes of cited code.")
@memory_write_options
@filter_options
@page_options(limit=50)
def review(app: App, name: str | None, verdict: str | None, **options: Any) -> None:
    """Vouch for a memory, or dispute it.

    With no ID it walks the memories that no person has reviewed, the stale and the disputed
    ones, at one key each. Piped, it lists them. A review counts until the title or the body
    changes. Accepting also pins the cited code as it now stands.
    """
    intent = {key: options.pop(key) for key in _WRITE_OPTIONS}
    if options.pop("accept_minor"):
        if name is not None or any(options[key] for key in options.keys() - {"stale", "limit"}):
            raise click.UsageError("--accept-minor takes no id and no filter.")
        report_write(app, app.store.accept_minor(**intent), unchanged="No minor change waits")
        return
    if name is not None:
        if verdict is None:
            raise click.UsageError("Say accept or dispute after the id.")
        report_write(app, app.store.review(name, verdict, **intent), unchanged="Already reviewed")
        return
    page = app.store.list(to_review=True, **options)
    if page.total and terminal.is_terminal(sys.stdin, sys.stdout) and not app.json:
        _review_page(app, page.results, {**intent, "op_id": None})
        if left := app.store.list(to_review=True, **options).total:
            terminal.hint(f"{left:,} still to review.")
    else:
        app.show(page, _print_with_quotes)
        report_page(app, page, options["offset"], "Nothing waits for review.")


def _print_with_quotes(page: "Page[Entry]") -> None:
    if not any(entry.quote for entry in page.results):
        print_entries(page)
        return
    for entry in page.results:
        print_entries(replace(page, results=(entry,)))
        if entry.quote:
            print_quote(entry.quote)


def _review_page(app: App, entries: Sequence["Entry"], intent: dict[str, Any]) -> None:
    """Walk the memories. Those with only minor changes come last, as one question."""
    minor = [one for one in entries if one.minor and not one.inactive]
    if not _review_each(app, [one.id for one in entries if one not in minor], intent) or not minor:
        return
    ids = [one.id for one in minor]
    say(
        (
            f"── {counted(len(ids), 'minor change')} ".ljust(min(terminal.columns(), 80), "─"),
            "faint",
        )
    )
    print_checked((one for one in app.store.verify(ids).results if one.minor), whole_diffs=False)
    say()
    key = _ask_for_key(_MINOR_KEYS)
    if key == "a":
        report_write(app, app.store.accept_minor(ids, **intent))
    elif key == "o":
        _review_each(app, ids, intent)


def _review_each(app: App, ids: list[str], intent: dict[str, Any]) -> bool:
    """Walk the memories, and say whether the person went on to the end."""
    for position, memory_id in enumerate(ids, start=1):
        key = "e"
        while key == "e":
            say((f"── {position} of {len(ids)} ".ljust(min(terminal.columns(), 80), "─"), "faint"))
            try:
                memory = app.store.show(memory_id)
                print_memory(memory)
                print_origin(app, memory.id)
                shown: list[str] = []
                if memory.stale:
                    say()
                    checked = app.store.verify(memory.id).results
                    print_checked((one for one in checked if one.state in STALE), whole_diffs=True)
                    shown = [one.digest for one in checked if one.digest]
                say()
                say((memory.id, "id"))  # A long memory has pushed its heading off the screen.
                key = _ask_for_key(_KEYS)
                if key == "q":
                    return False
                if key != "s":
                    guarded = {**intent, "if_revision": memory.revision}
                    report_write(app, _act_on_key(app, key, memory.id, guarded, shown))
            except GitmemError as error:
                terminal.print_error(error)
                key = "e" if error.code in _WORTH_ASKING_AGAIN else "s"
            say()
    return True


def _ask_for_key(keys: dict[str, str]) -> str:
    say(*(piece for key, rest in keys.items() for piece in ((f"[{key}]", "match"), f"{rest}  ")))
    while (key := click.getchar().lower()) not in keys:
        pass
    return key


def _act_on_key(
    app: App, key: str, memory_id: str, intent: dict[str, Any], shown: list[str]
) -> Written:
    if key == "a":
        return app.store.review(memory_id, "accept", shown=shown, **intent)
    if key == "e":
        return edit_in_editor(app, memory_id, intent)
    intent["reason"] = click.prompt("Why", default=intent["reason"] or "", show_default=False)
    if key == "r":
        return app.store.retire(memory_id, **intent)
    return app.store.review(memory_id, "dispute", **intent)
