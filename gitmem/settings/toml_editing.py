"""Edits a TOML file so that its comments, line ends and byte-order mark stay as they are."""

from collections.abc import Callable, MutableMapping
from typing import Any

from gitmem.model.document import Document, with_line_ends


def edited_toml(data: bytes, change: Callable[[MutableMapping[str, Any]], None]) -> bytes:
    import tomlkit

    file = Document(data.decode())
    mark = "\ufeff" if file.text.startswith("\ufeff") else ""
    table = tomlkit.parse(with_line_ends(file.text.removeprefix(mark), "\n"))
    change(table)
    return (mark + with_line_ends(tomlkit.dumps(table), file.newline)).encode()
