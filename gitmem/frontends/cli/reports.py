"""Lines that the output of several commands ends with."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gitmem.cli import terminal
from gitmem.cli.app import App
from gitmem.cli.terminal import Piece, say
from gitmem.model.indexed import asks_for_source
from gitmem.model.printable import for_shell

if TYPE_CHECKING:
    from gitmem import Entry, Hit, Page, Written

_DONE = {
    "Add": "Added",
    "Edit": "Edited",
    "Link": "Linked",
    "Unlink": "Unlinked",
    "Move": "Moved",
    "Delete": "Deleted",
    "Retire": "Retired",
    "Restore": "Restored",
    "Accept": "Accepted",
    "Dispute": "Disputed",
    "Undo": "Undid",
    "Record": "Recorded",
    "Commit": "Committed",
    "Start": "Started",
    "Import": "Imported",
    "Merge": "Merged",
    "Archive": "Archived",
    "Mend": "Mended",
}
_TRUST_STYLES = {"human-reviewed": "good", "machine-confirmed": "good"}


def report_write(app: App, result: "Written", unchanged: str = "Nothing changed") -> None:
    if app.json:
        terminal.print_json(result)
    elif result.changed:
        verb, _, rest = result.summary.partition(" ")
        say((_DONE.get(verb, verb), "good"), " ", (rest, "strong"))
        say("  ", *where_it_went(result.commit, result.store))
    else:
        say(unchanged, *((": ", (result.id, "id")) if result.id else ()))
    for note in result.notes:
        terminal.hint(note)
    if result.similar and not app.json:
        terminal.warn(f"Similar to {', '.join(result.similar)}")
        replace = (
            f"gitmem link {for_shell(result.id or '')} supersedes {for_shell(result.similar[0])}"
        )
        terminal.hint(f"If this replaces it: {replace}")


def where_it_went(commit: str | None, store: str) -> list[Piece]:
    place = (f" in {terminal.short_path(store)}", "faint")
    if commit is None:
        return [("not committed yet,", "warning"), place]
    return [("commit ", "faint"), (commit[:7], "commit"), place]


def report_rest(page: "Page[Any]", offset: int) -> None:
    shown = len(page.results)
    if page.truncated:
        rest = f"`--offset {offset + shown}` shows the next, `--limit 0` all."
        terminal.hint(f"{offset + 1}-{offset + shown} of {page.total:,}. {rest}")
    elif page.total and not shown:
        terminal.hint(f"There are only {page.total:,}.")


def report_nothing(app: App, message: str, types: Sequence[str] = ()) -> None:
    """Say that nothing was found or, in an empty store, how to begin."""
    if asks_for_source(types):
        terminal.hint("No indexed source matches. `gitmem ingest` indexes it.")
    elif app.store.list(limit=1, inactive=True).total:
        terminal.hint(message)
    else:
        offer_first_step(str(app.store.path))


def offer_first_step(store: str) -> None:
    terminal.hint(f"There are no memories in {terminal.short_path(store)} yet. To begin:")
    terminal.hint('  gitmem add "CI runs Python 3.13"    save one')
    terminal.hint("  gitmem init FOLDER                  adopt a folder of notes")
    terminal.hint("  gitmem init --sample demo           explore a sample")


def marks_of(memory: "Entry | Hit") -> list[str]:
    """What a reader must know before relying on it."""
    return [*memory.inactive, *["stale"] * memory.stale, *["faded"] * memory.faded]


def trust_piece(trust: str) -> Piece:
    return trust, _TRUST_STYLES.get(trust, "faint")
