"""One memory's page: its facts, body and latest change, then its links, sources and history."""

from collections.abc import Iterator
from functools import partial

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from gitmem import Memory, Store
from gitmem.frontends.tui import render
from gitmem.frontends.tui.collection import DetailPage, RelatedRow
from gitmem.frontends.tui.text import joined, plain
from gitmem.model.printable import day, minute, stated_day
from gitmem.model.vocabulary import PLAIN_RELATION, STALE
from gitmem.settings.locations import short_path
from gitmem.store.browsing import BrowsedStores, ItemKey, MemoryDetail

_STATE_STYLES = {"fresh": "green", "moved": "yellow", **dict.fromkeys(STALE, "red")}
_MOST_ROWS_OF_A_KIND = 200


def page_of(stores: BrowsedStores, key: ItemKey) -> DetailPage:
    root, detail = key[0], stores.detail(key)
    memory, store = detail.memory, stores.store(root)
    parts: list[RenderableType] = [plain(memory.title, "bold"), *_facts(memory)]
    if len(stores.roots) > 1:
        parts.append(_fact("store", short_path(root)))
    parts += _warnings(memory)
    if description := memory.fields.get("description"):
        parts += [Text(), plain(str(description), "italic")]
    if any(problem.code == "frontmatter" for problem in memory.problems):
        # Show the whole file, as the problem is in the header.
        text = store.raw(memory.id).decode(errors="replace")
        parts += [Text(), render.code(text, "", 1)]
    else:
        body = (memory.body + "\n").removeprefix(f"# {memory.title}\n")
        parts += [Text(), render.markdown(body)]
    if detail.last_change:
        parts += _titled_diff("Latest change", detail.last_change)
    related = [*_links(root, detail), *_sources(store, memory), *_history(store, detail)]
    return DetailPage(Group(*parts), tuple(related))


def _titled_diff(title: str, diff: str) -> list[RenderableType]:
    return [Text(), Rule(Text(title), style="dim", align="left"), render.diff(diff)]


def _fact(name: str, value: object, style: str = "") -> Text:
    return Text.assemble((name + " ", "dim"), plain(str(value), style))


def _facts(memory: Memory) -> Iterator[RenderableType]:
    yield joined(plain(memory.id, "cyan"), plain(memory.type, "blue"))
    facts = {
        "created": stated_day(memory.created),
        "importance": memory.importance,
        "scope": memory.scope,
        "class": memory.class_,
        "tier": memory.tier,
        "trust": memory.trust,
        "status": memory.status,
        "updated": day(memory.updated)
        if day(memory.updated) != stated_day(memory.created)
        else None,
    }
    yield Columns([_fact(name, value) for name, value in facts.items() if value], padding=(0, 2))
    if memory.tags:
        yield _fact("tags", ", ".join(memory.tags))


def _warnings(memory: Memory) -> Iterator[Text]:
    for state in memory.inactive:
        details = memory.fields.get(state)
        reason = details.get("reason") if isinstance(details, dict) else None
        if state == "superseded" and memory.successors:
            state += f" by {', '.join(memory.successors)}"
        yield plain(f"Inactive: {state}" + (f". {reason}" if reason else ""), "yellow")
    if memory.faded:
        yield Text("Faded: agents are no longer told this unasked.", "yellow")
    for problem in memory.problems[:_MOST_ROWS_OF_A_KIND]:
        style = "red" if problem.severity == "error" else "yellow"
        yield plain(f"Problem on line {problem.line}: {problem.message}", style)


def _label(kind: str, *parts: Text) -> Text:
    return Text.assemble((f"{kind:9}", "dim"), Text(" ").join(parts))


def _links(root: str, detail: MemoryDetail) -> Iterator[RelatedRow]:
    memory = detail.memory
    ends: dict[str, list[tuple[str, str | None, str]]] = {
        "link": [(link.rel, link.target, link.text) for link in memory.links],
        "backlink": [(one.rel, one.source, one.source) for one in memory.backlinks],
    }
    for kind, links in ends.items():
        for rel, other, text in links[:_MOST_ROWS_OF_A_KIND]:
            relation = [] if rel == PLAIN_RELATION else [plain(rel, "blue")]
            if other is None:
                yield RelatedRow(_label(kind, *relation, Text("broken", "red"), plain(text)))
            else:
                title = plain(detail.titles.get(other, other))
                yield RelatedRow(_label(kind, *relation, title), goes_to=(root, other))
        if (rest := len(links) - _MOST_ROWS_OF_A_KIND) > 0:
            more = Text(f"and {rest:,} more, which `gitmem show` lists", "yellow")
            yield RelatedRow(_label(kind, more))


def _sources(store: Store, memory: Memory) -> Iterator[RelatedRow]:
    for position, source in enumerate(memory.sources):
        state = plain(source.state, _STATE_STYLES.get(source.state, "dim"))
        has_moved = source.now and source.state != "fresh" and source.now != source.resource
        now = [plain(f"now {source.now}", "yellow")] if has_moved else []
        label = _label("source", state, plain(source.resource), *now)
        yield RelatedRow(label, opens=partial(_cited, store, memory.id, position))


def _cited(store: Store, memory_id: str, position: int) -> RenderableType:
    parts: list[RenderableType] = []
    for excerpt in store.cited_code(memory_id)[position : position + 1]:
        state = plain(excerpt.state, _STATE_STYLES.get(excerpt.state, "dim"))
        parts.append(joined(excerpt.now or excerpt.resource, state, excerpt.reason))
        if excerpt.text is not None:
            parts += [Text(), render.code(excerpt.text, excerpt.file or "", excerpt.first or 1)]
        if excerpt.truncated:
            parts.append(Text(f"… and on to line {excerpt.last}.", "yellow"))
        if excerpt.diff:
            parts += _titled_diff("Since it was cited", excerpt.diff)
    return Group(*parts)


def _history(store: Store, detail: MemoryDetail) -> Iterator[RelatedRow]:
    for position, entry in enumerate(detail.history):
        what = entry.action if entry.origin else entry.subject
        parts = plain(day(entry.time)), plain(what, "blue"), plain(entry.actor, "cyan")
        reason = [plain(entry.reason.partition("\n")[0])] if entry.origin and entry.reason else []
        label = _label("history", *parts, *reason)
        yield RelatedRow(label, opens=partial(_change, store, detail, position))


def _change(store: Store, detail: MemoryDetail, position: int) -> RenderableType:
    entry, *older = detail.history[position:]
    before = next((one.commit for one in older if one.commit), None)
    when = minute(entry.time)
    commit = plain(entry.commit[:7] if entry.commit else "not committed yet", "yellow")
    parts: list[RenderableType] = [plain(entry.subject, "bold"), joined(commit, when, entry.actor)]
    if reason := (entry.reason or "").removeprefix(entry.subject).strip():
        parts += [Text(), plain(reason, lines=True)]
    change = store.diff(detail.memory.id, before, entry.commit).diff
    return Group(*parts, Text(), render.diff(change))
