"""Describes one memory in full, with its links, sources and problems."""

from dataclasses import dataclass
from typing import Any

from gitmem.citations.staleness import sources_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.dates import iso
from gitmem.model.lifecycle import may_supersede
from gitmem.model.problems import Problem
from gitmem.model.vocabulary import STALE
from gitmem.reads.names import find, find_id
from gitmem.reads.problems import problems_of


@dataclass(frozen=True)
class Link:
    """A link. `text` is its destination as written; `target` is the id that it finds, if any."""

    rel: str
    text: str
    target: str | None


@dataclass(frozen=True)
class Backlink:
    rel: str
    source: str


@dataclass(frozen=True)
class Source:
    resource: str
    state: str
    now: str | None = None
    minor: bool = False


@dataclass(frozen=True)
class Memory:
    """A memory. `fields` is its header as typed; the rest is what gitmem makes of the file."""

    id: str
    path: str
    revision: str
    title: str
    type: str
    tags: tuple[str, ...]
    scope: str
    tier: str
    class_: str
    importance: int
    confidence: float
    status: str | None
    created: str
    updated: str
    inactive: tuple[str, ...]
    successors: tuple[str, ...]
    faded: bool
    trust: str
    references: int
    fields: dict[str, Any]
    body: str
    links: tuple[Link, ...]
    backlinks: tuple[Backlink, ...]
    sources: tuple[Source, ...]
    problems: tuple[Problem, ...]
    stale: bool = False
    retrievability: float = 1.0
    minor: bool = False
    """Whether it is stale only by minor changes."""


def show(view: View, name: str, at: str | None) -> Memory:
    if at is None:
        return describe(view, find(view, name))
    from gitmem.index.past import moment_named, read_past
    from gitmem.reads.versions import required_version

    memory_id, moment = find_id(view, name), moment_named(view, at)
    path = required_version(view, memory_id, moment).path
    return read_past(view, moment, lambda past: describe(past, find(past, path)), words=False)


def describe(view: View, row: Row) -> Memory:
    contents = view.catalogue.contents(row.number)
    outgoing = view.catalogue.edges_from(row.number)
    links = [
        Link(e.link.rel, e.link.text, e.target) for e in outgoing if e.target or not e.optional
    ]
    incoming = view.catalogue.edges_to(row.number)
    backlinks = [Backlink(edge.link.rel, edge.source) for edge in incoming if edge.source != row.id]
    sources = tuple(Source(*one) for one in sources_of(view, row))
    stale = [source for source in sources if source.state in STALE]
    return Memory(
        id=row.id,
        path=row.path,
        revision=row.revision,
        title=row.title,
        type=row.type,
        tags=row.tags,
        scope=row.scope,
        tier=row.tier,
        class_=row.class_,
        importance=row.importance,
        confidence=row.confidence,
        status=row.status or None,
        created=iso(row.created),
        updated=iso(row.updated),
        inactive=row.inactive,
        successors=successors(view, row),
        faded=view.fading.is_faded(row),
        trust=row.trust,
        references=view.fading.use(row).deliveries,
        fields=contents.fields,
        body=contents.body,
        links=tuple(dict.fromkeys(links)),
        backlinks=tuple(dict.fromkeys(backlinks)),
        sources=sources,
        problems=tuple(problems_of(view, row, outgoing)),
        stale=bool(stale),
        minor=bool(stale) and all(source.minor for source in stale),
        retrievability=round(view.fading.retrievability(row), 3),
    )


def superseding(view: View, row: Row) -> list[str]:
    """The memories whose `supersedes` hides this one."""
    edges = view.catalogue.edges_to(row.number) if "superseded" in row.inactive else []
    newer = (view.catalogue.get(edge.source) for edge in edges if edge.link.rel == "supersedes")
    return [
        one.id
        for one in newer
        if one and may_supersede(one.scope, row.scope, "retired" in one.inactive)
    ]


def successors(view: View, row: Row) -> tuple[str, ...]:
    edges = view.catalogue.edges_from(row.number) if "superseded" in row.inactive else []
    named = (edge.target for edge in edges if edge.link.rel == "superseded_by" and edge.target)
    return tuple(dict.fromkeys([*superseding(view, row), *named]))


def linked_rows(view: View, memory: Memory) -> list[Row]:
    """The memories at the other end of a memory's links and backlinks."""
    ids = {link.target for link in memory.links} | {link.source for link in memory.backlinks}
    return list(filter(None, map(view.catalogue.get, filter(None, ids))))
