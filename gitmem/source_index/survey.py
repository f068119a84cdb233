"""Which folder an ingest is about, which files it holds, and why some are skipped."""

import os
import stat
import time
from typing import NamedTuple

from gitmem.citations.roots import BadCitation, BinaryFile, CodeRoot, Roots
from gitmem.errors import InvalidInput
from gitmem.files import file_stamp, is_within
from gitmem.index.scan import clock_grain
from gitmem.model.ids import is_memory_name
from gitmem.model.printable import printable
from gitmem.model.slugs import numbered, slugify
from gitmem.settings.projects import code_repository, project_name_here, working_folder
from gitmem.source_index.chunks import document_kind
from gitmem.source_index.linking.manifests import is_manifest
from gitmem.source_index.syntax.grammars import grammar_for
from gitmem.vcs.blobs import blob_id
from gitmem.vcs.layout import SETTINGS_FILE, Layout, find_repository, own_repository
from gitmem.vcs.program import Git

_LARGEST_FILE = 1 << 20
_VENDORED = {"node_modules", "site-packages", "vendor", "__pycache__"}
_MINIFIED_LINE = 500


class Root(NamedTuple):
    """A folder that is indexed. If `folders` is not empty, only those subfolders are."""

    name: str
    path: str
    folders: tuple[str, ...]
    is_git: bool
    ingested: int = 0

    @property
    def code_root(self) -> CodeRoot:
        return CodeRoot(self.path, find_repository(self.path) or own_repository(self.path))


class SkippedFile(Exception):
    """A file is not indexed. The message is the reason."""


def root_for(layout: Layout, folder: str | None, known: list[Root]) -> Root:
    """The root to index for a folder.

    A folder within a code root adds to that root, so that its paths are those that memories cite.
    """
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
    """The paths in the wanted folders of a root, except for the store's own files."""
    found = root.code_root.files() if root.is_git else _walk(root.path)
    wanted = tuple(f"{folder}/" for folder in root.folders) or ""
    store = root.code_root.relative(layout.root)
    own = None if store is None else "" if store == "." else f"{store}/"
    return [
        path
        for path in found
        if path.startswith(wanted)
        and not (own is not None and path.startswith(own) and _is_store_file(path, own))
    ]


def skip_reason(root: Root, path: str) -> str | None:
    """Why a file is skipped for its path alone, or None if it should be read."""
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
    """A file's stamp: None if it is gone, and empty if so new that an edit could go unnoticed."""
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
            raise SkippedFile("link" if stat.S_ISLNK(found.st_mode) else "not a plain file")
        if found.st_size > _LARGEST_FILE:
            raise SkippedFile("over 1 MiB")
        data = root.code_root.read(path)
    except BinaryFile:
        raise SkippedFile("binary or UTF-16") from None
    except (BadCitation, OSError):
        raise SkippedFile("unreadable") from None
    if grammar_for(path) and len(data) > _MINIFIED_LINE * (len(data.splitlines()) + 10):
        raise SkippedFile("minified")
    return data


def has_changed(root: Root, path: str, stamp: str, revision: str) -> bool:
    """Whether a file is no longer as it was indexed."""
    if stamp and stamp == stamp_of(root, path):
        return False
    try:
        return blob_id(read_file(root, path)) != revision
    except SkippedFile:
        return bool(revision)


def is_same_checkout(root: Root, other: CodeRoot) -> bool:
    """Whether both are the same folder of one repository, in whichever worktree."""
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
    return Git(folder).ask("check-ignore", "-q", ".") is not None


def _free_name(wanted: str, known: list[Root]) -> str:
    """A name for a new root. That of a root whose folder is gone counts as free."""
    taken = {one.name for one in known if os.path.isdir(one.path)}
    return next(name for name in numbered(slugify(wanted, "code")) if name not in taken)


def _is_store_file(path: str, store: str) -> bool:
    return is_memory_name(path) or path == store + SETTINGS_FILE


def _walk(top: str) -> list[str]:
    paths = []
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name[0] != "." and name not in _VENDORED]
        inside = os.path.relpath(folder, top).replace(os.sep, "/") + "/"
        paths += [inside.removeprefix("./") + name for name in names if name[0] != "."]
    return sorted(paths)
