"""What is wrong with where a store lies, or with its being the one in use."""

import os
from collections.abc import Iterator

from gitmem.errors import GitmemError
from gitmem.model.printable import for_shell
from gitmem.reads.status import Fault
from gitmem.settings.finding import is_store, safer_folder, stores_for
from gitmem.settings.locations import StoreLocation
from gitmem.settings.projects import code_repository, working_folder
from gitmem.vcs.tracked import stores_left_out


def faults_of_place(location: StoreLocation) -> Iterator[Fault]:
    if missed := missed_store(location):
        yield missed
    if not location.is_personal and (safer := safer_folder(location.layout)):
        yield _in_a_worktree(location, safer)


def missed_store(location: StoreLocation) -> Fault | None:
    """Why the project's own store is not in use, if it has one and the personal one stands in."""
    if not location.is_fallback:
        return None
    if len(stores_for(working_folder()).roots) > 1:
        # Without their names, which came with the clone: an agent may be told this.
        message = "this project has several stores, and none is named"
        return Fault("several-stores", message, "gitmem --store DIR connect HOST")
    if (code := code_repository(working_folder())) is None:
        return None
    from gitmem.vcs.code_branch import shared_with, unfetched_branch

    if stores_left_out(code):
        message = "this project tracks a store, but it is outside the sparse checkout"
        return Fault("not-checked-out", message, "git sparse-checkout add DIR")
    if shared_with(code):
        message = "this project shares memories on its branch gitmem, but this clone has no store"
        return Fault("not-joined", message, "gitmem init")
    if branch := unfetched_branch(code):
        message = (
            "this project uses gitmem, but this clone has no store and fetches only one branch"
        )
        fetch = f"git fetch {branch.remote} {branch.branch}:{branch.tracking}"
        return Fault("not-joined", message, f"{fetch}; gitmem init")
    return None


def refuse_stand_in(location: StoreLocation, for_project: bool = False) -> None:
    """Refuse the personal store where the project has its own, or `for_project` is set."""
    if missed := missed_store(location):
        message, fix = missed.message, missed.fix
    elif for_project and location.is_fallback:
        message, fix = "this project has no store", "gitmem init"
    else:
        return
    hint = f"Run `{fix}` first. If you mean the personal store, pass `--personal`."
    raise GitmemError(message, hint, code="no-store")


def _in_a_worktree(location: StoreLocation, safer: str) -> Fault:
    root = location.layout.root
    message = f"{root} lies in a worktree: `git worktree remove` would delete it with its history"
    old, new = for_shell(root), for_shell(safer)
    if is_store(safer):
        message += f". Merge it into {safer}, and then delete it"
        fix = f"git -C {new} pull --no-rebase --no-edit --allow-unrelated-histories {old}"
    elif os.path.lexists(safer):
        message += f". It belongs at {safer}, where something else is in the way"
        fix = f"ls -ld {new}"
    else:
        message += ". Move it to where all worktrees share it"
        # Trust moves with it, and `trust` lists the new place among this machine's stores.
        fix = f"mv {old} {new}" + (f" && gitmem --store {new} trust" if location.is_trusted else "")
    return Fault("store-in-worktree", message, fix)
