"""The files that are open in the editor. Features use their text in place of the disk's."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from gitmem.files import read_bytes
from gitmem.model.document import with_line_ends


@dataclass(frozen=True)
class Buffer:
    text: str
    version: int
    edited: bool
    """Whether it may hold unsaved typing. If not, and the file differs, the file is newer."""

    @cached_property
    def data(self) -> bytes:
        # A lone surrogate cannot be encoded. U+FFFD has its width in every position encoding.
        return re.sub("[\ud800-\udfff]", "\ufffd", self.text).encode()


class Buffers(dict[str, Buffer]):
    def open(self, file: str, text: str, version: int) -> None:
        try:
            edited = not _same(text, on_disk(file).decode())
        except UnicodeDecodeError:
            edited = False  # The editor guessed an encoding.
        self[file] = Buffer(text, version, edited)

    def change(self, file: str, text: str, version: int) -> None:
        self[file] = Buffer(text, version, not _is_on_disk(file, text))

    def saved(self, file: str) -> None:
        self[file] = Buffer(self[file].text, self[file].version, edited=False)

    def is_unsaved(self, file: str) -> bool:
        if file in self and self[file].edited and _is_on_disk(file, self[file].text):
            self.saved(file)  # Not every editor says when it saves.
        return file in self and self[file].edited

    def unsaved(self) -> dict[str, bytes]:
        return {file: self[file].data for file in self if self.is_unsaved(file)}

    def data_of(self, file: str) -> bytes:
        """The buffer's bytes or, if the file is not open, the disk's without a byte-order mark."""
        return self[file].data if file in self else on_disk(file).removeprefix(b"\xef\xbb\xbf")

    def text_of(self, file: str) -> str:
        return self[file].text if file in self else self.data_of(file).decode(errors="replace")


def on_disk(file: str) -> bytes:
    with suppress(OSError):
        return read_bytes(file) or b""
    return b""


def _is_on_disk(file: str, text: str) -> bool:
    return _same(text, on_disk(file).decode(errors="replace"))


def _same(text: str, other: str) -> bool:
    """Whether texts are equal but for what editors change unasked: a BOM and line ends."""
    one, two = (with_line_ends(each.lstrip("\ufeff"), "\n") for each in (text, other))
    return one.removesuffix("\n") == two.removesuffix("\n")
