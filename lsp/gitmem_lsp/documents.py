"""Converts between URIs and files, and between positions and offsets."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from gitmem.files import is_within
from gitmem.frontends.editor.buffers import Buffers
from gitmem.frontends.editor.results import Location, Span
from gitmem_lsp.lines import Lines

_lines = lru_cache(maxsize=8)(Lines)
_START = types.Position(0, 0)


class Documents:
    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers
        self.encoding = "utf-16"
        self._uris: dict[str, str] = {}
        self._linked_folders: dict[str, str] = {}

    def file(self, uri: str) -> str | None:
        """A URI's real path, or None if it names no file, as with an untitled buffer."""
        path = to_fs_path(uri)
        if not path or "\0" in path:
            return None
        file = os.path.realpath(path)
        # Remember any symbolic link on the way, so that `uri` can spell paths through it.
        real, spelt = file, os.path.normpath(path)
        while real != spelt and os.path.basename(real) == os.path.basename(spelt) != "":
            real, spelt = os.path.dirname(real), os.path.dirname(spelt)
        if real != spelt:
            self._linked_folders[real] = spelt
        return file

    def uri(self, file: str) -> str:
        """A file's URI as the editor spells it. Another spelling would open a second buffer."""
        if file in self.buffers:
            return self._uris[file]
        for real, spelt in self._linked_folders.items():
            if is_within(file, real):
                return Path(spelt + file[len(real) :]).as_uri()
        return Path(file).as_uri()

    def open(self, file: str, document: types.TextDocumentItem) -> None:
        self._uris[file] = document.uri
        self.buffers.open(file, document.text, document.version)

    def change(
        self, file: str, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]
    ) -> None:
        text = self.buffers[file].text
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = _span(_lines(text, self.encoding), change.range)
                text = text[:start] + change.text + text[end:]
            else:
                text = change.text
        self.buffers.change(file, text, version)

    def lines(self, file: str) -> Lines:
        return _lines(self.buffers.text_of(file), self.encoding)

    def offset(self, file: str, position: types.Position) -> int:
        return self.lines(file).offset(position.line, position.character)

    def span(self, file: str, range: types.Range) -> Span:
        return _span(self.lines(file), range)

    def position(self, file: str, offset: int) -> types.Position:
        return types.Position(*self.lines(file).position(offset)) if offset else _START

    def range(self, file: str, span: Span) -> types.Range:
        return types.Range(self.position(file, span[0]), self.position(file, span[1]))

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri(location.file), self.range(*location))


def _span(lines: Lines, range: types.Range) -> Span:
    start, end = sorted(lines.offset(one.line, one.character) for one in (range.start, range.end))
    return start, end
