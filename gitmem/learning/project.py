"""The project whose sessions are meant: its worktrees, and paths as it names them."""

import os
import posixpath
import re
from functools import cache

from gitmem.citations.roots import Roots
from gitmem.files import is_within
from gitmem.learning.removed import RemovedWorktrees
from gitmem.learning.transcripts.reader import Heading
from gitmem.settings.finding import PROJECT_STORE
from gitmem.settings.projects import code_repository, project_folders, working_folder
from gitmem.vcs.layout import Layout


class Project:
    def __init__(self, folder: str) -> None:
        self.folders = project_folders(folder)
        """The top of each worktree, the current one first."""
        self._repository = code_repository(folder)
        self._removed = self._repository and RemovedWorktrees(self._repository)
        self.has_session_in = cache(self._has_session_in)
        self.path_of = cache(self._path_of)

    @staticmethod
    def of_store(layout: Layout) -> "Project":
        if root := Roots(layout).here:
            return Project(root.repository.work_tree)
        above, name = os.path.split(layout.root)
        return Project(above if name == PROJECT_STORE else working_folder())

    def held(self, heading: Heading, transcript: str) -> bool:
        """Whether a session is this project's. One with no folder was found under its slug."""
        if not heading.folder or self.has_session_in(heading.folder):
            return True
        return self._removed is not None and self._removed.held(heading, transcript)

    def _has_session_in(self, folder: str) -> bool:
        """Whether a folder is in a worktree, and not in another project that is nested there."""
        folder = os.path.realpath(folder)
        if not any(is_within(folder, top) for top in self.folders):
            return False
        theirs, ours = code_repository(folder), self._repository
        return theirs is None or (
            ours is not None and is_within(theirs.common_dir, ours.common_dir)
        )

    def _path_of(self, started_in: str, file: str) -> str | None:
        """An edited file's path from the project's top, or None if it is not the project's.

        The session may have been in a worktree that is gone, or on another machine.
        """
        start, file = _with_slashes(started_in or self.folders[0]), _with_slashes(file)
        file = posixpath.normpath(posixpath.join(start, file))
        tops = sorted(map(_with_slashes, self.folders), key=len, reverse=True)
        top = next((one for one in (*tops, start) if file.startswith(one + "/")), None)
        if top is None or not file.isprintable():
            return None
        parts = file[len(top) + 1 :].split("/")
        if top in tops and os.path.isdir(os.path.join(top, *parts[:-1])):
            return "/".join(parts)
        inside = file.removeprefix(start + "/")
        # Endings that are shorter than these two are taken only if they name a folder too.
        whole = file.split("/")[1:]
        endings = ["/".join(parts), inside, *("/".join(whole[at:]) for at in range(len(whole) - 1))]
        here = (one for one in endings if os.path.isfile(os.path.join(self.folders[0], one)))
        return next(here, inside if "worktrees/" in start and inside != file else endings[0])


def _with_slashes(path: str) -> str:
    """A path in one form on every system, where a drive is a folder at the top."""
    if re.match(r"[A-Za-z]:[\\/]", path):
        return "/" + path[0].lower() + path[1:].replace("\\", "/")
    return path.replace(os.sep, "/")
