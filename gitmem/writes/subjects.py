"""The first lines of commit messages."""

from collections.abc import Mapping

from gitmem.config import Settings
from gitmem.index.cache import View
from gitmem.model.ids import without_extension


def with_prefix(settings: Settings, subject: str) -> str:
    return f"{settings.commit_prefix.rstrip()} {subject}".lstrip()


def counted(number: int, one: str = "memory", many: str = "memories") -> str:
    return f"{number:,} {one if number == 1 else many}"


def hand_edit_subject(view: View, edits: Mapping[str, bytes | None]) -> str:
    if len(edits) != 1:
        return f"Record {len(edits):,} hand edits"
    ((path, data),) = edits.items()
    verb = "Delete" if data is None else "Edit" if view.history.recorded(path) else "Add"
    return f"{verb} {without_extension(path)} by hand"
