"""A memory's history as a page to read in the editor."""

from gitmem.frontends.editor.cards import escaped, fenced
from gitmem.model.printable import minute
from gitmem.reads.log import LogEntry
from gitmem.store import Store

_MOST_CHANGES = 50


def history_page(store: Store, memory_id: str) -> str:
    """Each change with who made it, why, and what it changed; the newest first."""
    log = store.log(memory_id, limit=_MOST_CHANGES)
    parts = [f"# History of {escaped(memory_id)}"]
    latest = log.results[0].commit if log.results else None
    if latest and (edits := store.diff(memory_id, from_=latest).diff):
        parts += ["## Not yet committed", fenced(edits, "diff")]
    for entry in log.results:
        parts += [f"## {escaped(entry.subject)}", _byline(entry)]
        if entry.reason:
            parts.append("\n".join(f"> {escaped(line)}" for line in entry.reason.splitlines()))
        if entry.commit and (change := store.diff(memory_id, to=entry.commit).diff):
            parts.append(fenced(change, "diff"))
    if log.truncated:
        parts.append(f"`gitmem log` lists all {log.total:,} changes.")
    return "\n\n".join(parts if log.results else [*parts, "It has no commit yet."]) + "\n"


def _byline(entry: LogEntry) -> str:
    facts = [minute(entry.time), entry.actor, f"git author {entry.author.rpartition(' <')[0]}"]
    facts += [f"through {entry.origin}"] if entry.origin else []
    return escaped(" · ".join([*facts, entry.commit[:10] if entry.commit else "its commit waits"]))
