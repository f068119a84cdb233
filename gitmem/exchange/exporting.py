"""What the exporters share: the memories that may leave, and a target to fill."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gitmem.errors import InvalidInput
from gitmem.exchange.results import Skips
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import Selection
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.reads.hand_edits import hand_edits
from gitmem.vcs.files import read_bytes, replace_file


class Export(NamedTuple):
    """One export under way."""

    view: View
    selection: Selection
    target: Path
    skips: Skips

    def memories(self) -> Iterator[tuple[Row, bytes]]:
        """By title, each with its file's bytes. A secret that gitmem holds back does not leave."""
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
        """What a target that must be a file holds now."""
        if self.target.exists() and not self.target.is_file():
            raise InvalidInput(f"{self.target} is not a plain file", "Name a file to write.")
        return read_bytes(str(self.target)) or b""

    def replace_file(self, earlier: bytes, data: bytes) -> bool:
        if changed := data != earlier or not self.target.exists():
            replace_file(str(self.target), data)
        return changed
