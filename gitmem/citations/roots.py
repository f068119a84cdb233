"""Code roots: the folders that cited paths start from. Cited files are read only through them."""

import os
import posixpath
import stat
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.files import is_within
from gitmem.model.ids import EXTENSION, fold
from gitmem.model.vocabulary import project_in
from gitmem.settings.config import Settings, load_settings, path_from_store
from gitmem.settings.projects import (
    checkout_of,
    code_repository,
    project_of,
    surrounding_repository,
    working_folder,
)
from gitmem.vcs.layout import Layout, Repository, find_repository

LARGEST_FILE = 8 << 20
_SNIFFED_BYTES = 8000  # As git does.


class BadCitation(GitmemError):
    code = "bad-citation"


class BinaryFile(BadCitation):
    pass


class CodeRoot(NamedTuple):
    folder: str
    repository: Repository
    is_home: bool = False
    """Whether the store is kept in this repository."""

    @property
    def prefix(self) -> str:
        """The folder as git names it: empty, or ending in a slash."""
        return Layout(self.folder, self.repository).prefix

    def file(self, path: str) -> str:
        return os.path.join(self.folder, path)

    def relative(self, file: str) -> str | None:
        """An absolute path made relative to the root, or None if it lies outside."""
        folder, name = os.path.split(os.path.normpath(file))
        for spelling in (os.path.join(folder, name), os.path.join(os.path.realpath(folder), name)):
            if is_within(spelling, self.folder):
                return os.path.relpath(spelling, self.folder).replace(os.sep, "/")
        return None

    def as_cited(self, typed: str, folder: str, *, prefer_folder: bool = False) -> str:
        """A path typed in `folder`, made relative to the root.

        It is read from the root, or from `folder` if it exists only there. `prefer_folder`,
        or a leading `./` or `../`, tries `folder` first.
        """
        if os.path.isabs(typed):
            return self.relative(typed) or typed
        from_root, nearby = posixpath.normpath(typed), self.relative(os.path.join(folder, typed))
        spellings = [from_root, nearby or from_root]
        if prefer_folder or typed.startswith(("./", "../")):
            spellings.reverse()
        return next((one for one in spellings if os.path.lexists(self.file(one))), spellings[0])

    def files(self) -> list[str]:
        """The tracked paths, and untracked ones not ignored. Some may be deleted, or be links."""
        from gitmem.vcs.program import Git

        listing = Git(self.folder).run("ls-files", "-zco", "--exclude-standard", "--deduplicate")
        return os.fsdecode(listing).split("\0")[:-1]

    def files_but_memories(self, store_folder: str) -> list[str]:
        """The files that code could have moved to. A memory that quotes code is not one."""
        inside = self.relative(store_folder)
        prefix = "" if inside == "." else f"{inside}/"
        paths = self.files()
        return [one for one in paths if not (one.startswith(prefix) and one.endswith(EXTENSION))]

    def read(self, path: str) -> bytes:
        """The bytes of a text file inside the root. For all else, `BadCitation` says why not."""
        only_inside = f"Only files inside {self.folder} can be cited."
        if "\0" in path or os.path.isabs(path) or posixpath.normpath(path).split("/")[0] == "..":
            raise BadCitation(f"{path} is outside the code root", only_inside)
        real = os.path.realpath(self.file(path))
        if not is_within(real, self.folder):
            raise BadCitation(f"{path} is a link that leads outside the code root", only_inside)
        if ".git" in real[len(self.folder) :].lower().split(os.sep):
            raise BadCitation(f"{path} is one of git's own files", "Cite a file of the project.")
        try:
            data = _plain_file(path, real)
        except (FileNotFoundError, NotADirectoryError):
            hint = f"Paths start from the code root, {self.folder}."
            if "#" in path or "::" in path:
                hint = "Cite PATH, PATH#L10-L24 or PATH::symbol."
            raise BadCitation(f"{path} does not exist", hint, code="no-such-file") from None
        except OSError as error:
            message = f"{path} cannot be read: {error.strerror}"
            raise BadCitation(message, "Check its permissions.", code="io") from None
        if b"\0" in data[:_SNIFFED_BYTES]:
            hint = "Only text can be cited. If it is UTF-16, save it as UTF-8."
            raise BinaryFile(f"{path} is a binary file", hint)
        return data

    def read_if_text(self, path: str) -> bytes | None:
        with suppress(BadCitation):
            return self.read(path)
        return None


class Roots:
    """The code roots of one store, as seen from where the command runs."""

    def __init__(self, layout: Layout, settings: Settings | None = None) -> None:
        self._layout = layout
        self.settings = settings or load_settings(layout)
        self._by_project: dict[str, CodeRoot | None] = {}

    @cached_property
    def here(self) -> CodeRoot | None:
        """The root that new citations start from."""
        return self.seen_from(working_folder())

    def seen_from(self, folder: str) -> CodeRoot | None:
        home, current = self._home, code_repository(folder)
        if home is None:
            return current and CodeRoot(current.work_tree, current)
        if current is None or current.common_dir != home.repository.common_dir:
            return home
        inside = os.path.relpath(home.folder, home.repository.work_tree)
        moved = os.path.realpath(os.path.join(current.work_tree, inside))
        return CodeRoot(moved, current, True) if is_within(moved, current.work_tree) else home

    def standing_in(self, root: CodeRoot | None) -> "Roots":
        """A copy of these roots, as if the command ran in `root`."""
        roots = Roots(self._layout, self.settings)
        roots.here = root
        return roots

    def for_unpinned(self, scope: str) -> CodeRoot | None:
        """The root for a citation with no pin: its memory's project's, or else the current one."""
        named = fold(project_in(scope))
        project = next((name for name in self.settings.projects if fold(name) == named), None)
        return self.of_project(project) if project and self._home is None else self.here

    def project_of(self, root: CodeRoot) -> str | None:
        known = self.settings.projects
        return project_of(self._layout, known, root.repository, around=root.is_home)

    def of_project(self, name: str) -> CodeRoot | None:
        """A project's checkout on this machine, if the store knows of one."""
        if name not in self._by_project:
            if self.here and self.project_of(self.here) == name:
                self._by_project[name] = self.here
            else:
                repository = checkout_of(self._layout, self.settings.projects, name)
                self._by_project[name] = repository and CodeRoot(repository.work_tree, repository)
        return self._by_project[name]

    @cached_property
    def _home(self) -> CodeRoot | None:
        if self.settings.code_root:
            folder = path_from_store(self._layout, self.settings.code_root)
            repository = find_repository(folder)
            return repository and CodeRoot(folder, repository, True)
        repository = surrounding_repository(self._layout)
        return repository and CodeRoot(repository.work_tree, repository, True)


def _plain_file(path: str, real: str) -> bytes:
    found = os.stat(real)
    if not stat.S_ISREG(found.st_mode):
        kind = "a folder" if stat.S_ISDIR(found.st_mode) else "not a plain file"
        raise BadCitation(f"{path} is {kind}", "Cite a text file.")
    if found.st_size > LARGEST_FILE:
        raise BadCitation(f"{path} is over {LARGEST_FILE >> 20} MiB", "Cite a smaller file.")
    with open(real, "rb") as file:
        return file.read()
