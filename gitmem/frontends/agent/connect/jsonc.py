"""Edits JSON that may hold comments and trailing commas. An edit changes only its own bytes.

Comments and trailing commas are blanked out, which leaves plain JSON at the same offsets for
the standard library to read.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Path = Sequence[str | int]

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/|\A\ufeff", re.S)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_SEPARATORS = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    """Where an object's member or a list's item stands. `start` includes a member's key."""

    key: str | int
    start: int
    value_start: int
    end: int


class JsonFile:
    def __init__(self, text: str) -> None:
        """Invalid JSON raises a ValueError that names the line."""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        if not _blanked(_COMMENT, text).strip():
            ends_in_comment = "/" in text and not text.endswith("\n")
            text += (self._newline if ends_in_comment else "") + "{}" + self._newline
        self.text = text
        self._read()
        indented = re.search(r'^[ \t]+(?=")', self._plain, re.M)
        self._step = indented[0] if indented else "  "

    @property
    def has_comments(self) -> bool:
        return self._uncommented.split() != self.text.removeprefix("\ufeff").split()

    def set(self, path: Path, value: object) -> None:
        """Replace a value, or add it along with any missing parent objects."""
        parent = self._find(path[:-1])
        if parent is None:
            self.set(path[:-1], {path[-1]: value})
        elif member := self._find(path):
            new = self._rendered(value, self._margin(member.start))
            self._splice(member.value_start, member.end, new)
            self._read()
        else:
            self._insert(parent, f"{json.dumps(path[-1])}: ", value)

    def append(self, path: Path, value: object) -> None:
        if items := self._find(path):
            self._insert(items, "", value)
        else:
            self.set(path, [value])

    def remove(self, path: Path) -> None:
        parent, member = self._find(path[:-1]), self._find(path)
        if parent is None or member is None:
            return
        others = [one for one in self._members(parent) if one != member]
        start = len(self.text[: member.start].rstrip())
        own_comma = self._comma_after(member)
        if own_comma is not None:
            self._splice(own_comma, own_comma + 1, "")
        # Keep the line break that ends a `//` comment, unless the member is followed by one too.
        is_on_new_line = "\n" in self.text[start : member.start]
        after_comment = is_on_new_line and self._uncommented[start - 1] == " "
        if after_comment and not self.text[member.end :].lstrip(" \t").startswith(self._newline):
            start = member.start
        self._splice(start, member.end, "")
        if own_comma is None and others and (comma := self._comma_after(others[-1])):
            self._splice(comma, comma + 1, "")
        self._read()
        if (emptied := self._find(path[:-1])) and not others:
            inside = emptied.value_start + 1, emptied.end - 1
            if self.text[slice(*inside)].isspace():
                self._splice(*inside, "")
                self._read()

    def _insert(self, parent: _Member, label: str, value: object) -> None:
        members, outer = self._members(parent), self._margin(parent.start)
        last = members[-1] if members else None
        closing = parent.end - 1
        place = len(self.text[:closing].rstrip())
        comma = "," if last and self._comma_after(last) else ""
        if last and "\n" not in self.text[parent.value_start : closing]:
            new = f" {label}{json.dumps(value, ensure_ascii=False)}{comma}"
        else:
            margin = self._margin(last.start) if last else outer + self._step
            new = f"{self._newline}{margin}{label}{self._rendered(value, margin)}{comma}"
            if "\n" not in self.text[place:closing]:
                new += self._newline + outer
        self._splice(place, place, new)
        if last and not comma:
            self._splice(last.end, last.end, ",")
        self._read()

    def _read(self) -> None:
        self._uncommented = _blanked(_COMMENT, self.text)
        self._plain = _blanked(_TRAILING_COMMA, self._uncommented)
        self.value: Any = json.loads(self._plain)

    def _splice(self, start: int, end: int, new: str) -> None:
        """Change only the text. Until the next `_read`, the offsets before `start` stay valid."""
        self.text = self.text[:start] + new + self.text[end:]

    def _find(self, path: Path) -> _Member | None:
        start = len(self._plain) - len(self._plain.lstrip())
        found: _Member | None = _Member("", start, start, len(self._plain.rstrip()))
        for key in path:
            # If a key is repeated, the last one counts, as in JSON parsers.
            found = found and {one.key: one for one in self._members(found)}.get(key)
        return found

    def _members(self, parent: _Member) -> list[_Member]:
        members: list[_Member] = []
        is_object = self._plain[parent.value_start] == "{"
        place = self._skip(parent.value_start + 1)
        while place < parent.end - 1:
            key, after_key = _decode(self._plain, place) if is_object else (len(members), place)
            value_start = self._skip(after_key)
            members.append(_Member(key, place, value_start, _decode(self._plain, value_start)[1]))
            place = self._skip(members[-1].end)
        return members

    def _skip(self, place: int) -> int:
        found = _SEPARATORS.match(self._plain, place)
        return found.end() if found else place

    def _comma_after(self, member: _Member) -> int | None:
        place = self._uncommented.find(",", member.end, self._skip(member.end))
        return None if place < 0 else place

    def _margin(self, place: int) -> str:
        line = self.text[self.text.rfind("\n", 0, place) + 1 : place]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _rendered(self, value: object, margin: str) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False)
        return text.replace("\n", self._newline + margin)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
