"""Merges two versions of a memory: the header key by key, and the body by line.

Nothing that a side wrote is dropped. Conflicts are noted under the header key `merge_conflicts`, so
that they travel with the file, whichever program made the merge.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from gitmem.model import editing
from gitmem.model.document import Document, with_line_ends
from gitmem.model.fields import as_list, keyed
from gitmem.model.header import Value
from gitmem.model.header_merge import merge_headers
from gitmem.model.line_merge import SideName, merge_lines
from gitmem.model.rendering import inline
from gitmem.model.value_merge import Clash, changed_one

CONFLICTS_KEY = "merge_conflicts"

_BOM = "\ufeff"


class Merged(NamedTuple):
    text: str
    conflicts: list[str]
    """What a person should look at, each as `part: what happened`."""


def merge_memory(base: str, ours: str, theirs: str, *, keep: SideName | None = None) -> Merged:
    """With `keep`, lines in conflict are settled for that side, and no conflict is noted."""
    if base in (ours, theirs) or ours == theirs:
        return Merged(changed_one(base, ours, theirs), [])
    old, mine, other = (Document(_plain(text)) for text in (base, ours, theirs))
    if mine.error or other.error:
        return merge_text(base, ours, theirs, keep=keep)
    header, clashes = merge_headers(Document("") if old.error else old, mine, other)
    bodies = (one.body.split("\n") if one.body else [] for one in (old, mine, other))
    body = merge_lines(*bodies, keep=keep)
    conflicts = [describe(clash, _as_typed(clash.other)) for clash in clashes]
    conflicts += map(_describe_lines, body.conflicts)
    framed = other if other.has_header else mine
    text = "\n".join(body.lines).strip("\n")
    endings = (one.text[one.body_span[1] :] for one in (old, mine, other))
    text += (changed_one(*endings) or "\n") if text else ""
    if framed.has_header and (header or changed_one(*(d.has_header for d in (old, mine, other)))):
        opening = framed.text[: framed.header_start]
        closing = framed.text[framed.header_end : framed.body_span[0]].removesuffix("\n") + "\n"
        document = Document(opening + header + closing + text)
    else:
        document = editing.with_body_changed(Document(""), text)
    if document.error:  # The merged header is over a size limit.
        return merge_text(base, ours, theirs, keep=keep)
    text = with_conflicts(document.text, () if keep else conflicts)
    return Merged(_as_saved(text, base, ours, theirs), conflicts)


def merge_text(base: str, ours: str, theirs: str, *, keep: SideName | None = None) -> Merged:
    """Merge by line alone, for a file that has no header that can be read."""
    texts = map(_plain, (base, ours, theirs))
    sides = (text.removesuffix("\n").split("\n") if text else [] for text in texts)
    merged = merge_lines(*sides, by_word=False, keep=keep)
    text = _as_saved("".join(f"{line}\n" for line in merged.lines), base, ours, theirs)
    return Merged(text, list(map(_describe_lines, merged.conflicts)))


def with_conflicts(text: str, conflicts: Sequence[str]) -> str:
    """The text with these conflicts noted in its header, unless that is broken or full."""
    if not conflicts:
        return text
    document = Document(text)
    with suppress(editing.EditRefused):
        noted = editing.items_of(document, CONFLICTS_KEY)
        parted = (one.partition(": ") for one in dict.fromkeys(conflicts))
        added: list[Value] = [{part: said} for part, _, said in parted if {part: said} not in noted]
        return editing.set_field(document, CONFLICTS_KEY, [*noted, *added]).text
    return text


def without_conflicts(document: Document, conflicts: Sequence[str]) -> Document:
    """The document without the notes that `with_conflicts` made of these."""
    if document.error:
        return document
    notes = [{part: said} for part, _, said in (one.partition(": ") for one in conflicts)]
    return editing.remove_items(document, CONFLICTS_KEY, notes.__contains__)


def conflicts_in(fields: dict[str, Value]) -> list[str]:
    """The conflicts that `with_conflicts` noted in a header."""
    noted = as_list(keyed(fields).get(CONFLICTS_KEY, ""))
    pairs = (pair for one in noted if isinstance(one, dict) for pair in one.items())
    return [f"{part}: {said}" for part, said in pairs]


def describe(clash: Clash, other: object) -> str:
    """Describe a clash for a person. `other` is the losing value, as it would be typed."""
    key = ".".join(clash.keys)
    if clash.other is None:
        return f"{key}: removed on one side, changed on the other"
    return f"{key}: changed on both sides; the other value was {other or 'empty'}"


def _as_typed(value: Value | None) -> str | None:
    return inline(value) if isinstance(value, list | dict) else value


def _describe_lines(position: int) -> str:
    return f"text: changed on both sides at its line {position + 1}; what each wrote is kept"


def _plain(text: str) -> str:
    return with_line_ends(text.lstrip(_BOM), "\n")


def _as_saved(text: str, *sides: str) -> str:
    """The text with the byte-order mark and the line ends that the sides have."""
    bom = changed_one(*(_BOM if side.startswith(_BOM) else "" for side in sides))
    return bom + with_line_ends(text, changed_one(*(Document(side).newline for side in sides)))
