"""One memory's detail: its facts, its body, its latest change, and where it leads."""

from collections.abc import Iterator
from functools import partial

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from gitmem import Memory, Store
from gitmem.home import short_path
from gitmem.model.printable import day, minute
from gitmem.model.vocabulary import PLAIN_RELATION
from gitmem.store.shelf import Dossier, Key, Shelf
from gitmem.tui import prose
from gitmem.tui.library import Lead, Page
from gitmem.tui.text import joined, plain

_STATE_STYLES = {"fresh": "green", "moved": "yellow", "changed": "red", "gone": "red"}
_MOST_LEADS_OF_A_KIND = 200


def page_of(shelf: Shelf, key: Key) -> Page:
    root, dossier = key[0], shelf.dossier(key)
    memory, store = dossier.memory, shelf.store(root)
    parts: list[RenderableType] = [plain(memory.title, "bold"), *_facts(memory)]
    if len(shelf.roots) > 1:
        parts.append(_fact("store", short_path(root)))
    parts += _warnings(memory)
    if description := memory.fields.get("description"):
        parts += [Text(), plain(str(description), "italic")]
    if any(problem.code == "frontmatter" for problem in memory.problems):
        # The fault is in the part that the body leaves out.
        text = store.raw(memory.id).decode(errors="replace")
        parts += [Text(), prose.code(text, "", 1)]
    else:
        body = (memory.body + "\n").removeprefix(f"# {memory.title}\n")
        parts += [Text(), prose.markdown(body)]
    if dossier.last_change:
        rule = Rule(Text("Latest change"), style="dim", align="left")
        parts += [Text(), rule, prose.diff(dossier.last_change)]
    leads = [*_links(root, dossier), *_sources(store, memory), *_history(store, dossier)]
    return Page(Group(*parts), tuple(leads))


def _fact(name: str, value: object, style: str = "") -> Text:
    return Text.assemble((name + " ", "dim"), plain(str(value), style))


def _facts(memory: Memory) -> Iterator[RenderableType]:
    yield joined(plain(memory.id, "cyan"), plain(memory.type, "blue"))
    facts = {
        "created": day(memory.created),
        "importance": memory.importance,
        "scope": memory.scope,
        "class": memory.class_,
        "tier": memory.tier,
        "trust": memory.trust,
        "status": memory.status,
        "updated": day(memory.updated) != day(memory.created) and day(memory.updated),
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
    for problem in memory.problems[:_MOST_LEADS_OF_A_KIND]:
        style = "red" if problem.severity == "error" else "yellow"
        yield plain(f"Problem on line {problem.line}: {problem.message}", style)


def _row(kind: str, *parts: Text) -> Text:
    return Text.assemble((f"{kind:9}", "dim"), Text(" ").join(parts))


def _links(root: str, dossier: Dossier) -> Iterator[Lead]:
    memory = dossier.memory
    ends: dict[str, list[tuple[str, str | None, str]]] = {
        "link": [(link.rel, link.target, link.text) for link in memory.links],
        "backlink": [(one.rel, one.source, one.source) for one in memory.backlinks],
    }
    for kind, links in ends.items():
        for rel, other, text in links[:_MOST_LEADS_OF_A_KIND]:
            relation = [plain(rel, "blue")] * (rel != PLAIN_RELATION)
            if other is None:
                yield Lead(_row(kind, *relation, Text("broken", "red"), plain(text)))
            else:
                title = plain(dossier.titles.get(other, other))
                yield Lead(_row(kind, *relation, title), goes_to=(root, other))
        if (rest := len(links) - _MOST_LEADS_OF_A_KIND) > 0:
            yield Lead(_row(kind, Text(f"and {rest:,} more, which `gitmem show` lists", "yellow")))


def _sources(store: Store, memory: Memory) -> Iterator[Lead]:
    for position, source in enumerate(memory.sources):
        state = plain(source.state, _STATE_STYLES.get(source.state, "dim"))
        has_moved = source.now and source.state != "fresh" and source.now != source.resource
        now = [plain(f"now {source.now}", "yellow")] if has_moved else []
        label = _row("source", state, plain(source.resource), *now)
        yield Lead(label, opens=partial(_cited, store, memory.id, position))


def _cited(store: Store, memory_id: str, position: int) -> RenderableType:
    parts: list[RenderableType] = []
    for excerpt in store.cited_code(memory_id)[position : position + 1]:
        state = plain(excerpt.state, _STATE_STYLES.get(excerpt.state, "dim"))
        parts.append(joined(excerpt.now or excerpt.resource, state, excerpt.reason))
        if excerpt.text is not None:
            parts += [Text(), prose.code(excerpt.text, excerpt.file or "", excerpt.first or 1)]
        if excerpt.truncated:
            parts.append(Text(f"… and on to line {excerpt.last}.", "yellow"))
        if excerpt.diff:
            rule = Rule(Text("Since it was cited"), style="dim", align="left")
            parts += [Text(), rule, prose.diff(excerpt.diff)]
    return Group(*parts)


def _history(store: Store, dossier: Dossier) -> Iterator[Lead]:
    for position, entry in enumerate(dossier.history):
        what = entry.action if entry.origin else entry.subject
        parts = plain(day(entry.time)), plain(what, "blue"), plain(entry.actor, "cyan")
        reason = [plain(entry.reason.partition("\n")[0])] if entry.origin and entry.reason else []
        label = _row("history", *parts, *reason)
        yield Lead(label, opens=partial(_change, store, dossier, position))


def _change(store: Store, dossier: Dossier, position: int) -> RenderableType:
    entry, *older = dossier.history[position:]
    before = next((one.commit for one in older if one.commit), None)
    when = f"{minute(entry.time)} UTC"
    commit = plain(entry.commit[:7] if entry.commit else "not committed yet", "yellow")
    parts: list[RenderableType] = [plain(entry.subject, "bold"), joined(commit, when, entry.actor)]
    if reason := (entry.reason or "").removeprefix(entry.subject).strip():
        parts += [Text(), plain(reason, lines=True)]
    change = store.diff(dossier.memory.id, before, entry.commit).diff
    return Group(*parts, Text(), prose.diff(change))
