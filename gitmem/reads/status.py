"""The state of a store, and what would mend each fault."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from gitmem.code import stale_numbers
from gitmem.config import load_settings
from gitmem.home import Home
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.model.printable import for_shell
from gitmem.reads.deleted import deleted_lives
from gitmem.reads.hand_edits import HandEdit, hand_edits


@dataclass(frozen=True)
class Counts:
    memories: int
    active: int
    inactive: int
    deleted: int
    open_tasks: int
    to_review: int
    types: dict[str, int]


@dataclass(frozen=True)
class Uncommitted:
    """A hand edit: `added`, `edited` or `deleted`. `held` says why `commit` would leave it."""

    path: str
    state: str
    held: str | None


@dataclass(frozen=True)
class IndexHealth:
    """The cache, which `status` has just brought up to date."""

    folder: str
    indexed: int
    bytes: int


@dataclass(frozen=True)
class Fault:
    """`code` is stable; `fix` is a command."""

    code: str
    message: str
    fix: str


@dataclass(frozen=True)
class Status:
    """`waiting` counts the operations whose commit waits."""

    store: str
    why: str
    exists: bool
    repository: str
    tracked: bool
    branch: str | None
    commit_mode: str
    counts: Counts
    uncommitted: tuple[Uncommitted, ...]
    waiting: int
    index: IndexHealth
    faults: tuple[Fault, ...]


def status(view: View, home: Home) -> Status:
    layout, catalogue = view.layout, view.catalogue
    edits = hand_edits(view)
    active = EVERYTHING.active()
    counts = Counts(
        memories=catalogue.count(EVERYTHING),
        active=catalogue.count(active),
        inactive=len(catalogue.inactive_numbers()),
        deleted=len(deleted_lives(view)),
        open_tasks=catalogue.count(active.open_tasks()),
        to_review=catalogue.count(EVERYTHING.to_review(stale_numbers(view))),
        types=catalogue.type_counts(),
    )
    branch = layout.repository.branch_ref
    return Status(
        store=layout.root,
        why=home.why,
        exists=home.exists,
        repository=layout.repository.work_tree,
        tracked=bool(layout.prefix),
        branch=branch and branch.removeprefix("refs/heads/"),
        commit_mode=load_settings(layout).commit,
        counts=counts,
        uncommitted=tuple(Uncommitted(edit.path, edit.state, edit.held()) for edit in edits),
        waiting=view.history.waiting_count(),
        index=IndexHealth(view.cache.folder, view.text.size, _bytes_in(view.cache.folder)),
        faults=tuple(_faults(view, edits)) if home.exists else (),
    )


def _faults(view: View, edits: list[HandEdit]) -> Iterator[Fault]:
    repository = view.layout.repository
    if broken := {one.path for one in view.catalogue.problems() if one.severity == "error"}:
        yield Fault(
            "broken-files", f"files that cannot be read in full: {len(broken)}", "gitmem check"
        )
    if obstacle := repository.obstacle():
        yield Fault(
            "git-state", f"{obstacle}, so nothing is committed until that ends", "git status"
        )
    if os.path.exists(lock := os.path.join(repository.git_dir, "index.lock")):
        yield Fault(
            "git-locked",
            "git's index is locked; if no git command is running, that is stale",
            f"rm {for_shell(lock)}",
        )
    for edit in edits:
        if reason := edit.held():
            fix = f"gitmem edit {for_shell(edit.path)}"
            yield Fault("held", f"{edit.path} stays uncommitted: {reason}", fix)
    if view.history.waiting_count() or any(not edit.held() for edit in edits):
        yield Fault("uncommitted", "some changes are not in history yet", "gitmem commit")
    if not (view.git.config.get("user.name") or os.environ.get("GIT_AUTHOR_NAME")):
        fix = 'git config --global user.name "Your Name"'
        yield Fault(
            "no-identity", f"git has no user name, so commits are by '{view.git.author.name}'", fix
        )


def _bytes_in(folder: str) -> int:
    paths = (os.path.join(at, name) for at, _, names in os.walk(folder) for name in names)
    return sum(os.path.getsize(path) for path in paths if os.path.exists(path))
