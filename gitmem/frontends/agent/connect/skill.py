"""Gives Claude Code the plugin's skill without the plugin. A copy that was edited is left alone."""

import difflib
import os
import zlib
from pathlib import Path

from gitmem.files import read_bytes, remove_empty_folders, remove_file, replace_file
from gitmem.frontends.agent.connect.files import FileChange

_IN_A_CHECKOUT = "plugins/claude-code/skills/remembering/SKILL.md"
_MARK = b"\n<!-- `gitmem connect` updates and removes this file until it is edited: "


class SkillFile:
    def __init__(self, settings_file: str, is_wanted: bool) -> None:
        self._folder = os.path.dirname(settings_file)
        self._path = os.path.join(self._folder, "skills", "remembering", "SKILL.md")
        self._before = self._after = read_bytes(self._path)
        # A link may lead out of the project, and is the person's own arrangement.
        real = os.path.join(os.path.realpath(self._folder), "skills", "remembering", "SKILL.md")
        if os.path.realpath(self._path) == real and _is_ours(self._before):
            self._after = _marked(_skill()) if is_wanted else None
        if self._before and self._before.replace(b"\r\n", b"\n") == self._after:
            self._after = self._before

    def changes(self) -> tuple[FileChange, ...]:
        if self._before == self._after:
            return ()
        action = "created" if self._before is None else "edited" if self._after else "deleted"
        old, new = ((data or b"").decode().splitlines() for data in (self._before, self._after))
        diff = difflib.unified_diff(old, new, self._path, self._path, n=0, lineterm="")
        return (FileChange(self._path, action, "\n".join(diff)),)

    def save(self) -> None:
        if self._after is None and self._before is not None:
            remove_file(self._path)
            remove_empty_folders(os.path.dirname(self._path), self._folder)
        elif self._after is not None and self._after != self._before:
            replace_file(self._path, self._after)


def _skill() -> bytes:
    """It is inside the package in a wheel, and with the plugin in a checkout."""
    package = Path(__file__).parents[3]
    packaged = package / "SKILL.md"
    return (packaged if packaged.is_file() else package.parent / _IN_A_CHECKOUT).read_bytes()


def _marked(text: bytes) -> bytes:
    text = text.replace(b"\r\n", b"\n")
    return text + _MARK + b"%08x -->\n" % zlib.crc32(text)


def _is_ours(data: bytes | None) -> bool:
    if data is None:
        return True
    text = data.replace(b"\r\n", b"\n")
    return text == _marked(text.rpartition(_MARK)[0])
