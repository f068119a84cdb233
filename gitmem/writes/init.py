"""Makes a store, or adopts a folder of notes without changing a byte of them."""

import os
from dataclasses import replace
from functools import partial

from gitmem.config import FORMAT, READERS, load_settings
from gitmem.errors import Conflict, InvalidInput
from gitmem.home import PROJECT_STORE, absolute, is_store, nearest_store
from gitmem.index.cache import Cache
from gitmem.index.filters import EVERYTHING
from gitmem.model.ids import is_memory_name
from gitmem.model.printable import counted
from gitmem.vcs.files import add_lines, replace_file
from gitmem.vcs.ignores import as_pattern, would_ignore
from gitmem.vcs.layout import (
    SETTINGS_FILE,
    Layout,
    Repository,
    find_repository,
    is_within,
    names_in,
    own_repository,
)
from gitmem.vcs.locks import exclusive
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, upstream_of
from gitmem.writes.commit import commit
from gitmem.writes.draft import Draft
from gitmem.writes.intent import Intent
from gitmem.writes.joining import start_from_code
from gitmem.writes.result import Written
from gitmem.writes.settings import set_shared
from gitmem.writes.trust import set_trusted
from gitmem.writes.writer import Writer


def default_folder(tracked: bool) -> str:
    here = os.getcwd()
    repository = find_repository(here)
    nearest = nearest_store(here)
    if nearest and (not repository or _is_in_project(nearest[0], repository)):
        return nearest[0]
    if repository:
        top = repository.work_tree if tracked else repository.main_work_tree
        if os.path.islink(folder := os.path.join(top, PROJECT_STORE)):
            hint = "Remove it, or name the folder that you mean."
            raise InvalidInput(f"{folder} is a symbolic link", hint)
        return folder
    if here in (absolute("~"), os.path.dirname(here)):
        hint = "Name a folder: `gitmem init ~/notes`. The personal store needs no init."
        raise InvalidInput(f"{here} holds too much to become a store unasked", hint)
    return here


def prepare(root: str, tracked: bool, commit_mode: str | None, joins: bool = False) -> Layout:
    """Give the folder a repository and a `gitmem.toml`, if it lacks them.

    With `joins`, a project's new store starts from the one that is shared with its code.
    """
    if os.path.exists(root) and not os.path.isdir(root):
        raise InvalidInput(f"{root} is a file", "Name a folder.")
    try:
        mode = READERS["commit"](commit_mode) if commit_mode else None
    except ValueError as error:
        raise InvalidInput(f"commit: {error}", "Nothing was made.") from None
    if not is_store(root) and is_store(inner := os.path.join(root, PROJECT_STORE)):
        hint = "Use that one, or name another folder."
        raise Conflict(f"a store in {root} would hide the one in {inner}", hint, code="name-taken")
    around = find_repository(root)
    if tracked and around is None:
        hint = "Run it inside the repository, or leave out --tracked."
        raise InvalidInput(f"a tracked store needs a repository, and {root} is in none", hint)
    os.makedirs(root, exist_ok=True)
    if around and (tracked or around.work_tree == root or _is_tracked(Layout(root, around))):
        layout = Layout(root, around)
        _refuse_ignored(layout)
    else:
        layout = _with_own_repository(root, around)
    with exclusive(layout.write_lock):
        if joins and around and root == os.path.join(around.work_tree, PROJECT_STORE):
            start_from_code(layout, around)
        if not is_store(root):
            mode = mode or ("manual" if tracked or layout.prefix else None)
            text = f"format = {FORMAT}\n" + (f'commit = "{mode}"\n' if mode else "")
            replace_file(layout.file(SETTINGS_FILE), text.encode())
        load_settings(layout)
    return layout


def start(cache: Cache, commit_mode: str | None, intent: Intent) -> Written:
    layout, writer = cache.layout, Writer(cache)
    is_new_here = set_trusted(layout, True)
    again = Written(None, None, None, False, layout.root, "")
    if commit_mode and commit_mode.lower() != load_settings(layout).commit:
        change = partial(set_shared, key="commit", value=commit_mode)
        again = writer.write("config", change, intent._replace(op_id=""), None)
    if cache.read(lambda view: view.history.recorded(SETTINGS_FILE), words=True):
        git = Git(layout.root)
        upstream = upstream_of(git, layout.repository.branch_ref)
        if is_new_here and not layout.prefix and upstream and upstream.branch == CODE_BRANCH:
            summary = f"Start from the branch {CODE_BRANCH} of the code's remote"
            notes = ("`gitmem sync` keeps it up to date.",)
            return replace(again, commit=git.head(), changed=True, summary=summary, notes=notes)
        return replace(again, notes=("It was a store already.",))
    return writer.write("init", _baseline, intent, None)


def _baseline(draft: Draft) -> None:
    layout = draft.view.layout
    on_code_branch = layout.prefix and draft.settings.commit == "manual"
    commit(draft, only=[SETTINGS_FILE] if on_code_branch else None)
    draft.must_commit = not (on_code_branch or layout.repository.obstacle())
    notes = draft.view.catalogue.count(EVERYTHING)
    draft.subject = "Start a gitmem store" + (f" with {counted(notes, 'memory')}" if notes else "")
    draft.path = None
    if on_code_branch:
        draft.notes.append("Commit its changes with git, or with `gitmem commit`.")
    elif draft.view.git.head():
        draft.notes.append(
            "The repository was there already; gitmem commits to its current branch."
        )
    elif os.path.basename(layout.root) == PROJECT_STORE and not notes and _holds_only_notes(layout):
        draft.notes.append(
            "To adopt the notes around it, delete it and run `gitmem init .` instead."
        )


def _holds_only_notes(layout: Layout) -> bool:
    """Whether the folder around a new `.gitmem` looks like a vault and not like code."""
    names = [name for name in names_in(os.path.dirname(layout.root)) if "." in name[1:]]
    return sum(map(is_memory_name, names)) > max(len(names) * 0.8, 2)


def _is_in_project(folder: str, repository: Repository) -> bool:
    tops = (repository.work_tree, repository.main_work_tree)
    return any(is_within(folder, top) for top in tops)


def _is_tracked(layout: Layout) -> bool:
    made_so = is_store(layout.root) and os.path.isdir(layout.local)
    return made_so or bool(Git(layout.root).run("ls-files", "--", "."))


def _refuse_ignored(layout: Layout) -> None:
    if (
        layout.prefix
        and not is_store(layout.root)
        and would_ignore(Git(layout.root), [SETTINGS_FILE])
    ):
        hint = "Take it out of .gitignore or .git/info/exclude, or leave out --tracked."
        raise InvalidInput(f"git ignores {layout.root}, so it cannot be a tracked store", hint)


def _with_own_repository(root: str, around: Repository | None) -> Layout:
    from gitmem.vcs.commits import create_repository

    layout = Layout(root, own_repository(root))
    if around:
        _exclude(around, Layout(root, around).prefix)
    with exclusive(layout.write_lock):
        if find_repository(root) != layout.repository:
            create_repository(root)
    return layout


def _exclude(repository: Repository, prefix: str) -> None:
    """Hide the store from the code repository, without touching a tracked file."""
    add_lines(os.path.join(repository.common_dir, "info", "exclude"), [as_pattern(prefix)])
