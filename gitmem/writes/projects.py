"""Records a project in the store, with its first memory."""

import json
import os
from collections.abc import Mapping, MutableMapping
from itertools import count
from typing import Any

from gitmem.config import Project, spelling_in
from gitmem.model.ids import fold
from gitmem.model.slugs import slugify
from gitmem.model.vocabulary import GLOBAL_SCOPE
from gitmem.projects import checkouts, checkouts_file, code_repository, known_name
from gitmem.vcs.files import replace_file
from gitmem.vcs.identity import remotes_of, roots_of
from gitmem.vcs.layout import Repository
from gitmem.writes.draft import Draft
from gitmem.writes.settings import edit_shared


def project_here(draft: Draft) -> str | None:
    """The project's name. A project that is new to the store is recorded in the draft."""
    repository = code_repository(os.getcwd())
    if repository is None:
        return None
    return known_name(repository, draft.settings.projects) or _record(draft, repository)


def _record(draft: Draft, repository: Repository) -> str:
    # Until a repository has a commit or a remote, only its place on this machine identifies it.
    project = Project(remotes_of(repository), roots_of(repository))
    path, seen = checkouts_file(draft.view.layout), checkouts(draft.view.layout)
    known = draft.settings.projects
    name = seen.get(repository.common_dir, "")
    if known.get(name) != Project():
        name = _free_name(os.path.basename(repository.main_work_tree), known)
        replace_file(path, json.dumps({**seen, repository.common_dir: name}).encode())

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
