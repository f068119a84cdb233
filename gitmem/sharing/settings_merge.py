"""Merges two versions of `gitmem.toml`, key by key."""

import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from gitmem.model.merging import Merged, describe, merge_text
from gitmem.model.value_merge import Clash, merge_values
from gitmem.settings.config import setting_key, spelling_in
from gitmem.settings.toml_editing import edited_toml


def merge_settings(base: str, ours: str, theirs: str) -> Merged:
    """Merge, keeping each losing value as a comment. Raises ValueError if a side is not TOML."""
    clashes: list[Clash] = []
    values = merge_values(_values(base), _values(ours), _values(theirs), clashes)
    by_line = merge_text(base, ours, theirs)
    conflicts = [
        describe(clash, clash.other is not None and repr(clash.other)) for clash in clashes
    ]
    if not by_line.conflicts and _parses_to(by_line.text, values):
        return by_line
    comments = [line.strip() for line in ours.splitlines() if line.lstrip().startswith("#")]
    added = [line.lstrip("# ") for line in comments if line not in base and line not in theirs]

    def change(table: Any) -> None:
        _assign(table, {spelling_in(table, key): value for key, value in values.items()})
        for comment in (*added, *conflicts):
            table.add(tomlkit.comment(comment))

    text = edited_toml(theirs.encode(), change).decode()
    if not _parses_to(text, values):  # Editing can spoil a table that is split across the file.
        text = edited_toml(b"", change).decode()
    return Merged(text, conflicts)


def _values(text: str) -> dict[str, Any]:
    table = tomllib.loads(text.removeprefix("\ufeff"))
    return {setting_key(key): value for key, value in table.items()}


def _parses_to(text: str, values: Mapping[str, Any]) -> bool:
    try:
        return _values(text) == values
    except ValueError:
        return False


def _assign(table: MutableMapping[str, Any], values: Mapping[str, Any]) -> None:
    for key in table.keys() - values.keys():
        del table[key]
    for key, value in values.items():
        if isinstance(value, Mapping) and isinstance(table.get(key), MutableMapping):
            _assign(table[key], value)
        elif table.get(key) != value:
            table[key] = value
