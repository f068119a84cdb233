"""The project that a host is connected to, and its store."""

import os
from typing import NamedTuple

from gitmem.agent.connect.commands import Launcher, program
from gitmem.agent.connect.places import Files, project_files, user_files
from gitmem.agent.hosts import Host
from gitmem.errors import InvalidInput
from gitmem.home import PROJECT_STORE, absolute, is_store, nearest_store, personal_folder
from gitmem.projects import code_repository
from gitmem.store import Store
from gitmem.vcs.layout import is_within
from gitmem.writes.init import default_folder


class Project(NamedTuple):
    folder: str | None
    """None in the home folder, whose settings are the user's."""
    store: str
    """It may not exist yet."""
    is_named: bool
    """Whether a host must be told the store, which it would not find from the project."""

    def files(self, host: Host, user: bool) -> Files:
        if user:
            return user_files(host)
        if self.folder is None:
            hint = "Run it in a project's folder, or pass --user to connect every project."
            raise InvalidInput("there is no project here", hint)
        files = project_files(host, self.folder)
        for path in files:
            if not is_within(os.path.realpath(path), self.folder):
                hint = "No file was changed. Replace the link with a file, or pass --user."
                raise InvalidInput(f"{path} is a link that leads out of the project", hint)
        return files

    def launcher(self, user: bool) -> Launcher:
        path = self.store
        if not user and self.folder and is_within(path, self.folder):
            path = os.path.relpath(path, self.folder)  # The same in a teammate's clone.
        named = ("--personal",) if self.store == personal_folder() else ("--store", path)
        return Launcher(program(shared=not user), named if self.is_named else ())

    def open(self) -> Store | None:
        return Store.open(self.store) if is_store(self.store) else None


def project_for(store: Store | None, start: str | None, user: bool = False) -> Project:
    """The project around `start`, or else around the store, or else around the current folder."""
    if store is None:
        here = os.getcwd()
        folder = _project_around(here)
        if folder and (code_repository(here) or nearest_store(here)):
            return Project(folder, default_folder(tracked=False), False)
        own = folder and not user and os.path.join(folder, PROJECT_STORE)
        return Project(folder, own or personal_folder(), False)
    root = str(store.path)
    if start is None and root == personal_folder():
        return Project(None, root, False)
    folder = _project_around(start or root)
    nearest = nearest_store(folder) if folder else None
    return Project(folder, root, root != (absolute(nearest[0]) if nearest else personal_folder()))


def _project_around(start: str) -> str | None:
    homes = (absolute("~"), absolute(os.sep))
    repository = code_repository(start)
    if repository and repository.work_tree not in homes:
        return repository.work_tree
    nearest = nearest_store(start)
    folder = nearest[0].removesuffix(os.sep + PROJECT_STORE) if nearest else start
    return next((one for one in (folder, start) if one not in homes), None)
