"""What the exporters share: the memories to export, the target, and markdown escaping."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gitmem.errors import InvalidInput
from gitmem.exchange.results import Skips
from gitmem.files import read_bytes, replace_file
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.model.printable import printable
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.reads.hand_edits import hand_edits

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


class Export(NamedTuple):
    """The inputs of one export, and what it has skipped so far."""

    view: View
    selection: Selection
    target: Path
    skips: Skips

    def memories(self) -> Iterator[tuple[Row, bytes]]:
        """The selected memories by title, with their bytes, but none with an uncommitted secret."""
        view = self.view
        rows = view.catalogue.select(self.selection, "title", 0, 0)
        held = {edit.path for edit in hand_edits(view) if edit.secret} if rows else set()
        for row in rows:
            file = view.layout.file(row.path)
            if row.path in held:
                self.skips.add("an uncommitted edit holds a secret", row.id)
            elif not row.revision or os.path.getsize(file) > MAX_MEMORY_BYTES:
                self.skips.add("the file is over 1 MiB or cannot be read", row.id)
            else:
                yield row, read_bytes(file) or b""

    def earlier_file(self) -> bytes:
        """The bytes that the target holds now. It must be a plain file, or absent."""
        if self.target.exists() and not self.target.is_file():
            raise InvalidInput(f"{self.target} is not a plain file", "Name a file to write.")
        return read_bytes(str(self.target)) or b""

    def replace_file(self, earlier: bytes, data: bytes) -> bool:
        """Write the target unless it already holds `data`. Gives whether it was written."""
        if changed := data != earlier or not self.target.exists():
            replace_file(str(self.target), data)
        return changed


def escaped(text: str) -> str:
    """Text as one line of markdown that renders as it was typed."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))
