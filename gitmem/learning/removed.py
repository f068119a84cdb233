"""Tells whether a session was held in one of the project's worktrees that has been removed.

Git keeps no record of those, so the transcript must show it. Another project's session would go to
a model and into shared memories, so one sign is not enough, unless it is a commit.
"""

import json
import os
import re
from functools import cached_property
from pathlib import Path

from gitmem.learning.transcripts.reader import Heading, is_gone
from gitmem.learning.transcripts.rows import open_rows
from gitmem.settings.projects import code_repository
from gitmem.vcs.layout import Repository
from gitmem.vcs.program import Git
from gitmem.vcs.worktrees import home_of

_TRUNKS = ("main", "master", "trunk", "develop", "dev")
_SEARCHED_BYTES = 4 << 20
_FEWEST_FILES = 2
# A file in a subfolder. Most projects have the same ones at the top, and in the hosts' folders.
_FILE = r"[/\\]+(\w[\w.@+-]*(?:(?:/|\\\\)[\w.@+-]+)+\.\w+)(?![\w/.-])"


class RemovedWorktrees:
    def __init__(self, repository: Repository) -> None:
        self._repository, self._git = repository, Git(repository.work_tree)

    def held(self, heading: Heading, transcript: str) -> bool:
        if not is_gone(heading.folder) or code_repository(heading.folder):
            return False
        if commit := re.fullmatch(r"[0-9a-f]{40,64}", str(heading.commit)):
            return self._git.commit(commit[0]) is not None
        # A trunk is checked out in a clone of its own, so that folder was another project's.
        if (branch := str(heading.branch)) in _TRUNKS:
            return False
        is_likely = branch in self._branches or self._is_named_for_project(heading.folder)
        return is_likely and self._has_files_of(heading.folder, transcript)

    @cached_property
    def _branches(self) -> set[str]:
        """A remote's branch often outlives the local one."""
        refs = self._git.ask("for-each-ref", "--format=%(refname)") or ""
        return set(re.findall(r"(?m)^refs/(?:heads|remotes/[^/]+)/(?!HEAD$)(.+)", refs))

    def _is_named_for_project(self, folder: str) -> bool:
        """As are `shop-fix`, `shop.worktrees/fix` and `worktrees/shop/fix`."""
        home = home_of(self._repository)
        name = re.escape(os.path.basename(home).removesuffix(".git"))
        above, place = Path(home).parents, Path(folder)
        own = (one.name for one in (place, *place.parents) if one not in above)
        return any(re.match(rf"{name}(?![^\W_])", one) for one in own)

    def _has_files_of(self, folder: str, transcript: str) -> bool:
        """Whether most of the files that the session names in its folder are here too."""
        with open_rows(transcript) as file:
            text = file.read(_SEARCHED_BYTES).decode(errors="replace")
        as_written = json.dumps(folder, ensure_ascii=False)[1:-1]
        files = set(re.findall(re.escape(as_written) + _FILE, text))
        here = sum(os.path.isfile(os.path.join(self._repository.work_tree, one)) for one in files)
        return here >= _FEWEST_FILES and 2 * here > len(files)
