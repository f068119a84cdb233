"""Chooses the store that a command means, and the folders that gitmem keeps for the user."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from gitmem.errors import GitmemError, InvalidInput
from gitmem.files import is_within, names_in, read_small
from gitmem.model.printable import for_shell
from gitmem.settings.config import load_local_settings
from gitmem.settings.finding import PROJECT_STORE, is_store, only_one, store_in, stores_for
from gitmem.vcs.layout import SETTINGS_FILE, Layout, find_repository, own_repository
from gitmem.vcs.tracked import stores_left_out
from gitmem.vcs.worktrees import home_of, home_of_bare, nearest_checkout

_resolved: Callable[[str], str] = cache(os.path.realpath)


class StoreLocation(NamedTuple):
    """Where a store is, and in words `why` that store was chosen."""

    layout: Layout
    why: str
    is_fallback: bool = False
    """Whether this is the personal store only because no other was found."""

    @property
    def exists(self) -> bool:
        """Whether the store has been made. Only the personal store can be opened before that."""
        return is_store(self.layout.root)

    def require_present(self) -> None:
        """Refuse a store that has gone since it was opened, which would read as an empty one."""
        if not (self.exists or self.is_personal):
            message = f"{self.layout.root} is no longer a store: it was moved, renamed or deleted"
            hint = "Nothing was read or saved. Put it back, or start gitmem again where it is now."
            raise GitmemError(message, hint, code="no-store")

    @property
    def is_personal(self) -> bool:
        return self.layout.root == personal_folder()

    @property
    def is_trusted(self) -> bool:
        """Whether agents may be told what the store says."""
        vouched = load_local_settings(self.layout).get("trusted") is True
        return vouched or self.is_personal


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


def known_stores_folder() -> str:
    """The folder with a file for each store made or trusted on this machine, holding its path."""
    return os.path.join(data_folder(), "stores")


def known_stores() -> list[str]:
    """The personal store, then each other one that was made or trusted here and still exists."""
    folder = known_stores_folder()
    listed = sorted(read_small(os.path.join(folder, name)) for name in names_in(folder))
    return [root for root in dict.fromkeys([personal_folder(), *listed]) if root and is_store(root)]


def absolute(path: str | os.PathLike[str]) -> str:
    return os.path.realpath(os.path.expanduser(path))


def short_path(path: str) -> str:
    home = os.path.expanduser("~")
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path


def named_store(path: str | os.PathLike[str] | None, personal: bool) -> str | None:
    """The store folder that the arguments or `GITMEM_STORE` name, or None if they name none."""
    if personal:
        return personal_folder()
    if path is not None:
        return absolute(path)
    return absolute(named) if (named := os.environ.get("GITMEM_STORE")) else None


def default_folder(here: str, tracked: bool) -> str:
    """Where `init` puts a store when no folder is named."""
    checkout, found = nearest_checkout(here), stores_for(here)
    tops = (checkout.work_tree, home_of(checkout)) if checkout else ()
    is_inside = any(is_within(root, top) for root in found.roots for top in tops)
    if (is_inside or found.project == checkout) and (root := only_one(found)):
        return root
    if checkout:
        if left_out := stores_left_out(checkout):
            message = f"this project's store, {left_out[0]}, is outside the sparse checkout"
            hint = f"Run `git sparse-checkout add {for_shell(left_out[0])}` at its top first."
            raise InvalidInput(message, hint)
        top = checkout.work_tree if tracked else home_of(checkout)
        if os.path.islink(folder := os.path.join(top, PROJECT_STORE)):
            hint = "Remove it, or name the folder that you mean."
            raise InvalidInput(f"{folder} is a symbolic link", hint)
        return folder
    if home := home_of_bare(here):
        return os.path.join(home, PROJECT_STORE)
    if here in (absolute("~"), os.path.dirname(here)):
        hint = "Name a folder: `gitmem init ~/notes`. The personal store needs no init."
        raise InvalidInput(f"{here} holds too much to become a store unasked", hint)
    return here


def locate_store(path: str | os.PathLike[str] | None, personal: bool, here: str) -> StoreLocation:
    if personal:
        return _personal("the personal store was asked for")
    if named := named_store(path, personal):
        return _named(named, "GITMEM_STORE names it" if path is None else "it was given by name")
    if root := only_one(found := stores_for(here)):
        return _named(root, found.why)
    return fallback_location()


def fallback_location() -> StoreLocation:
    location = _personal("there is no store upward from here, so the personal one is used")
    return location._replace(is_fallback=True)


def _named(folder: str, why: str) -> StoreLocation:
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
    return StoreLocation(Layout(root, repository), why)


def _personal(why: str) -> StoreLocation:
    root = personal_folder()
    return (
        _named(root, why)
        if is_store(root)
        else StoreLocation(Layout(root, own_repository(root)), why)
    )
