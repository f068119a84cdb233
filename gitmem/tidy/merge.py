"""Merges one memory into another, dropping nothing, and points links at the one that is kept."""

import os

from gitmem.index.catalogue import Row
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.fields import source_entries
from gitmem.model.header_links import is_relation
from gitmem.model.ids import fold, last_segment
from gitmem.model.links import Resolver
from gitmem.model.parsing import Parsed
from gitmem.model.relinking import Move, relink
from gitmem.model.vocabulary import SUPERSESSION
from gitmem.writes.draft import Draft
from gitmem.writes.header_edits import with_tags
from gitmem.writes.lifecycle import retire
from gitmem.writes.link import with_link

# These keys describe the file that they stand in, or are merged by a rule of their own.
_NOT_CARRIED = (
    *("type", "title", "aliases", "tags", "scope", "tier", "class", "created", "session"),
    *("generated", "verified", "evidence", "sources", "stale_after", "importance"),
)


def merge(kept: Row, other: Row, draft: Draft) -> None:
    """Add `other` to `kept`, and retire it, so that its header and history can still be read."""
    catalogue, layout = draft.view.catalogue, draft.view.layout
    names = Resolver(catalogue.names)
    move = Move({other.id: kept.id}, names, names, lambda path: os.path.exists(layout.file(path)))
    with draft.editing(other.path) as leaving, draft.editing(kept.path) as staying:
        arriving = Document(relink(leaving, move))
        document = _with_header_of(draft, staying, leaving, kept, other)
        if fold(arriving.body) not in fold(document.body):
            document = editing.append_to_body(document, arriving.body)
        draft.save(kept.path, document)
    edges = catalogue.edges_to(other.number)
    sources = {edge.source_path for edge in edges if edge.link.rel not in SUPERSESSION}
    for path in sorted(sources - {kept.path, other.path}):
        draft.put(path, relink(draft.load(path), move).encode())
    draft.intent = draft.intent._replace(if_revision=None)
    retire(draft, other.id, superseded_by=kept.id)
    draft.path, draft.subject = kept.path, f"Merge {other.id} into {kept.id}"


def _with_header_of(
    draft: Draft, staying: Parsed, leaving: Parsed, kept: Row, other: Row
) -> Document:
    document = with_tags(staying.document, leaving.fields.tags)
    titles = [other.title] if other.title != last_segment(other.id) else []
    known = {fold(name) for name in (kept.title, *staying.fields.aliases)}
    for alias in (*leaving.fields.aliases, *titles):
        if fold(alias) not in known:
            document = editing.add_item(document, "aliases", alias)
    for source in source_entries(leaving.document) if leaving.fields.sources else ():
        if source["resource"] not in staying.fields.sources:
            document = editing.add_item(document, "sources", source)
    if other.importance > kept.importance:
        document = editing.set_field(document, "importance", str(other.importance))
    relations = set()
    for edge in draft.view.catalogue.edges_from(other.number):
        if is_relation(leaving.document, edge.link):
            relations.add(edge.link.rel)
            target = edge.target and draft.view.catalogue.get(edge.target)
            if not target:
                document = editing.add_item(document, edge.link.rel, f"[[{edge.link.text}]]")
            elif target.id not in (kept.id, other.id):
                document = with_link(draft, document, kept.path, edge.link.rel, target)
    for entry in leaving.document.entries:
        if entry.name not in (*_NOT_CARRIED, *relations) and not document.entry(entry.name):
            document = editing.set_field(document, str(entry.key.value), entry.node.value)
    return document
