"""Names the project that a command runs in, the same in each of its worktrees and clones.

Asking git who a repository is costs a process or two, so each answer is noted in `local/`.
Those notes are also how a project's checkout is found from elsewhere on this machine.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

from gitmem.config import Project
from gitmem.home import is_store
from gitmem.model.ids import fold
from gitmem.model.vocabulary import GLOBAL_SCOPE
from gitmem.vcs.layout import Layout, Repository, file_stamp, find_repository, read_small

_working_folder: ContextVar[str | None] = ContextVar("working_folder", default=None)


class _Sighting(NamedTuple):
    project: str
    """Empty if the repository was none of the store's projects."""
    work_tree: str
    stamp: str
    """The answer holds while this does."""


@contextmanager
def working_in(folder: str | os.PathLike[str]) -> Iterator[None]:
    """For a server: meanwhile, in this thread or task, commands count as run in that folder."""
    token = _working_folder.set(os.path.realpath(folder))
    try:
        yield
    finally:
        _working_folder.reset(token)


def working_folder() -> str:
    return _working_folder.get() or os.getcwd()


def code_repository(folder: str) -> Repository | None:
    """The nearest repository upward that is not itself a store."""
    repository = find_repository(folder)
    while repository and is_store(repository.work_tree):
        above = find_repository(os.path.dirname(repository.work_tree))
        repository = None if above == repository else above
    return repository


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
    """Which of the store's projects this is. `around`: the store is kept in this repository.

    A checkout stays its project's when its remote is renamed or its history rewritten.
    """
    if not known:
        return None
    seen = _sightings(layout).get(repository.common_dir)
    if seen and seen.project in known and seen.stamp == _birth(repository):
        return seen.project
    circumstances = f"{known} {file_stamp(_config(repository))} {repository.head_stamp()}"
    if seen and seen.stamp == circumstances and not around:
        return None
    name = known_name(repository, known) or _name_without_identity(layout, known, repository)
    name = name or _name_of_local_origin(repository, known)
    if name is None and around and len(known) == 1:
        name = next((one for one in known if _may_be(repository, known[one])), None)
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
    home = os.path.realpath(os.path.expanduser("~"))
    is_dotfiles = repository and repository.work_tree == home != os.path.dirname(layout.root)
    return None if is_dotfiles else repository


def free_name(repository: Repository, known: Mapping[str, Project]) -> str:
    from gitmem.model.slugs import numbered, slugify

    base = slugify(os.path.basename(repository.main_work_tree), "project")
    taken = {GLOBAL_SCOPE, *map(fold, known)}
    return next(name for name in numbered(base) if name not in taken)


def checkout_of(layout: Layout, known: Mapping[str, Project], name: str) -> Repository | None:
    """The checkout of a project that this clone of the store met last, if it is still there."""
    for seen in reversed(_sightings(layout).values()):
        repository = find_repository(seen.work_tree) if seen.project == name else None
        if repository and project_of(layout, known, repository) == name:
            return repository
    return None


def note_checkout(layout: Layout, repository: Repository, name: str) -> None:
    _note(layout, repository, name, _birth(repository))


def _birth(repository: Repository) -> str:
    """Tells this repository from a later one at its path: git writes that file only once."""
    return file_stamp(os.path.join(repository.common_dir, "description"))


def _config(repository: Repository) -> str:
    return os.path.join(repository.common_dir, "config")


def _name_without_identity(
    layout: Layout, known: Mapping[str, Project], repository: Repository
) -> str | None:
    """Until a repository has a commit or a remote, only its place on this machine names it."""
    name = str(_table(os.path.join(layout.local, "checkouts.json")).get(repository.common_dir))
    return name if known.get(name) == Project() else None


def _name_of_local_origin(repository: Repository, known: Mapping[str, Project]) -> str | None:
    """A shallow clone of a local folder has neither a remote nor a root to go by."""
    from gitmem.vcs.program import Git

    url = Git(repository.work_tree).config.get("remote.origin.url", "").removeprefix("file://")
    origin = find_repository(url) if os.path.isabs(url) and os.path.isdir(url) else None
    return known_name(origin, known) if origin else None


def _may_be(repository: Repository, project: Project) -> bool:
    """A fork has other remotes and a rewritten history other roots, but seldom both."""
    from gitmem.vcs.identity import remotes_of, roots_of

    roots = roots_of(repository) if project.remotes and remotes_of(repository) else ()
    return not (roots and project.roots and set(roots).isdisjoint(project.roots))


def _sightings_file(layout: Layout) -> str:
    return os.path.join(layout.local, "sightings.json")


def _sightings(layout: Layout) -> dict[str, _Sighting]:
    """By git directory, oldest first."""
    return {
        git_dir: _Sighting._make(map(str, seen))
        for git_dir, seen in _table(_sightings_file(layout)).items()
        if isinstance(seen, list) and len(seen) == len(_Sighting._fields)
    }


def _table(path: str) -> dict[str, Any]:
    with suppress(ValueError, OSError):
        if isinstance(table := json.loads(read_small(path)), dict):
            return table
    return {}


def _note(layout: Layout, repository: Repository, name: str, stamp: str) -> None:
    """A note that is lost to a race or a read-only disk is only asked of git again."""
    seen, new = _sightings(layout), _Sighting(name, repository.main_work_tree, stamp)
    if seen.pop(repository.common_dir, None) == new or not is_store(layout.root):
        return
    path = _sightings_file(layout)
    with suppress(OSError):
        os.makedirs(layout.local, exist_ok=True)
        with open(temporary := f"{path}.{os.getpid()}", "w") as file:
            json.dump({**seen, repository.common_dir: new}, file)
        os.replace(temporary, path)
