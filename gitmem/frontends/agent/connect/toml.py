"""Edits TOML so that all else keeps its bytes and its meaning, or refuses to.

tomlkit takes the comments above the next table away with a table, and can move keys that follow
dotted ones into a new table. So a table is added or cut as text where that gives the right
result, and every edit is confirmed by parsing.
"""

import re
import tomllib
from collections.abc import MutableMapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from gitmem.frontends.agent.connect.jsonc import Path
from gitmem.settings.config import BadSettings
from gitmem.settings.toml_editing import edited_toml

_LINES_UP_TO_A_TABLE = r"(?:(?![ \t]*\[).*\n)*"
_LAST_KEY_LINE = r"[ \t]*[^\s#\[].*(?:\n|\Z)"


class TomlFile:
    def __init__(self, text: str, path: str) -> None:
        self._path = path
        self.text, self.value = text, _parsed(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"

    @property
    def has_comments(self) -> bool:
        return "#" in self.text

    def set(self, path: Path, value: object) -> None:
        alone = edited_toml(b"", partial(_assign, path=path, value=value)).decode()
        gap = "" if not self.text else "\n" if self.text.endswith("\n") else "\n\n"
        self._change(path, value, self.text + (gap + alone).replace("\n", self._newline))

    def remove(self, path: Path) -> None:
        name = re.escape(".".join(map(str, path)))
        header = rf"^(?:\r?\n)?\[{name}(?:\.[^\]]+)?\].*(?:\n|\Z)"
        table = f"{header}(?:{_LINES_UP_TO_A_TABLE}{_LAST_KEY_LINE})?"
        self._change(path, None, re.sub(table, "", self.text, flags=re.M))

    def _change(self, path: Path, value: object, as_text: str) -> None:
        change, wanted = partial(_assign, path=path, value=value), deepcopy(self.value)
        change(wanted)
        # A file with no last line end stays so, and then has its old bytes after a removal.
        is_open_ended = self.text.removeprefix("\ufeff") and not self.text.endswith("\n")
        for edited in (as_text, edited_toml(self.text.encode(), change).decode()):
            text = edited.rstrip("\r\n") if is_open_ended else edited
            with suppress(tomllib.TOMLDecodeError):
                # Ignore empty tables: cutting `[a.b]` also removes `a` if that has no header.
                if _without_empty(parsed := _parsed(text)) == _without_empty(wanted):
                    self.text, self.value = text, parsed
                    return
        cause = f"{path[0]} cannot be edited safely; write each of its entries as a table"
        raise BadSettings(self._path, cause)


def _parsed(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix("\ufeff"))


def _assign(table: MutableMapping[str, Any], path: Path, value: object) -> None:
    """Set the value at a path, or with None remove it."""
    key, *rest = map(str, path)
    if rest and key in table:
        _assign(table[key], rest, value)
    elif value is None:
        table.pop(key, None)
    else:
        for inner in reversed(rest):
            value = {inner: value}
        table[key] = value


def _without_empty(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value != {}}
