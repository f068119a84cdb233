"""What a store holds, and the faults of its files and its repository."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from gitmem.citations.staleness import stale_numbers
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.model.printable import for_shell
from gitmem.reads.deleted import deleted_histories
from gitmem.reads.hand_edits import HandEdit


@dataclass(frozen=True)
class Counts:
    memories: int
    active: int
    inactive: int
    deleted: int
    open_tasks: int
    to_review: int
    types: dict[str, int]
    stale: int = 0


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
    """Something wrong with a store. `code` is stable; `fix` is a command."""

    code: str
    message: str
    fix: str


def counts_of(view: View) -> Counts:
    catalogue, active, stale = view.catalogue, EVERYTHING.active(), stale_numbers(view)
    return Counts(
        memories=catalogue.count(EVERYTHING),
        active=catalogue.count(active),
        inactive=len(catalogue.inactive_numbers()),
        deleted=len(deleted_histories(view)),
        open_tasks=catalogue.count(active.open_tasks()),
        to_review=catalogue.count(EVERYTHING.to_review(stale)),
        types=catalogue.type_counts(),
        stale=catalogue.count(active.among(stale)),
    )


def index_health(view: View) -> IndexHealth:
    return IndexHealth(view.cache.folder, view.text.size, _bytes_in(view.cache.folder))


def faults_of(view: View, edits: list[HandEdit]) -> Iterator[Fault]:
    repository = view.layout.repository
    if broken := {one.path for one in view.catalogue.problems() if one.severity == "error"}:
        message = f"files that cannot be read in full: {len(broken)}"
        yield Fault("broken-files", message, "gitmem check")
    if obstacle := repository.obstacle():
        message = f"{obstacle}, so nothing is committed until that ends"
        yield Fault("git-state", message, "git status")
    if os.path.exists(lock := os.path.join(repository.git_dir, "index.lock")):
        message = "git's index is locked; if no git command is running, that is stale"
        yield Fault("git-locked", message, f"rm {for_shell(lock)}")
    for edit in edits:
        if reason := edit.why_held():
            fix = f"gitmem edit {for_shell(edit.path)}"
            yield Fault("held", f"{edit.path} stays uncommitted: {reason}", fix)
    if view.history.waiting_count() or any(not edit.why_held() for edit in edits):
        yield Fault("uncommitted", "some changes are not in history yet", "gitmem commit")
    if not (view.git.config.get("user.name") or os.environ.get("GIT_AUTHOR_NAME")):
        message = f"git has no user name, so commits are by '{view.git.author.name}'"
        yield Fault("no-identity", message, 'git config --global user.name "Your Name"')


def _bytes_in(folder: str) -> int:
    paths = (os.path.join(at, name) for at, _, names in os.walk(folder) for name in names)
    return sum(os.path.getsize(path) for path in paths if os.path.exists(path))
