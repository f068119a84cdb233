"""Formats a memory or a past session for the `read` tool. Stored text stays in its frame."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gitmem.citations.results import Excerpt
from gitmem.delivery.framing import framed, quoted
from gitmem.delivery.past import framed_conversation
from gitmem.delivery.reading import Reading
from gitmem.digests.results import PastSession
from gitmem.errors import InvalidInput
from gitmem.frontends.agent.mcp.calls import is_personal
from gitmem.model.printable import day, shortened
from gitmem.model.vocabulary import STALE
from gitmem.reads.log import LogEntry
from gitmem.reads.show import Memory
from gitmem.store import Store
from gitmem.store.agents import Agent

PAGE_CHARACTERS = 6000
_DIFF_CHARACTERS = 4000
_MOST_ITEMS = 10
_MOST_CHANGES = 5
_LONGEST_ITEM = 200


def page_of_memory(
    agent: Agent, store: Store, memory: Memory, reading: Reading, offset: int
) -> str:
    if holder := reading.holder:
        title, trust, body = holder.row.title, holder.row.trust, holder.body or memory.body
        memory = replace(memory, title=title, trust=trust, body=body, inactive=())
    part, how_to_go_on = _part_at(memory.body, offset)
    where = "personal" if is_personal(store) else "project"
    facts = {"id": memory.id, "revision": memory.revision, "trust": memory.trust, "store": where}
    lines = _lines({key: [value] for key, value in facts.items()})
    if not offset:
        lines += _lines(_details(memory, reading)) + _lines(_links(agent, store, memory))
        lines += [*_history(store, memory), *_changed_code(reading)]
    return framed("\n".join([*lines, "text:", quoted(part)])) + how_to_go_on


def page_of_conversation(about: PastSession, text: str, offset: int) -> str:
    part, how_to_go_on = _part_at(text, offset)
    return framed_conversation(about, part) + how_to_go_on


def _part_at(text: str, offset: int) -> tuple[str, str]:
    """One page of a text, and a line on how to get the next if there is one."""
    size = len(text)
    if offset and offset >= size:
        raise InvalidInput(f"the text has only {size} characters", "Start at offset 0.")
    end = offset + PAGE_CHARACTERS
    if end >= size:
        return text[offset:], ""
    end = text.rfind("\n", offset + PAGE_CHARACTERS // 2, end) + 1 or end
    rest = f"\n{size - end} more characters were left out: `read` with offset {end} goes on."
    return text[offset:end], rest


def _details(memory: Memory, reading: Reading) -> dict[str, list[str]]:
    return {
        "title": [memory.title],
        "type": [memory.type],
        "note": reading.remarks,
        "outdated": list(memory.inactive),
        "status": [memory.status] if memory.status else [],
        "tags": list(memory.tags),
        "scope": [memory.scope],
        "updated": [memory.updated],
        "cites": [_citation(source) for source in reading.cited],
    }


def _citation(source: Excerpt) -> str:
    moved = f", now {source.now}" if source.now and source.now != source.resource else ""
    return f"{source.resource} ({source.state}{', minor' if source.minor else ''}{moved})"


def _changed_code(reading: Reading) -> Iterator[str]:
    """The diff of each stale citation or, if git lacks the old code, the code as it is now."""
    stale = [one for one in reading.cited if one.state in STALE][:_MOST_ITEMS]
    for one in stale:
        yield shortened(f"{one.resource}: {one.reason}", 2 * _LONGEST_ITEM)
        if shown := one.diff or one.text:
            room = _DIFF_CHARACTERS // len(stale)
            yield "diff:" if one.diff else "git lacks the code that was cited. It is now:"
            yield quoted(shown[:room])
            if len(shown) > room:
                yield f"{len(shown) - room:,} more characters are not shown: open the file."


def _links(agent: Agent, store: Store, memory: Memory) -> dict[str, list[str]]:
    def permitted(links: Iterable[tuple[str, str | None]]) -> list[str]:
        return [f"{rel} {id_}" for rel, id_ in links if id_ and agent.may_read(store, id_)]

    return {
        "links": permitted((link.rel, link.target) for link in memory.links),
        "linked from": permitted((link.rel, link.source) for link in memory.backlinks),
    }


def _lines(details: dict[str, list[str]]) -> list[str]:
    return [f"{key}: {_joined(items)}" for key, items in details.items() if items]


def _joined(items: list[str]) -> str:
    parts = [shortened(item, _LONGEST_ITEM) for item in items[:_MOST_ITEMS]]
    shown = (" " if all(item.endswith(".") for item in items) else "; ").join(parts)
    rest = len(items) - _MOST_ITEMS
    return f"{shown}; and {rest} more" if rest > 0 else shown


def _history(store: Store, memory: Memory) -> list[str]:
    log = store.log(memory.id, limit=_MOST_CHANGES)
    lines = [f"  {shortened(_change(entry), _LONGEST_ITEM)}" for entry in log.results]
    if log.truncated:
        lines.append(f"  and {log.total - len(lines)} earlier changes")
    return ["history:", *lines] if lines else []


def _change(entry: LogEntry) -> str:
    reason = f": {entry.reason}" if entry.reason else ""
    return f"{day(entry.time)} {entry.action} by {entry.actor}{reason}"
