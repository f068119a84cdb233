"""One memory as an agent reads it. All that people or agents wrote stands inside the frame."""

from collections.abc import Iterable

from gitmem.agent.mcp.calls import clipped
from gitmem.errors import InvalidInput
from gitmem.reads.log import LogEntry
from gitmem.reads.show import Memory, Source
from gitmem.recall.framing import framed, quoted
from gitmem.store import Store
from gitmem.store.audience import Audience

PAGE_CHARACTERS = 6000
_MOST_ITEMS = 10
_MOST_CHANGES = 5
_LONGEST_ITEM = 200


def page_of_memory(
    audience: Audience[Store], store: Store, memory: Memory, offset: int, personal: bool
) -> str:
    size = len(memory.body)
    if offset and offset >= size:
        raise InvalidInput(f"the text has only {size} characters", "Start at offset 0.")
    end = min(offset + PAGE_CHARACTERS, size)
    if end < size:
        end = memory.body.rfind("\n", offset + PAGE_CHARACTERS // 2, end) + 1 or end
    facts = {"id": memory.id, "revision": memory.revision, "trust": memory.trust}
    facts["store"] = "personal" if personal else "project"
    lines = _lines({key: [value] for key, value in facts.items()})
    if not offset:
        lines += _lines(_details(memory)) + _lines(_links(audience, store, memory))
        lines += _history(store, memory)
    page = framed("\n".join([*lines, "text:", quoted(memory.body[offset:end])]))
    if end < size:
        page += f"\n{size - end} more characters were left out: `read` with offset {end} goes on."
    return page


def _details(memory: Memory) -> dict[str, list[str]]:
    return {
        "title": [memory.title],
        "type": [memory.type],
        "outdated": list(memory.inactive),
        "status": [memory.status] if memory.status else [],
        "tags": list(memory.tags),
        "scope": [memory.scope],
        "updated": [memory.updated],
        "cites": [_citation(source) for source in memory.sources],
    }


def _citation(source: Source) -> str:
    moved = f", now {source.now}" if source.now and source.now != source.resource else ""
    return f"{source.resource} ({source.state}{moved})"


def _links(audience: Audience[Store], store: Store, memory: Memory) -> dict[str, list[str]]:
    def permitted(links: Iterable[tuple[str, str | None]]) -> list[str]:
        return [f"{rel} {id_}" for rel, id_ in links if id_ and audience.permits(store, id_)]

    return {
        "links": permitted((link.rel, link.target) for link in memory.links),
        "linked from": permitted((link.rel, link.source) for link in memory.backlinks),
    }


def _lines(details: dict[str, list[str]]) -> list[str]:
    return [f"{key}: {_some(items)}" for key, items in details.items() if items]


def _some(items: list[str]) -> str:
    rest = len(items) - _MOST_ITEMS
    shown = (clipped(item, _LONGEST_ITEM) for item in items[:_MOST_ITEMS])
    return "; ".join([*shown, *([f"and {rest} more"] if rest > 0 else [])])


def _history(store: Store, memory: Memory) -> list[str]:
    log = store.log(memory.id, limit=_MOST_CHANGES)
    lines = [f"  {clipped(_change(entry), _LONGEST_ITEM)}" for entry in log.results]
    if log.truncated:
        lines.append(f"  and {log.total - len(lines)} earlier changes")
    return ["history:", *lines] if lines else []


def _change(entry: LogEntry) -> str:
    reason = f": {entry.reason}" if entry.reason else ""
    return f"{entry.time[:10]} {entry.action} by {entry.actor}{reason}"
