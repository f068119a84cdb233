"""The files that are open in the editor. Their text counts, not the disk's."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from gitmem.model.document import with_line_ends
from gitmem.vcs.files import read_bytes


@dataclass(frozen=True)
class Buffer:
    text: str
    version: int
    edited: bool
    """Whether it may hold typing that is not saved. If not, a file that differs is the newer."""

    @cached_property
    def data(self) -> bytes:
        # Half a surrogate pair has no bytes. Its stand-in is as wide in every position encoding.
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

    def data_of(self, file: str) -> bytes:
        """A file as the editor shows it, or would: without a byte-order mark."""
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
    """But for what editors change on their own: the mark, line ends, and a last line end."""
    one, two = (
        with_line_ends(it.lstrip("\ufeff"), "\n").removesuffix("\n") for it in (text, other)
    )
    return one == two
