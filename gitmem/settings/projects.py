"""Names the project that a command runs in, the same in each of its worktrees and clones.

Asking git for a repository's identity costs a process or two, so each answer is noted in `local/`.
Those notes are also how a project's checkout is found from elsewhere on this machine.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

from gitmem.files import file_stamp, folders_upward, read_small, remove_file, rename_over
from gitmem.model.ids import fold
from gitmem.model.vocabulary import GLOBAL_SCOPE
from gitmem.settings.config import Project
from gitmem.settings.finding import is_store
from gitmem.settings.locations import absolute
from gitmem.vcs.layout import Layout, Repository, find_repository
from gitmem.vcs.worktrees import checkout_at, home_of, nearest_checkout, work_trees

_NOTES_FILE = "sightings.json"
_working_folder: ContextVar[str | None] = ContextVar("working_folder", default=None)


class _Checkout(NamedTuple):
    project: str
    """Empty if the repository was none of the store's projects."""
    work_tree: str
    stamp: str
    """The note is valid while the repository still has this stamp."""


@contextmanager
def working_in(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Have commands in this thread or task count as run in that folder, as a server needs."""
    token = _working_folder.set(os.path.realpath(folder))
    try:
        yield
    finally:
        _working_folder.reset(token)


def working_folder() -> str:
    return _working_folder.get() or os.getcwd()


def code_repository(folder: str) -> Repository | None:
    """The nearest checkout upward that is not itself a store."""
    found = filter(None, map(checkout_at, folders_upward(folder)))
    return next((one for one in found if not is_store(one.work_tree)), None)


def project_folders(folder: str) -> list[str]:
    """The top folder of each worktree of the project here, or this folder if it is in none."""
    repository = code_repository(folder)
    return [one.work_tree for one in work_trees(repository)] if repository else [folder]


def known_name(repository: Repository, known: Mapping[str, Project]) -> str | None:
    """The name of the project whose remotes, or else root commits, this repository has."""
    if not known:
        return None
    from gitmem.vcs.identity import remotes_of, roots_of

    remotes = remotes_of(repository)
    roots = cache(lambda: roots_of(repository))  # Slow in a long history, and seldom needed.
    for name, project in known.items():
        ours, theirs = (
            (remotes, project.remotes) if remotes and project.remotes else (roots(), project.roots)
        )
        if not set(ours).isdisjoint(theirs):
            return name
    return None


def project_of(
    layout: Layout, known: Mapping[str, Project], repository: Repository, *, around: bool = False
) -> str | None:
    """Which of the store's projects a repository is. `around` says that it contains the store.

    Once matched, a checkout keeps its project even if its remote or history is changed.
    """
    if not known:
        return None
    seen = _checkouts(layout).get(repository.common_dir)
    if seen and seen.project in known and seen.stamp == _creation_stamp(repository):
        return seen.project
    config = os.path.join(repository.common_dir, "config")
    circumstances = f"{known} {file_stamp(config)} {repository.head_stamp()}"
    if seen and seen.stamp == circumstances and not around:
        return None
    name = known_name(repository, known) or _name_without_identity(layout, known, repository)
    name = name or _name_of_local_origin(repository, known)
    if name is None and around and len(known) == 1:
        name = next((one for one in known if _may_be_project(repository, known[one])), None)
    if name:
        note_checkout(layout, repository, name)
    else:
        _note(layout, repository, "", circumstances)
    return name


def project_name_here(layout: Layout, known: Mapping[str, Project], folder: str) -> str | None:
    """The name that the project at this folder has, or would get with its first memory."""
    repository = code_repository(folder)
    if repository is None:
        return None
    around = surrounding_repository(layout)
    is_around = around is not None and around.common_dir == repository.common_dir
    return project_of(layout, known, repository, around=is_around) or free_name(repository, known)


def surrounding_repository(layout: Layout) -> Repository | None:
    """The code repository that holds the store. A home folder under git does not count."""
    repository = code_repository(layout.root)
    home = absolute("~")
    is_dotfiles = repository and repository.work_tree == home != os.path.dirname(layout.root)
    return None if is_dotfiles else repository


def free_name(repository: Repository, known: Mapping[str, Project]) -> str:
    from gitmem.model.slugs import numbered, slugify

    base = slugify(os.path.basename(home_of(repository)).removesuffix(".git"), "project")
    taken = {GLOBAL_SCOPE, *map(fold, known)}
    return next(name for name in numbered(base) if name not in taken)


def checkout_of(layout: Layout, known: Mapping[str, Project], name: str) -> Repository | None:
    """The project's most recently noted checkout that still exists."""
    for seen in reversed(_checkouts(layout).values()):
        repository = nearest_checkout(seen.work_tree) if seen.project == name else None
        if repository and project_of(layout, known, repository) == name:
            return repository
    return None


def note_checkout(layout: Layout, repository: Repository, name: str) -> None:
    _note(layout, repository, name, _creation_stamp(repository))


def _creation_stamp(repository: Repository) -> str:
    """Tells a repository from a later one at its path: git writes `description` only once."""
    return file_stamp(os.path.join(repository.common_dir, "description"))


def _name_without_identity(
    layout: Layout, known: Mapping[str, Project], repository: Repository
) -> str | None:
    """The project of a repository with no commit or remote, known only by its path here."""
    # Nothing writes this file now, but a clone that an older release used may have it.
    name = str(_read_json(layout, "checkouts.json").get(repository.common_dir))
    return name if known.get(name) == Project() else None


def _name_of_local_origin(repository: Repository, known: Mapping[str, Project]) -> str | None:
    """The project of `origin`, if a local path: a shallow clone of one has no other identity."""
    from gitmem.vcs.program import Git

    url = Git(repository.work_tree).config.get("remote.origin.url", "").removeprefix("file://")
    origin = find_repository(url) if os.path.isabs(url) and os.path.isdir(url) else None
    return known_name(origin, known) if origin else None


def _may_be_project(repository: Repository, project: Project) -> bool:
    """False if remotes and roots both differ. A fork or a rewrite changes only one of them."""
    from gitmem.vcs.identity import remotes_of, roots_of

    roots = roots_of(repository) if project.remotes and remotes_of(repository) else ()
    return not (roots and project.roots and set(roots).isdisjoint(project.roots))


def _checkouts(layout: Layout) -> dict[str, _Checkout]:
    """The checkouts that this clone has met, by git directory, oldest first."""
    return {
        git_dir: _Checkout._make(map(str, seen))
        for git_dir, seen in _read_json(layout, _NOTES_FILE).items()
        if isinstance(seen, list) and len(seen) == len(_Checkout._fields)
    }


def _read_json(layout: Layout, name: str) -> dict[str, Any]:
    with suppress(ValueError, OSError):
        if isinstance(table := json.loads(read_small(os.path.join(layout.local, name))), dict):
            return table
    return {}


def _note(layout: Layout, repository: Repository, name: str, stamp: str) -> None:
    """Remember a checkout. If a race or a read-only disk loses that, git is asked again."""
    seen, new = _checkouts(layout), _Checkout(name, home_of(repository), stamp)
    if seen.pop(repository.common_dir, None) == new or not is_store(layout.root):
        return
    path = os.path.join(layout.local, _NOTES_FILE)
    temporary = f"{path}.{os.getpid()}"
    with suppress(OSError):
        os.makedirs(layout.local, exist_ok=True)
        try:
            with open(temporary, "w") as file:
                json.dump({**seen, repository.common_dir: new}, file)
            rename_over(temporary, path)
        finally:
            remove_file(temporary)
