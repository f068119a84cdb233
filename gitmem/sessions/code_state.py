"""Hashes a project's files, committed or not, to tell whether two runs had the same code."""

import hashlib
import os
from contextlib import suppress
from typing import NamedTuple

from gitmem.files import file_stamp
from gitmem.model.ids import is_memory_path
from gitmem.settings.projects import code_repository
from gitmem.vcs.blobs import read_start
from gitmem.vcs.layout import SETTINGS_FILE, Layout, find_repository
from gitmem.vcs.program import Git, fields

_LARGEST_HASHED = 1 << 24


class CodeState(NamedTuple):
    commit: str = ""
    dirty: bool = False
    digest: str = ""


def code_state(layout: Layout, folder: str) -> CodeState:
    """The state of the repository that a command in this folder works on, or empty if none."""
    repository = code_repository(folder) or find_repository(folder)
    if repository is None:
        return CodeState()
    git = Git(repository.work_tree)
    commit = git.head()
    tree = fields(git.run("ls-tree", "-r", "-z", commit)) if commit else []
    entries = (line.partition("\t") for line in tree)
    files: dict[str, str | None] = {path: details.split()[-1] for details, _, path in entries}
    status = git.run("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    changed = [entry[3:] for entry in fields(status)]
    store = layout.prefix if repository == layout.repository else None
    changed = [path for path in changed if not _in_store(path, store)]
    files |= {path: _fingerprint(os.path.join(repository.work_tree, path)) for path in changed}
    code = sorted(item for item in files.items() if item[1] and not _in_store(item[0], store))
    # The folder counts too, as the same command does something else in another.
    place = os.path.relpath(folder, repository.work_tree)
    digest = hashlib.sha256(ascii((place, code)).encode()).hexdigest()[:12]
    return CodeState(commit or "", bool(changed), digest)


def _in_store(path: str, prefix: str | None) -> bool:
    """Whether a path is a memory or the settings. Recording a run must not change the digest."""
    if prefix is None or not path.startswith(prefix):
        return False
    return path == prefix + SETTINGS_FILE or is_memory_path(path.removeprefix(prefix))


def _fingerprint(path: str) -> str | None:
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) < _LARGEST_HASHED:
            return read_start(path, 1)[1]
    return file_stamp(path) if os.path.lexists(path) else None
