"""A memory's text with its links resolved, whether it is saved, earlier, deleted or only typed."""

from typing import NamedTuple

from gitmem.errors import NotFound
from gitmem.index.cache import View
from gitmem.model.ids import EXTENSION
from gitmem.model.links import Resolver, points_elsewhere, resolve_link
from gitmem.model.parsing import Parsed, parse
from gitmem.reads.names import find_id
from gitmem.reads.show import Link
from gitmem.reads.versions import last_version, raw, text_of
from gitmem.vcs.blobs import blob_id


class LinkedText(NamedTuple):
    id: str
    revision: str
    parsed: Parsed
    links: tuple[Link, ...]
    targets: dict[tuple[str, bool], tuple[str, str]]
    """The id and anchor that each link finds, by its text and whether it is a wikilink."""


def saved_text(view: View, name: str, at: str | None) -> LinkedText:
    """A memory as it is now or `at` a commit or date; a deleted one as it last was."""
    memory_id = find_id(view, name)
    if at or view.catalogue.get(memory_id):
        return linked_text(view, memory_id, raw(view, memory_id, at or None))
    if last := last_version(view, memory_id):
        return linked_text(view, memory_id, text_of(view, last))
    raise NotFound(f"history has no text of {memory_id}")


def linked_text(view: View, memory_id: str, data: bytes) -> LinkedText:
    parsed = parse(memory_id + EXTENSION, data)
    links, targets, names = [], {}, Resolver(view.catalogue.names)
    for written in dict.fromkeys(link.anywhere for link in parsed.markup.links):
        found, anchor = resolve_link(written, memory_id, names)
        target = found[0] if len(found) == 1 else None
        if target:
            targets[written.text, written.wiki] = target, anchor
        if target != memory_id and (target or not points_elsewhere(written, memory_id)):
            links.append(Link(written.rel, written.text, target))
    return LinkedText(memory_id, blob_id(data), parsed, tuple(dict.fromkeys(links)), targets)
