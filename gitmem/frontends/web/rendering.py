"""How a text is read, whether it is saved, earlier, deleted or only typed."""

from dataclasses import dataclass, replace

from gitmem.errors import NotFound, TooLarge
from gitmem.index.cache import View
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION
from gitmem.model.links import points_elsewhere, resolve_link
from gitmem.model.parsing import parse
from gitmem.model.problems import Problem
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.reads.names import find_id
from gitmem.reads.show import Link
from gitmem.reads.versions import last_version, raw, text_of
from gitmem.vcs.files import blob_id
from gitmem.web.markdown import Element, tree_of
from gitmem.writes.add import title_from
from gitmem.writes.draft import encode

_NEW = "new"


@dataclass(frozen=True)
class Rendered:
    """`text` is the whole file, or null if it is not text. `tree` is the body."""

    id: str
    revision: str
    text: str | None
    title: str
    type: str
    tags: tuple[str, ...]
    scope: str
    tier: str
    importance: int
    confidence: float
    status: str
    sources: tuple[str, ...]
    body: str
    tree: list[Element | str]
    links: tuple[Link, ...]
    problems: list[Problem]


def saved(view: View, name: str, at: str | None) -> Rendered:
    memory_id = find_id(view, name)
    if at or view.catalogue.get(memory_id):
        return _rendered(view, memory_id, raw(view, memory_id, at or None))
    if last := last_version(view, memory_id):
        return _rendered(view, memory_id, text_of(view, last))
    raise NotFound(f"history has no text of {memory_id}")


def unsaved(view: View, memory_id: str | None, text: str, whole_file: bool) -> Rendered:
    if len(encode(text)) > MAX_MEMORY_BYTES:
        raise TooLarge
    file = text if whole_file else editing.set_body(Document(""), text).text
    read = _rendered(view, memory_id or _NEW, encode(file))
    return read if memory_id or whole_file else replace(read, title=title_from(read.body))


def _rendered(view: View, memory_id: str, data: bytes) -> Rendered:
    parsed = parse(memory_id + EXTENSION, data)
    links, targets = [], {}
    for written in parsed.markup.links:
        found, anchor = resolve_link(written, memory_id, view.catalogue.names)
        target = found[0] if len(found) == 1 else None
        if target:
            targets[written.text, written.wiki] = target, anchor
        if target != memory_id and (target or not points_elsewhere(written, memory_id)):
            links.append(Link(written.rel, written.text, target))

    def target_of(destination: str, wiki: bool) -> tuple[str, str] | None:
        return targets.get((destination.removesuffix("\\").strip(), wiki))

    fields, body = parsed.fields, parsed.document.body
    return Rendered(
        id=memory_id,
        revision=blob_id(data),
        text=parsed.document.text if parsed.has_text else None,
        title=fields.title,
        type=fields.type,
        tags=fields.tags,
        scope=fields.scope,
        tier=fields.tier,
        importance=fields.importance,
        confidence=fields.confidence,
        status=fields.status,
        sources=fields.sources,
        body=body,
        tree=tree_of(body, target_of),
        links=tuple(dict.fromkeys(links)),
        problems=parsed.problems,
    )
