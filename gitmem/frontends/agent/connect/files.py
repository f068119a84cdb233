"""A host's settings file, JSON or TOML, edited in memory until it is saved."""

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from gitmem.errors import Conflict
from gitmem.files import read_bytes, remove_file, replace_file
from gitmem.frontends.agent.connect import leftovers
from gitmem.frontends.agent.connect.diffs import discreet_diff
from gitmem.frontends.agent.connect.jsonc import JsonFile
from gitmem.frontends.agent.connect.toml import TomlFile
from gitmem.settings.config import BadSettings

T = TypeVar("T", dict[str, Any], list[Any])


@dataclass(frozen=True)
class FileChange:
    """`action` is created, edited, deleted or unchanged."""

    path: str
    action: str
    diff: str


class SettingsFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._data = read_bytes(path)
        try:
            self._before = (self._data or b"").decode()
            is_toml = path.endswith(".toml")
            self.content = TomlFile(self._before, path) if is_toml else JsonFile(self._before)
        except UnicodeDecodeError:
            raise self.refusal("the file is not UTF-8; save it as UTF-8") from None
        except (ValueError, RecursionError) as error:
            kind = path.rpartition(".")[2].upper()
            raise self.refusal(f"not valid {kind}: {error}") from None
        self._as_read = self.content.text
        self.is_being_left = False
        """Whether gitmem is being taken out of it."""

    def table(self, *path: str) -> dict[str, Any]:
        return self._at(path, {}, "an object")

    def items(self, *path: str) -> list[Any]:
        return self._at(path, [], "a list")

    def refusal(self, cause: str) -> BadSettings:
        error = BadSettings(self.path, cause)
        error.hint = f"No file was changed. {error.hint}"
        return error

    def change(self) -> FileChange:
        if self.content.text == self._as_read:
            return FileChange(self.path, "unchanged", "")
        after = self._after
        action = "created" if self._data is None else "deleted" if after is None else "edited"
        return FileChange(self.path, action, discreet_diff(self.path, self._before, after or ""))

    def save(self) -> None:
        action = self.change().action
        if action != "unchanged" and read_bytes(self.path) != self._data:
            raise Conflict(f"{self.path} changed just now", "It was left alone. Try again.")
        if action == "deleted":
            remove_file(self.path)
            self._remove_empty_folders()
        elif action != "unchanged":
            # Write to a symlink's target: many people link their settings into a repository.
            replace_file(os.path.realpath(self.path), (self._after or "").encode())

    def note_leftovers(self, emptied: "SettingsFile") -> None:
        """`emptied` is this file read again after connecting, with gitmem taken out."""
        found = None if self._data is None else self._before
        leftovers.remember(self.path, emptied.edited_text, found)

    @property
    def edited_text(self) -> str | None:
        return None if self._is_empty else self.content.text

    @property
    def _after(self) -> str | None:
        text = self.edited_text
        return leftovers.as_found(self.path, text) if self.is_being_left else text

    @property
    def _is_empty(self) -> bool:
        return not (self.content.value or self.content.has_comments or os.path.islink(self.path))

    def _remove_empty_folders(self) -> None:
        """Remove the folders that are left empty, up to and including the host's dot-folder."""
        folder = os.path.dirname(self.path)
        with suppress(OSError):
            if os.path.basename(folder) == "hooks":
                os.rmdir(folder)
                folder = os.path.dirname(folder)
            if os.path.basename(folder).startswith("."):
                os.rmdir(folder)

    def _at(self, path: tuple[str, ...], empty: T, kind: str) -> T:
        value = self.table(*path[:-1]).get(path[-1], empty) if path else self.content.value
        if not isinstance(value, type(empty)):
            raise self.refusal(f"{'.'.join(path) or 'the whole file'} is not {kind}")
        return value
