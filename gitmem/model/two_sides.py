"""What two sides of a merge disagreed on, and the memory as it would be had one of them won."""

from itertools import chain
from typing import NamedTuple

from gitmem.model import editing
from gitmem.model.diffing import line_differences
from gitmem.model.document import Document, with_line_ends
from gitmem.model.header import Value
from gitmem.model.header_merge import merge_headers
from gitmem.model.line_merge import SideName
from gitmem.model.merging import merge_memory, with_conflicts, without_conflicts
from gitmem.model.rendering import inline

SIDES: tuple[SideName, SideName] = ("ours", "theirs")


class Disagreement(NamedTuple):
    """`part` is `text`, or a key of the header. A side that removed it has None."""

    part: str
    ours: str | None
    theirs: str | None


class TwoSides:
    """A later edit wins over both sides: a part that was edited since is no longer a choice."""

    def __init__(self, base: str, ours: str, theirs: str) -> None:
        merged = merge_memory(base, ours, theirs)
        self.conflicts = merged.conflicts
        self.merged = without_conflicts(Document(merged.text), merged.conflicts)
        old, mine, other = (Document(with_line_ends(text, "\n")) for text in (base, ours, theirs))
        _, clashes = merge_headers(Document("") if old.error else old, mine, other)
        self._clashing = [clash.keys for clash in clashes]
        self._written = dict(zip(SIDES, (mine, other), strict=True))
        self._kept = {
            name: Document(merge_memory(base, ours, theirs, keep=name).text) for name in SIDES
        }
        lines = _lines(self.merged)
        self._choices = {name: line_differences(lines, _lines(self._kept[name])) for name in SIDES}

    def disagreements(self, now: Document) -> list[Disagreement]:
        """What is left to choose in the memory as it is `now`."""
        documents = [self._written[name] for name in SIDES]
        found = [
            Disagreement(".".join(keys), *(_as_typed(_value_at(one, keys)) for one in documents))
            for keys in self._open_keys(now)
        ]
        ours, theirs = (self._lines_for(name, now) for name in SIDES)
        for start, end, first, last in line_differences(ours, theirs):
            texts = (
                "\n".join(lines).strip("\n") for lines in (ours[start:end], theirs[first:last])
            )
            found.append(Disagreement("text", *(text or None for text in texts)))
        return found

    def settled_for(self, side: SideName, now: Document) -> Document:
        """The memory with one side's part of each conflict, and all that merged or came later.

        `now` is without this merge's notes.
        """
        chosen = editing.set_body(self._kept[side], "\n".join(self._lines_for(side, now)))
        for keys in self._open_keys(now):
            chosen = _with_value(chosen, keys, _value_at(self._written[side], keys))
        settled = merge_memory(self.merged.text, now.text, chosen.text).text
        # Edited lines may still hold both versions, so a person has yet to say that they are right.
        about_lines = self.conflicts[len(self._clashing) :]
        return Document(with_conflicts(settled, about_lines if self._edited_spans(now) else ()))

    def _open_keys(self, now: Document) -> list[tuple[str, ...]]:
        return [one for one in self._clashing if _value_at(now, one) == _value_at(self.merged, one)]

    def _lines_for(self, side: SideName, now: Document) -> list[str]:
        """The merged lines, with this side's version of each conflict that was not edited."""
        lines, kept, edited = _lines(self.merged), _lines(self._kept[side]), self._edited_spans(now)
        for start, end, first, last in reversed(self._choices[side]):
            if not any(begin <= start and end <= stop for begin, stop in edited):
                lines[start:end] = kept[first:last]
        return lines

    def _edited_spans(self, now: Document) -> list[tuple[int, int]]:
        """Where the merged lines hold a conflict, with both its versions, that was edited since."""
        lines = _lines(self.merged)
        spans: list[tuple[int, int]] = []
        for start, end, _, _ in sorted(chain(*self._choices.values())):
            if spans and not "".join(lines[spans[-1][1] : start]).strip():
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        later = line_differences(lines, _lines(now))
        return [
            (start, end)
            for start, end in spans
            if any(edit.start < end and start < edit.end for edit in later)
        ]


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
