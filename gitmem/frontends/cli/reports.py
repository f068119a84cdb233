"""Lines that the output of several commands ends with."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App
from gitmem.frontends.cli.terminal import Piece, say, short_path
from gitmem.model.indexed import asks_for_source
from gitmem.model.printable import for_shell

if TYPE_CHECKING:
    from gitmem import Entry, Hit, Page, Written

_PAST_TENSES = {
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
        say((_PAST_TENSES.get(verb, verb), "good"), " ", (rest, "strong"))
        report_commit(result.commit, result.store)
    else:
        say(unchanged, *((": ", (result.id, "id")) if result.id else ()))
    terminal.hint(*result.notes)
    if result.similar and not app.json:
        if result.conflicts:
            terminal.warn(f"Conflicts with {', '.join(result.conflicts)}, about the same code")
        if others := [one for one in result.similar if one not in result.conflicts]:
            terminal.warn(f"Similar to {', '.join(others)}")
        new, old = for_shell(result.id or ""), for_shell(result.similar[0])
        terminal.hint(f"If this replaces it: gitmem link {new} supersedes {old}")


def report_commit(commit: str | None, store: str) -> None:
    place = (f" in {short_path(store)}", "faint")
    if commit is None:
        say("  ", ("not committed yet,", "warning"), place)
    else:
        say("  ", ("commit ", "faint"), (commit[:7], "commit"), place)


def report_page(
    app: App, page: "Page[Any]", offset: int, when_empty: str, types: Sequence[str] = ()
) -> None:
    """Tell a person that a page is empty, or that there are other pages."""
    if not app.json and not page.total:
        report_nothing(app, when_empty, types)
    report_other_pages(app, page, offset)


def report_other_pages(app: App, page: "Page[Any]", offset: int) -> None:
    if app.json:
        return
    shown = len(page.results)
    if page.truncated:
        rest = f"`--offset {offset + shown}` shows the next, `--limit 0` all."
        terminal.hint(f"{offset + 1}-{offset + shown} of {page.total:,}. {rest}")
    elif page.total and not shown:
        terminal.hint(f"There are only {page.total:,}.")


def report_nothing(app: App, message: str, types: Sequence[str] = ()) -> None:
    """Say that nothing was found or, in an empty store, how to begin."""
    if report_missed_store(app):
        terminal.hint(message)
    elif asks_for_source(types):
        terminal.hint("No indexed source matches. `gitmem ingest` indexes it.")
    elif app.store.list(limit=1, inactive=True).total or has_learned(app):
        terminal.hint(message)
    else:
        offer_first_step(str(app.store.path))


def has_learned(app: App) -> bool:
    from gitmem.store.clone import Clone

    return Clone(app.store).following.since is not None


def report_missed_store(app: App) -> bool:
    """Say so, and give True, if the personal store stands in for one that the project has."""
    from gitmem.store.clone import Clone

    clone = Clone(app.store)
    faults = clone.faults_of_place() if clone.is_fallback else []
    for missed in faults:
        terminal.warn(f"The personal store is in use: {missed.message}. Run `{missed.fix}`.")
    return bool(faults)


def require_store_to_check(app: App, in_ci: bool = False) -> None:
    """If the personal store would be checked for lack of the project's, say so, or in CI fail."""
    from gitmem.store.clone import Clone

    clone = Clone(app.store)
    if in_ci or clone.origin == "ci":
        clone.require_project_store()
    elif clone.is_fallback and not app.json:
        terminal.hint("No store was found from here, so the personal one is checked.")
    report_missed_store(app)


def offer_first_step(store: str) -> None:
    terminal.hint(f"There are no memories in {short_path(store)} yet. To begin:")
    terminal.hint('  gitmem add "CI runs Python 3.13"    save one')
    terminal.hint("  gitmem learn                        start from your past sessions")
    terminal.hint("  gitmem init FOLDER                  adopt a folder of notes")
    terminal.hint("  gitmem init --sample demo           explore a sample")


def caveats_of(memory: "Entry | Hit") -> list[str]:
    """The words that warn against relying on a memory, such as "retired" and "stale"."""
    caveats = list(memory.inactive)
    if memory.stale:
        caveats.append("minor change" if memory.minor else "stale")
    if memory.elsewhere:
        caveats.append("other branch")
    if memory.faded:
        caveats.append("faded")
    return caveats


def trust_piece(trust: str) -> Piece:
    return trust, _TRUST_STYLES.get(trust, "faint")


def print_snippet(text: str, matches: Sequence[tuple[int, int]]) -> None:
    start, indent = 0, "  "
    room = min(terminal.columns(), 100) - len(indent)
    while start < len(text):
        end = start + len(terminal.clipped(text[start:], room))
        if terminal.width_of(text[start:]) > room:
            end = text.rfind(" ", start + room // 3, end) + 1 or end - 1
        inside = [span for span in matches if span[0] < end and span[1] > start]
        spans = [(max(first - start, 0), last - start) for first, last in inside]
        say(indent, *terminal.highlighted(text[start:end], spans))
        start = max(end, start + 1)
