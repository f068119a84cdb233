"""The project that a host is connected to, and its store."""

import os
from typing import NamedTuple

from gitmem.errors import InvalidInput
from gitmem.files import is_within
from gitmem.frontends.agent.connect.commands import Launcher, program
from gitmem.frontends.agent.connect.host_settings import Paths, project_files, user_files
from gitmem.frontends.agent.hosts import Host
from gitmem.settings.finding import PROJECT_STORE, is_store, stores_for
from gitmem.settings.locations import absolute, default_folder, personal_folder
from gitmem.settings.projects import code_repository, working_in
from gitmem.store import Store
from gitmem.store.clone import Clone


class ConnectedProject(NamedTuple):
    folder: str | None
    """None if there is no project, as in the home folder, where the settings are the user's."""
    store: str
    """The store's folder, which may not exist yet."""
    needs_store_flag: bool
    """Whether commands must name the store, as gitmem would not find it from the project."""

    def files(self, host: Host, user: bool) -> Paths:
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
            path = os.path.relpath(path, self.folder)  # So it works in a teammate's clone too.
        named = ("--personal",) if self.store == personal_folder() else ("--store", path)
        return Launcher(program(shared=not user), named if self.needs_store_flag else ())

    def open(self) -> Store | None:
        return Store.open(self.store) if is_store(self.store) else None

    def why_unjoined(self) -> str | None:
        """What keeps agents from a team's memories, if this clone has not joined their store."""
        if self.folder is None:
            return None
        with working_in(self.folder):
            faults = Clone(Store.open()).faults_of_place()
        return next((one.message for one in faults if one.code == "not-joined"), None)


def project_for(store: Store | None, start: str | None, user: bool = False) -> ConnectedProject:
    """The project around `start`, or else around the store, or else around the current folder."""
    if store is None:
        here = os.getcwd()
        folder = _project_around(here)
        if folder and (code_repository(here) or stores_for(here).roots):
            return ConnectedProject(folder, default_folder(here, tracked=False), False)
        own = folder and not user and os.path.join(folder, PROJECT_STORE)
        return ConnectedProject(folder, own or personal_folder(), False)
    root = str(store.path)
    if start is None and root == personal_folder():
        return ConnectedProject(None, root, False)
    folder = _project_around(start or root)
    unnamed = list(map(absolute, stores_for(folder).roots if folder else ())) or [personal_folder()]
    return ConnectedProject(folder, root, needs_store_flag=unnamed != [root])


def _project_around(start: str) -> str | None:
    homes = (absolute("~"), absolute(os.sep))
    repository = code_repository(start)
    if repository and repository.work_tree not in homes:
        outside = start.removesuffix(os.sep + PROJECT_STORE)
        # In a bare repository's home, a host is started there and not in some worktree.
        return repository.work_tree if is_within(start, repository.work_tree) else outside
    nearest = stores_for(start).roots
    folder = nearest[0].removesuffix(os.sep + PROJECT_STORE) if nearest else start
    return next((one for one in (folder, start) if one not in homes), None)
