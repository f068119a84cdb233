"""What two sides of a merge disagreed on, and the memory as it would be had one of them won."""

from typing import NamedTuple

from gitmem.model import editing
from gitmem.model.diffing import line_differences
from gitmem.model.document import Document, with_line_ends
from gitmem.model.header import Value
from gitmem.model.header_merge import merge_headers
from gitmem.model.line_merge import SideName
from gitmem.model.merging import merge_memory, without_conflicts
from gitmem.model.rendering import inline

SIDES: tuple[SideName, SideName] = ("ours", "theirs")


class Disagreement(NamedTuple):
    """`part` is `text`, or a key of the header. A side that removed it has None."""

    part: str
    ours: str | None
    theirs: str | None


class TwoSides:
    def __init__(self, base: str, ours: str, theirs: str) -> None:
        merged = merge_memory(base, ours, theirs)
        self.conflicts = merged.conflicts
        self._merged = without_conflicts(Document(merged.text), merged.conflicts)
        old, mine, other = (Document(with_line_ends(text, "\n")) for text in (base, ours, theirs))
        _, clashes = merge_headers(Document("") if old.error else old, mine, other)
        self._clashing = [clash.keys for clash in clashes]
        self._settled: dict[SideName, Document] = {}
        for name, side in zip(SIDES, (mine, other), strict=True):
            document = Document(merge_memory(base, ours, theirs, keep=name).text)
            for keys in self._clashing:
                document = _with_value(document, keys, _value_at(side, keys))
            self._settled[name] = document

    def disagreements(self) -> list[Disagreement]:
        documents = [self._settled[name] for name in SIDES]
        found = [
            Disagreement(".".join(keys), *(_as_typed(_value_at(one, keys)) for one in documents))
            for keys in self._clashing
        ]
        ours, theirs = map(_lines, documents)
        for start, end, first, last in line_differences(ours, theirs):
            texts = (
                "\n".join(lines).strip("\n") for lines in (ours[start:end], theirs[first:last])
            )
            found.append(Disagreement("text", *(text or None for text in texts)))
        return found

    def were_edited_in(self, now: Document) -> bool:
        """Whether someone has since changed what is in conflict, so that a choice would undo it."""
        merged = self._merged
        if any(_value_at(now, keys) != _value_at(merged, keys) for keys in self._clashing):
            return True
        later = line_differences(_lines(merged), _lines(now))
        return any(
            edit.start < choice.end and choice.start < edit.end
            for settled in self._settled.values()
            for choice in line_differences(_lines(merged), _lines(settled))
            for edit in later
        )

    def settled_for(self, side: SideName, now: Document) -> Document:
        """The memory with one side's part of each conflict, and all that merged or came later."""
        rest = without_conflicts(now, self.conflicts)
        settled = merge_memory(self._merged.text, rest.text, self._settled[side].text)
        return Document(settled.text)


def _lines(document: Document) -> list[str]:
    return document.body.split("\n")


def _value_at(document: Document, keys: tuple[str, ...]) -> Value | None:
    entry = document.entry(keys[0])
    value = entry.node.value if entry else None
    for key in keys[1:]:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _with_value(document: Document, keys: tuple[str, ...], value: Value | None) -> Document:
    """Set the value under these nested keys, or with None remove it."""
    if len(keys) > 1:
        around = _value_at(document, keys[:-1])
        pairs = {**(around if isinstance(around, dict) else {}), keys[-1]: value}
        kept = {key: one for key, one in pairs.items() if one is not None}
        return _with_value(document, keys[:-1], kept)
    if value is None:
        return editing.unset_field(document, keys[0])
    return editing.set_field(document, keys[0], value)


def _as_typed(value: Value | None) -> str | None:
    return inline(value) if isinstance(value, list | dict) else value
