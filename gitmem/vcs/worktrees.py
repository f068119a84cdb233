"""How checkouts belong together: worktrees, bare repositories and submodules."""

import os
import re

from gitmem.files import folders_upward, names_in, read_small, replace_file
from gitmem.vcs.layout import Repository, find_repository, repository_at

_BARE = ".bare"
_NOTE = os.path.join("gitmem", "work-tree")


def home_of(repository: Repository) -> str:
    """The folder that all of a repository's worktrees share, and that outlives each linked one.

    It is the main work tree, or the folder that was made to hold a bare repository. Where there
    is neither, as beside `shop.git`, the parent may hold other projects: it is git's own folder.
    """
    parent, name = os.path.split(repository.common_dir)
    if not repository.is_linked:
        return repository.work_tree
    beside = repository_at(parent)
    if name == _BARE or (beside and beside.git_dir == repository.common_dir):
        return parent
    return _separate_work_tree(repository.common_dir) or repository.common_dir


def note_main_work_tree(repository: Repository) -> None:
    """After `--separate-git-dir`, git keeps no way back from a linked worktree to the main one."""
    if not repository.is_linked and os.path.dirname(repository.git_dir) != repository.work_tree:
        replace_file(os.path.join(repository.git_dir, _NOTE), os.fsencode(repository.work_tree))


def work_trees(repository: Repository) -> list[Repository]:
    """This checkout, then each other one of the same repository that is on the disk."""
    main = repository_at(home_of(repository))
    mains = [main] if main and _has_files(main) and main.git_dir == repository.common_dir else []
    return list(dict.fromkeys([repository, *mains, *_linked(repository.common_dir)]))


def checkout_at(folder: str) -> Repository | None:
    """The checkout whose top is this folder. For a bare repository's home, one of its own."""
    own = repository_at(folder)
    has_linked = own and os.path.isdir(os.path.join(own.git_dir, "worktrees"))
    if own and (not has_linked or _has_files(own)):
        return own
    for git_dir in [own.git_dir] if own else [os.path.join(folder, _BARE), folder]:
        if linked := _linked(git_dir):
            usual = Repository(folder, git_dir, git_dir).branch_ref
            return next((one for one in linked if one.branch_ref == usual), linked[0])
    return own


def nearest_checkout(folder: str) -> Repository | None:
    return next(filter(None, map(checkout_at, folders_upward(folder))), None)


def is_git_folder(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def home_of_bare(start: str) -> str | None:
    """What `home_of` will be for the bare repository here, once it has a worktree."""
    for folder in folders_upward(start):
        if is_git_folder(os.path.join(folder, _BARE)):
            return folder
        if is_git_folder(folder) and os.path.basename(folder) != _BARE:
            return folder
    return None


def as_in_checkout(path: str) -> str:
    """Where a child of a repository's home would lie in a clone that is not bare."""
    parent, name = os.path.split(path)
    checkout = checkout_at(parent)
    return os.path.join(checkout.work_tree, name) if checkout else path


def with_superprojects(repository: Repository) -> list[Repository]:
    """A checkout, then the one that has it as a submodule, and so on outward."""
    outer = find_repository(os.path.dirname(repository.work_tree))
    if outer is None or outer == repository:
        return [repository]
    inside = os.path.relpath(repository.work_tree, outer.work_tree).replace(os.sep, "/")
    is_submodule = inside in _values(os.path.join(outer.work_tree, ".gitmodules"), "path")
    return [repository, *(with_superprojects(outer) if is_submodule else ())]


def _linked(common_dir: str) -> list[Repository]:
    """The linked worktrees that point back here. A folder that only poses as git's has none."""
    folder = os.path.join(common_dir, "worktrees")
    if not (os.path.isdir(folder) and os.path.isfile(os.path.join(common_dir, "HEAD"))):
        return []
    entries = (os.path.join(folder, name) for name in names_in(folder))
    pointers = (os.path.join(one, read_small(os.path.join(one, "gitdir"))) for one in entries)
    found = (repository_at(os.path.dirname(os.path.realpath(one))) for one in pointers)
    return [one for one in found if one and one.is_linked and one.common_dir == common_dir]


def _has_files(repository: Repository) -> bool:
    """False for a bare repository, and for a clone that serves as one as it has no checkout."""
    is_bare = "true" in _values(os.path.join(repository.git_dir, "config"), "bare")
    return not is_bare and os.path.exists(os.path.join(repository.git_dir, "index"))


def _separate_work_tree(git_dir: str) -> str | None:
    """The main work tree of a git folder that lies apart from it, as a submodule's does."""
    noted = read_small(os.path.join(git_dir, _NOTE))
    for named in (*_values(os.path.join(git_dir, "config"), "worktree"), *filter(None, [noted])):
        found = repository_at(os.path.realpath(os.path.join(git_dir, named)))
        if found and found.git_dir == git_dir:
            return found.work_tree
    return None


def _values(config_file: str, key: str) -> list[str]:
    """A key's values in a config file, as git itself writes them."""
    text = read_small(config_file) if os.path.isfile(config_file) else ""
    return re.findall(rf'(?m)^\s*{key}\s*=\s*"?(.+?)/?"?\s*$', text)
