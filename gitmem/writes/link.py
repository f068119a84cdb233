"""Adds and removes typed links."""

import re

from gitmem.errors import GitmemError, InvalidInput, NotFound
from gitmem.index.catalogue import Row
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.header import Value
from gitmem.model.ids import id_of, name_key
from gitmem.model.lifecycle import may_supersede
from gitmem.model.links import WrittenLink, resolve_link
from gitmem.model.markup import read_markup
from gitmem.model.printable import for_shell
from gitmem.model.vocabulary import FIELD_KEYS, PLAIN_RELATION, SUGGESTED_RELATIONS, canonical_key
from gitmem.model.wikilinks import WIKILINK
from gitmem.reads.names import find, find_id
from gitmem.writes.draft import Draft

_LINK_ALONE = r"\s*(?:[-*+]\s+)?\w[\w-]*(?:::\s*|\s+)\[\[[^\[\]]+\]\]\s*"


def link(draft: Draft, name: str, relation: str, other: str) -> None:
    row, rel = draft.choose(name), relation_named(relation)
    target = find(draft.view, other, writing=True)
    draft.subject = f"Link {row.id} {rel} {target.id}"
    with draft.editing(row.path) as memory:
        draft.save(row.path, with_link(draft, memory.document, row.path, rel, target))


def unlink(draft: Draft, name: str, relation: str, other: str) -> None:
    row, rel = draft.choose(name), relation_named(relation)
    with draft.editing(row.path) as memory:
        document = memory.document
        editing.items_of(document, rel)  # Refuses a header that cannot be read.
        try:
            target = find_id(draft.view, other, writing=True)
        except NotFound:
            target = other  # A link that leads nowhere can be removed by its text.
            if not _links_to(draft, document, row.path, rel, target):
                raise
        draft.subject = f"Unlink {row.id} {rel} {target}"
        while found := _links_to(draft, document, row.path, rel, target):
            document = _without_link(document, row.path, found[0])
        draft.save(row.path, document)


def relation_named(name: str) -> str:
    rel = canonical_key("_".join(name.split()))
    if rel in FIELD_KEYS or not re.fullmatch(r"[^\W\d][\w-]{0,60}", rel):
        hint = f"Use a word such as {', '.join(SUGGESTED_RELATIONS)}."
        raise InvalidInput(f"'{name}' cannot name a relation", hint)
    return rel


def with_link(draft: Draft, document: Document, path: str, rel: str, target: Row) -> Document:
    if target.path == path:
        raise InvalidInput(f"{target.id} cannot link to itself", "Name another memory.")
    if _links_to(draft, document, path, rel, target.id):
        return document
    scope = document.entry("scope")
    if rel == "supersedes" and scope and not may_supersede(str(scope.node.value), target.scope):
        draft.notes.append(
            f"{target.id} stays active: its scope, {target.scope}, is not within this one."
        )
    wikilink = f"[[{target.id}]]"
    if "|" in target.id or not WIKILINK.fullmatch(wikilink):
        hint = "Give it a name without brackets or `|` first, with `gitmem mv`."
        raise InvalidInput(f"a link cannot name {target.id}", hint)
    return editing.add_item(document, rel, wikilink)


def _links_to(
    draft: Draft, document: Document, path: str, rel: str, target: str
) -> list[WrittenLink]:
    def leads_there(one: WrittenLink) -> bool:
        found, _ = resolve_link(one, id_of(path), draft.view.catalogue.names)
        if len(found) == 1:
            return found == [target]
        is_suffix = f"/{name_key(target)}".endswith(f"/{name_key(one.name)}")
        return is_suffix and not draft.view.catalogue.get(target)

    return [one for one in read_markup(document).links if one.rel == rel and leads_there(one)]


def _without_link(document: Document, path: str, found: WrittenLink) -> Document:
    def holds_it(item: Value) -> bool:
        names = (inner.partition("|")[0].strip() for inner in WIKILINK.findall(str(item)))
        return list(names) == [found.text]

    start, end = document.start_of_line(found.start), document.end_of_line(found.start)
    edited = document
    if found.start < document.body_start:
        edited = editing.remove_items(document, found.rel, holds_it)
    elif found.rel != PLAIN_RELATION and re.fullmatch(_LINK_ALONE, document.text[start:end]):
        edited = editing.with_body_changed(document, document.text[:start] + document.text[end:])
    if edited is document:
        hint = f"Change that text with `gitmem edit {for_shell(id_of(path))}`."
        raise GitmemError(f"{path}:{found.line}: that link is part of a text", hint, code="in-text")
    return edited
