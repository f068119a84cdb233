"""Which store a command means, and why."""

import os
import sys
from functools import cache
from typing import NamedTuple

from gitmem.config import load_local_settings
from gitmem.errors import GitmemError
from gitmem.model.printable import for_shell
from gitmem.vcs.layout import (
    SETTINGS_FILE,
    Layout,
    find_repository,
    folders_upward,
    names_in,
    own_repository,
    read_small,
)

PROJECT_STORE = ".gitmem"


class Home(NamedTuple):
    layout: Layout
    why: str

    @property
    def exists(self) -> bool:
        """Only the personal store can be opened before it is made."""
        return is_store(self.layout.root)

    @property
    def is_trusted(self) -> bool:
        """Whether agents may be told what the store says."""
        vouched = load_local_settings(self.layout).get("trusted") is True
        return vouched or self.layout.root == personal_folder()


def data_folder() -> str:
    if sys.platform == "linux":
        # What platformdirs would say. Loading it takes a tenth of the hook for each prompt.
        chosen = os.environ.get("XDG_DATA_HOME", "").strip()
        shared = chosen if os.path.isabs(chosen) else os.path.expanduser("~/.local/share")
        return os.path.join(shared, "gitmem")
    from platformdirs import user_data_dir

    return user_data_dir("gitmem", appauthor=False)


def personal_folder() -> str:
    return _resolved(os.path.join(data_folder(), "personal"))


@cache
def _resolved(path: str) -> str:
    return os.path.realpath(path)


def known_stores_folder() -> str:
    """Holds a file for each store that was made or trusted on this machine, with its path."""
    return os.path.join(data_folder(), "stores")


def known_stores() -> list[str]:
    """The personal store, then each other one that was made or trusted here and still exists."""
    folder = known_stores_folder()
    listed = sorted(read_small(os.path.join(folder, name)) for name in names_in(folder))
    return [root for root in dict.fromkeys([personal_folder(), *listed]) if root and is_store(root)]


def is_store(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, SETTINGS_FILE))


def absolute(path: str | os.PathLike[str]) -> str:
    return os.path.realpath(os.path.expanduser(path))


def short_path(path: str) -> str:
    home = os.path.expanduser("~")
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path


def store_in(folder: str) -> str | None:
    """The folder itself, or its `.gitmem`."""
    return next(filter(is_store, (folder, os.path.join(folder, PROJECT_STORE))), None)


def nearest_store(start: str) -> tuple[str, str] | None:
    for folder in folders_upward(start):
        if found := store_in(folder):
            return found, "it is the nearest store upward from here"
    repository = find_repository(start)
    if repository and is_store(main := os.path.join(repository.main_work_tree, PROJECT_STORE)):
        return main, "it belongs to this worktree's main work tree"
    return None


def find_home(path: str | os.PathLike[str] | None, personal: bool) -> Home:
    if personal:
        return _personal("the personal store was asked for")
    if path is not None:
        return _named(absolute(path), "it was given by name")
    if named := os.environ.get("GITMEM_STORE"):
        return _named(absolute(named), "GITMEM_STORE names it")
    if nearest := nearest_store(os.getcwd()):
        return _named(*nearest)
    return _personal("there is no store upward from here, so the personal one is used")


def _named(folder: str, why: str) -> Home:
    found = store_in(folder)
    if found is None:
        cause = f"it has no {SETTINGS_FILE}" if os.path.isdir(folder) else "there is no such folder"
        hint = f"`gitmem init {for_shell(folder)}` makes one, and keeps any notes there."
        raise GitmemError(f"{folder} is not a store: {cause}", hint, code="no-store")
    root = os.path.realpath(found)
    repository = find_repository(root)
    if repository is None:
        hint = f"`gitmem init {for_shell(root)}` makes a repository for it."
        raise GitmemError(f"the store {root} is not in a git repository", hint, code="no-store")
    return Home(Layout(root, repository), why)


def _personal(why: str) -> Home:
    root = personal_folder()
    return _named(root, why) if is_store(root) else Home(Layout(root, own_repository(root)), why)
