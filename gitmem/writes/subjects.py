"""The first lines of commit messages."""

from collections.abc import Mapping

from gitmem.config import Settings
from gitmem.index.cache import View
from gitmem.model.ids import without_extension
from gitmem.vcs.files import revision_of


def with_prefix(settings: Settings, subject: str) -> str:
    return f"{settings.commit_prefix.rstrip()} {subject}".lstrip()


def hand_edit_subject(view: View, edits: Mapping[str, bytes | None]) -> str:
    recorded = view.history.recorded
    match sorted(edits, key=lambda path: edits[path] is not None):
        case [path]:
            verb = "Delete" if edits[path] is None else "Edit" if recorded(path) else "Add"
            return f"{verb} {without_extension(path)} by hand"
        case [old, new] if edits[old] is None and revision_of(edits[new]) == recorded(old):
            return f"Move {without_extension(old)} to {without_extension(new)} by hand"
    return f"Record {len(edits):,} hand edits"
