"""Records a code project in the store's settings, along with its first memory."""

from collections.abc import MutableMapping
from typing import Any

from gitmem.settings.config import Project, spelling_in
from gitmem.settings.projects import (
    code_repository,
    free_name,
    note_checkout,
    project_of,
    working_folder,
)
from gitmem.vcs.identity import remotes_of, roots_of
from gitmem.vcs.layout import Repository
from gitmem.writes.draft import Draft
from gitmem.writes.settings import edit_shared


def project_here(draft: Draft, folder: str | None = None) -> str | None:
    """Record the project at `folder`, or else at the working folder, and return its name."""
    repository = code_repository(folder or working_folder())
    return repository and record_project(draft, repository)


def record_project(draft: Draft, repository: Repository, *, around: bool = False) -> str:
    """Return the project's name. Record it if it is new, or gained a first remote or commit."""
    layout, known = draft.view.layout, draft.settings.projects
    name = project_of(layout, known, repository, around=around) or free_name(repository, known)
    had = known.get(name, Project())
    project = Project(had.remotes or remotes_of(repository), had.roots or roots_of(repository))
    if known.get(name) != project:
        enter_project(draft, name, project)
        note_checkout(layout, repository, name)
    return name


def enter_project(draft: Draft, name: str, project: Project) -> None:
    def enter(table: MutableMapping[str, Any]) -> None:
        entry = {key: list(values) for key, values in project._asdict().items() if values}
        key = spelling_in(table, "projects")
        if key in table:
            table[key][name] = entry
        else:
            table[key] = {name: entry}

    edit_shared(draft, enter)
    draft.settings = draft.settings._replace(projects={**draft.settings.projects, name: project})
