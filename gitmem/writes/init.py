"""Makes a store, or adopts a folder of notes without changing a byte of them."""

import os
from dataclasses import replace
from functools import partial

from gitmem.errors import Conflict, InvalidInput
from gitmem.files import add_lines, names_in, replace_file
from gitmem.index.cache import Cache
from gitmem.index.filters import EVERYTHING
from gitmem.model.ids import is_memory_name
from gitmem.model.printable import counted
from gitmem.model.written import Written
from gitmem.settings.config import FORMAT, READERS, load_settings
from gitmem.settings.finding import PROJECT_STORE, is_store
from gitmem.vcs.code_branch import unfetched_branch
from gitmem.vcs.commits import create_repository
from gitmem.vcs.ignores import as_pattern, would_ignore
from gitmem.vcs.layout import SETTINGS_FILE, Layout, Repository, find_repository, own_repository
from gitmem.vcs.locks import exclusive
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, upstream_of
from gitmem.vcs.worktrees import checkout_at, is_git_folder, note_main_work_tree
from gitmem.writes.commit import commit
from gitmem.writes.draft import Draft
from gitmem.writes.intent import Intent
from gitmem.writes.joining import start_from_code
from gitmem.writes.settings import set_shared
from gitmem.writes.trust import set_trusted
from gitmem.writes.writer import Writer


def prepare(root: str, tracked: bool, commit_mode: str | None, joins: bool = False) -> Layout:
    """Give the folder a repository and a `gitmem.toml`, if it lacks them.

    With `joins`, a project's new store is filled from the `gitmem` branch of the code's remote.
    """
    if os.path.exists(root) and not os.path.isdir(root):
        raise InvalidInput(f"{root} is a file", "Name a folder.")
    if is_git_folder(root):  # Git would take the store's repository for it from then on.
        hint = "Nothing was made. Clone it, or run `gitmem init` in it to make its project's store."
        raise InvalidInput(f"{root} is a bare repository, and cannot become a store", hint)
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
        if joins and (code := _code_beside(layout)):
            start_from_code(layout, code)
        if not is_store(root):
            mode = mode or ("manual" if tracked or layout.prefix else None)
            text = f"format = {FORMAT}\n" + (f'commit = "{mode}"\n' if mode else "")
            replace_file(layout.file(SETTINGS_FILE), text.encode())
        load_settings(layout)
    return layout


def start(cache: Cache, commit_mode: str | None, intent: Intent) -> Written:
    """Trust a prepared store and, if it is new, record its first operation."""
    layout, writer = cache.layout, Writer(cache)
    is_new_here = set_trusted(layout, True)
    result = Written(None, None, None, False, layout.root, "")
    if commit_mode and commit_mode.lower() != load_settings(layout).commit:
        change = partial(set_shared, key="commit", value=commit_mode)
        result = writer.write("config", change, intent._replace(op_id=""), None)
    if cache.read(lambda view: view.history.recorded(SETTINGS_FILE), words=True):
        git = Git(layout.root)
        upstream = upstream_of(git, layout.repository.branch_ref)
        if is_new_here and not layout.prefix and upstream and upstream.branch == CODE_BRANCH:
            summary = f"Start from the branch {CODE_BRANCH} of the code's remote"
            notes = ("`gitmem sync` keeps it up to date.",)
            return replace(result, commit=git.head(), changed=True, summary=summary, notes=notes)
        return replace(result, notes=("It was a store already.",))
    return writer.write("init", _first_operation, intent, None)


def _first_operation(draft: Draft) -> None:
    layout = draft.view.layout
    on_code_branch = layout.prefix and draft.settings.commit == "manual"
    commit(draft, only=[SETTINGS_FILE] if on_code_branch else None)
    draft.must_commit = not (on_code_branch or layout.repository.obstacle())
    count = draft.view.catalogue.count(EVERYTHING)
    draft.subject = "Start a gitmem store" + (f" with {counted(count, 'memory')}" if count else "")
    draft.path = None
    if on_code_branch:
        draft.notes.append("Commit its changes with git, or with `gitmem commit`.")
    elif draft.view.git.head():
        draft.notes.append(
            "The repository was there already; gitmem commits to its current branch."
        )
    elif os.path.basename(layout.root) == PROJECT_STORE and not count and _holds_only_notes(layout):
        draft.notes.append(
            "To adopt the notes around it, delete it and run `gitmem init .` instead."
        )
    if (code := _code_beside(layout)) and unfetched_branch(code):
        draft.notes.append(
            "This project uses gitmem, but this clone fetches only one branch. "
            "If its team shares memories, `gitmem sync --with-code` joins them."
        )


def _code_beside(layout: Layout) -> Repository | None:
    """The checkout whose `.gitmem` this store is."""
    parent, name = os.path.split(layout.root)
    return checkout_at(parent) if name == PROJECT_STORE and not layout.prefix else None


def _holds_only_notes(layout: Layout) -> bool:
    """Whether the folder around a new `.gitmem` looks like a vault and not like code."""
    names = [name for name in names_in(os.path.dirname(layout.root)) if "." in name[1:]]
    return sum(map(is_memory_name, names)) > max(len(names) * 0.8, 2)


def _is_tracked(layout: Layout) -> bool:
    was_set_up = is_store(layout.root) and os.path.isdir(layout.local)
    return was_set_up or bool(Git(layout.root).run("ls-files", "--", "."))


def _refuse_ignored(layout: Layout) -> None:
    is_new_subfolder = layout.prefix and not is_store(layout.root)
    if is_new_subfolder and would_ignore(Git(layout.root), [SETTINGS_FILE]):
        hint = "Take it out of .gitignore or .git/info/exclude, or leave out --tracked."
        raise InvalidInput(f"git ignores {layout.root}, so it cannot be a tracked store", hint)


def _with_own_repository(root: str, around: Repository | None) -> Layout:
    layout = Layout(root, own_repository(root))
    if around:  # Hide the store from the code repository, without touching a tracked file.
        exclude = os.path.join(around.common_dir, "info", "exclude")
        add_lines(exclude, [as_pattern(Layout(root, around).prefix)])
        note_main_work_tree(around)
    with exclusive(layout.write_lock):
        if find_repository(root) != layout.repository:
            create_repository(root)
    return layout
