"""The `status` command."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gitmem.errors import some_of
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.ingest import job_counts
from gitmem.frontends.cli.reports import offer_first_step
from gitmem.frontends.cli.terminal import Piece, say, short_path
from gitmem.model.printable import counted, day, minute
from gitmem.sharing.results import SharingStatus
from gitmem.store.health import Status

_MOST_EDITS_SHOWN = 10
_MOST_TYPES_SHOWN = 6
_MOST_JOBS_SHOWN = 3

Line = tuple[str, Piece]


@command("status", examples="gitmem status\ngitmem --personal status --json")
def status(app: App) -> None:
    """Show which store this is, what it holds and what needs mending."""
    result = app.store.status()
    app.show(result, _print_status)
    has_a_next_step = any(
        fault.code in ("not-joined", "not-checked-out") for fault in result.faults
    )
    if not (result.counts.memories or has_a_next_step or app.json):
        offer_first_step(result.store)


def _print_status(status: Status) -> None:
    lines = _labelled("Store", [(short_path(status.store), "strong"), (status.why, "faint")])
    if status.exists:
        lines += [*_contents(status), *_caches(status), *_agents(status), *_start(status)]
        if status.sharing:
            lines += _copies(status.sharing)
    lines += _labelled("Serving", [(address, "id") for address in status.servers])
    terminal.labelled_table([*lines, *_uncommitted(status)], indent="")
    for fault in status.faults:
        say()
        say(("! ", "warning"), fault.message)
        say("  ", (fault.fix, "id"))


def _contents(status: Status) -> Iterator[Line]:
    counts, branch = status.counts, status.branch or "no branch"
    repository = f"tracked by {short_path(status.repository)}" if status.tracked else "its own"
    yield "Repository", f"{repository}, on {branch}; commit: {status.commit_mode}"
    states = ("active", "inactive", "deleted")
    yield "Memories", ", ".join(f"{getattr(counts, state):,} {state}" for state in states)
    types = [f"{number:,} {name}" for name, number in counts.types.items()]
    if len(types) > _MOST_TYPES_SHOWN:
        types[_MOST_TYPES_SHOWN:] = ["…"]
    if types:
        yield "", (", ".join(types), "faint")
    yield "To do", f"{counted(counts.open_tasks, 'open task')}, {counts.to_review:,} to review"


def _caches(status: Status) -> Iterator[Line]:
    yield "Index", f"fresh: {counted(status.index.indexed, 'memory')}"
    vectors = status.embeddings
    if vectors.model is None:
        yield "Embeddings", ("off: `gitmem embed` turns on search by meaning", "faint")
    else:
        counts = f"{vectors.embedded:,} embedded, {vectors.waiting:,} waiting"
        yield "Embeddings", f"{counts}, with {short_path(vectors.model)}"
    for root in status.code_roots:
        modules, chunks = root.coverage.modules, root.coverage.chunks
        sizes = f"{counted(modules, 'module')}, {counted(chunks, 'chunk')}"
        where = f"{root.name} at {short_path(root.path)}"
        yield "Code root", f"{where}: {sizes}, indexed {minute(root.ingested)}"
    for job in status.jobs[:_MOST_JOBS_SHOWN]:
        text = f"{minute(job.started)} ingest {job.root} {job.state}"
        if job.error or job.state == "done":
            text += f": {job.error or job_counts(job)}"
        yield "Job", (text, "" if job.state in ("done", "running") else "warning")


def _copies(sharing: SharingStatus) -> Iterator[Line]:
    """The lines that say how many commits exist only in this clone."""

    def state(place: str | None, behind: int, verb: str, fix: str) -> Piece:
        lack = f"{counted(behind, 'commit')} not {verb}"
        if place is None:
            return f"none, so {lack}: {fix}", "faint"
        if behind:
            return f"{short_path(place)}; {lack}", "warning"
        return f"{short_path(place)}; all {verb}"

    backup = sharing.backup and f"{sharing.backup} of {day(sharing.last_backup or '')}"
    yield "Remote", state(sharing.remote, sharing.unpushed, "pushed", "gitmem sync")
    if sharing.auto_sync:
        yield "", ("auto_sync is on", "faint")
    if sharing.missing_backup:
        gone = f"{short_path(sharing.missing_backup)} is no longer there: gitmem backup FILE"
        yield "Backup", (gone, "warning")
        return
    yield "Backup", state(backup, sharing.not_backed_up, "backed up", "gitmem backup FILE")


def _agents(status: Status) -> list[Line]:
    hosts: list[Piece] = [
        f"{host}: " + ", ".join(f"{one.event} {minute(one.last_fired)}" for one in fired)
        for host, fired in groupby(status.hooks, key=lambda one: one.host)
    ]
    if not status.trusted:
        hosts.insert(0, ("are told nothing until you run `gitmem trust`", "warning"))
    none_seen = ("none seen yet: `gitmem connect` lists the hosts", "faint")
    return _labelled("Agents", hosts or [none_seen])


def _start(status: Status) -> list[Line]:
    start = status.session_start
    if not (start.tokens or start.core_left_out or start.titles_left_out):
        return []
    parts = f"{counted(start.core, 'core memory')}, {counted(start.titles, 'title')}"
    lines: list[Piece] = [f"about {start.tokens:,} tokens of memories: {parts}"]
    if cut := start.core_left_out:
        lines.append((f"core that did not fit in `core_budget`: {some_of(cut)}", "warning"))
    if rest := start.titles_left_out:
        lines.append((f"{counted(rest, 'title')} did not fit in `titles_budget`", "faint"))
    return _labelled("Each start", lines)


def _uncommitted(status: Status) -> list[Line]:
    edits = [f"{edit.state} {edit.path}" for edit in status.uncommitted]
    if (more := len(edits) - _MOST_EDITS_SHOWN) > 0:
        edits[_MOST_EDITS_SHOWN:] = [f"and {more:,} more"]
    if status.waiting:
        edits.append(counted(status.waiting, "operation"))
    return _labelled("Uncommitted", [(edit, "warning") for edit in edits])


def _labelled(label: str, values: Sequence[Piece]) -> list[Line]:
    return [("" if position else label, value) for position, value in enumerate(values)]
