"""Which folder an ingest is about, which files it holds, and why some are skipped."""

import os
import stat
import time
from typing import NamedTuple

from gitmem.code.roots import BadCitation, BinaryFile, CodeRoot, Roots
from gitmem.errors import InvalidInput
from gitmem.index.scan import clock_grain
from gitmem.indexed.chunks import document_kind
from gitmem.indexed.linking.manifests import is_manifest
from gitmem.indexed.syntax.grammars import grammar_for
from gitmem.model.ids import is_memory_name
from gitmem.model.printable import printable
from gitmem.projects import code_repository, project_name_here, working_folder
from gitmem.vcs.layout import (
    SETTINGS_FILE,
    Layout,
    file_stamp,
    find_repository,
    is_within,
    own_repository,
)

_LARGEST_FILE = 1 << 20
_VENDORED = {"node_modules", "site-packages", "vendor", "__pycache__"}
_MINIFIED_LINE = 500


class Root(NamedTuple):
    """A folder as it was asked for. With no `folders`, all of it is indexed."""

    name: str
    path: str
    folders: tuple[str, ...]
    is_git: bool
    ingested: int = 0

    @property
    def code_root(self) -> CodeRoot:
        return CodeRoot(self.path, find_repository(self.path) or own_repository(self.path))


class Skipped(Exception):
    """The argument is the reason."""


def root_for(layout: Layout, folder: str | None, known: list[Root]) -> Root:
    """A folder within a code root adds to that root, so that its paths are the cited ones."""
    roots = Roots(layout)
    if folder is None and roots.here is None:
        hint = "Run it in a git repository, or name a folder: gitmem ingest DIR"
        raise InvalidInput("there is no code root here", hint, code="no-code-root")
    asked = roots.here.folder if folder is None and roots.here else _existing(folder or ".")
    top, repository = asked, code_repository(asked)
    if is_git := repository is not None and not _is_ignored(asked):
        cited = roots.seen_from(asked)
        is_cited = cited and cited.repository == repository and is_within(asked, cited.folder)
        top = cited.folder if cited and is_cited else repository.work_tree if repository else top
    elif outer := next((one for one in known if not one.is_git and is_within(top, one.path)), None):
        top = outer.path
    inside = () if asked == top else (os.path.relpath(asked, top).replace(os.sep, "/"),)
    root = Root("", top, inside, is_git)
    if same := next((one for one in known if is_same_checkout(one, root.code_root)), None):
        folders = {*same.folders, *inside} if same.folders and inside else ()
        return root._replace(name=same.name, folders=tuple(sorted(folders)))
    project = project_name_here(layout, roots.settings.projects, top) if is_git else None
    return root._replace(name=_free_name(project or os.path.basename(top), known))


def files_of(root: Root, layout: Layout) -> list[str]:
    """All but the store's own files."""
    found = root.code_root.files() if root.is_git else _walk(root.path)
    wanted = tuple(f"{folder}/" for folder in root.folders) or ""
    store = root.code_root.relative(layout.root)
    own = None if store is None else "" if store == "." else f"{store}/"
    return [
        path
        for path in found
        if path.startswith(wanted)
        and not (own is not None and path.startswith(own) and _is_the_stores(path, own))
    ]


def reason_by_name(root: Root, path: str) -> str | None:
    if path.endswith("/"):
        return "another repository"
    if printable(path) != path:
        return "unprintable name"
    asked = "/".join(root.folders).split("/")
    if _VENDORED.intersection(path.split("/")[:-1]).difference(asked):
        return "vendored"
    is_read = grammar_for(path) or document_kind(path) or is_manifest(path)
    return None if is_read else "other kind of file"


def stamp_of(root: Root, path: str) -> str | None:
    """None if the file is gone. Empty if it is so new that another edit could go unnoticed."""
    file = os.path.join(root.path, path)
    try:
        changed = os.lstat(file).st_ctime_ns
    except OSError:
        return None
    return "" if abs(time.time_ns() - changed) < clock_grain(changed) else file_stamp(file)


def read_file(root: Root, path: str) -> bytes:
    try:
        found = os.lstat(os.path.join(root.path, path))
        if not stat.S_ISREG(found.st_mode):
            raise Skipped("link" if stat.S_ISLNK(found.st_mode) else "not a plain file")
        if found.st_size > _LARGEST_FILE:
            raise Skipped("over 1 MiB")
        data = root.code_root.read(path)
    except BinaryFile:
        raise Skipped("binary or UTF-16") from None
    except (BadCitation, OSError):
        raise Skipped("unreadable") from None
    if grammar_for(path) and len(data) > _MINIFIED_LINE * (len(data.splitlines()) + 10):
        raise Skipped("minified")
    return data


def is_same_checkout(root: Root, other: CodeRoot) -> bool:
    """Worktrees of one repository are one root: the latest to be indexed stands for all."""
    ours, theirs = root.code_root.repository, other.repository
    is_same_part = root.path[len(ours.work_tree) :] == other.folder[len(theirs.work_tree) :]
    return ours.common_dir == theirs.common_dir and is_same_part


def _existing(folder: str) -> str:
    path = os.path.join(working_folder(), os.path.expanduser(folder))
    if "\0" in path or not os.path.isdir(path):
        cause = "is not a folder" if os.path.exists(path) else "does not exist"
        raise InvalidInput(f"{folder} {cause}", "Give a code root, or a folder in one.")
    if ".git" in os.path.realpath(path).lower().split(os.sep):
        raise InvalidInput(f"{folder} holds git's own files", "Give the project's folder.")
    return os.path.realpath(path)


def _is_ignored(folder: str) -> bool:
    from gitmem.vcs.program import Git

    return Git(folder).ask("check-ignore", "-q", ".") is not None


def _free_name(wanted: str, known: list[Root]) -> str:
    """The name of a root whose folder is gone passes to its successor."""
    from gitmem.model.slugs import slugify

    base = slugify(wanted, "code")
    taken = {one.name for one in known if os.path.isdir(one.path)}
    names = (base if number == 1 else f"{base}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _is_the_stores(path: str, store: str) -> bool:
    return is_memory_name(path) or path == store + SETTINGS_FILE


def _walk(top: str) -> list[str]:
    paths = []
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name[0] != "." and name not in _VENDORED]
        inside = os.path.relpath(folder, top).replace(os.sep, "/") + "/"
        paths += [inside.removeprefix("./") + name for name in names if name[0] != "."]
    return sorted(paths)
