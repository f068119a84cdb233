"""The `status` command."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gitmem.cli import ingest, sharing, terminal
from gitmem.cli.app import App, command
from gitmem.cli.reports import offer_first_step
from gitmem.cli.terminal import Piece, say, short_path
from gitmem.health import Status
from gitmem.indexed.results import IndexedSource
from gitmem.model.printable import counted

_MOST_EDITS_SHOWN = 10
_MOST_TYPES_SHOWN = 6

Line = tuple[str, Piece]


@command("status", examples="gitmem status\ngitmem --personal status --json")
def status(app: App) -> None:
    """Show which store this is, what it holds and what needs mending."""
    result = app.store.status()
    app.show(result, _print_status)
    if not result.counts.memories and not app.json:
        offer_first_step(result.store)


def _print_status(status: Status) -> None:
    lines: list[Line] = [
        ("Store", (short_path(status.store), "strong")),
        ("", (status.why, "faint")),
    ]
    if status.exists:
        lines += [*_contents(status), *_caches(status), *_agents(status)]
        lines += sharing.status_rows(status.sharing) if status.sharing else []
    lines += _under("Serving", [(address, "id") for address in status.servers])
    terminal.table([[(label, "faint"), value] for label, value in (*lines, *_uncommitted(status))])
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
    types[_MOST_TYPES_SHOWN:] = ["…"] * (len(types) > _MOST_TYPES_SHOWN)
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
    for label, value in ingest.status_rows(IndexedSource(status.code_roots, status.jobs)):
        yield label[0].capitalize(), value


def _agents(status: Status) -> list[Line]:
    hosts: list[Piece] = [
        f"{host}: " + ", ".join(f"{one.event} {_minute(one.last_fired)}" for one in fired)
        for host, fired in groupby(status.hooks, key=lambda one: one.host)
    ]
    if not status.trusted:
        hosts.insert(0, ("are told nothing until you run `gitmem trust`", "warning"))
    return _under("Agents", hosts or [("none seen yet: `gitmem connect` lists the hosts", "faint")])


def _uncommitted(status: Status) -> list[Line]:
    edits = [f"{edit.state} {edit.path}" for edit in status.uncommitted]
    if (more := len(edits) - _MOST_EDITS_SHOWN) > 0:
        edits[_MOST_EDITS_SHOWN:] = [f"and {more:,} more"]
    edits += [counted(status.waiting, "operation")] if status.waiting else []
    return _under("Uncommitted", [(edit, "warning") for edit in edits])


def _under(label: str, values: Sequence[Piece]) -> list[Line]:
    return [("" if position else label, value) for position, value in enumerate(values)]


def _minute(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")
