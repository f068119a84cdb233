"""Names the project that a command runs in, the same in each of its worktrees and clones."""

import json
import os
from collections.abc import Mapping, MutableMapping
from functools import cache
from itertools import count
from typing import Any

from gitmem.config import Project, spelling_in
from gitmem.home import is_store
from gitmem.model.ids import fold
from gitmem.model.slugs import slugify
from gitmem.model.vocabulary import GLOBAL_SCOPE
from gitmem.vcs.files import read_bytes, replace_file
from gitmem.vcs.identity import remotes_of, roots_of
from gitmem.vcs.layout import Repository, find_repository
from gitmem.writes.draft import Draft
from gitmem.writes.settings import edit_shared


def project_here(draft: Draft) -> str | None:
    """The project's name. A project that is new to the store is recorded in the draft."""
    repository = find_repository(os.getcwd())
    while repository and is_store(repository.work_tree):
        above = find_repository(os.path.dirname(repository.work_tree))
        repository = None if above == repository else above
    if repository is None:
        return None
    known, remotes = draft.settings.projects, remotes_of(repository)
    roots = cache(lambda: roots_of(repository))  # Slow in a long history, and seldom needed.
    for name, project in known.items():
        ours, theirs = (
            (remotes, project.remotes) if remotes and project.remotes else (roots(), project.roots)
        )
        if not set(ours).isdisjoint(theirs):
            return name
    return _record(draft, repository, Project(remotes, roots()))


def _record(draft: Draft, repository: Repository, project: Project) -> str:
    # Until a repository has a commit or a remote, only its place on this machine identifies it.
    path = os.path.join(draft.view.layout.local, "checkouts.json")
    checkouts: dict[str, str] = json.loads(read_bytes(path) or b"{}")
    known = draft.settings.projects
    name = checkouts.get(repository.common_dir, "")
    if known.get(name) != Project():
        name = _free_name(os.path.basename(repository.main_work_tree), known)
        replace_file(path, json.dumps({**checkouts, repository.common_dir: name}).encode())

    def enter(table: MutableMapping[str, Any]) -> None:
        entry = {key: list(values) for key, values in project._asdict().items() if values}
        key = spelling_in(table, "projects")
        if key in table:
            table[key][name] = entry
        else:
            table[key] = {name: entry}

    if known.get(name) != project:
        edit_shared(draft, enter)
    return name


def _free_name(folder: str, known: Mapping[str, Project]) -> str:
    base = slugify(folder, "project")
    taken = {GLOBAL_SCOPE, *map(fold, known)}
    names = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)
