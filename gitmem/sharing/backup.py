"""Saves a store as one file that plain `git clone` restores."""

import filecmp
import os
import shutil

from gitmem.errors import Conflict, GitmemError, InvalidInput
from gitmem.files import flush_path, is_within, mode_of, rename_over
from gitmem.index.cache import View
from gitmem.scratch import scratch_folder
from gitmem.sharing import last_transfer
from gitmem.sharing.results import Backup
from gitmem.sharing.side_commit import is_bundle, side_commit
from gitmem.sharing.snapshots import NAMESPACE, namespace_of
from gitmem.vcs.bundles import Bundler
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import PartialClone
from gitmem.vcs.trees import refs_of

_BRANCH_IF_DETACHED = "refs/heads/restored"


def backup(view: View, file: str, allow_secret: bool) -> Backup:
    layout = view.layout
    _check_target(layout, file)
    _require_whole_history(view)
    with scratch_folder() as scratch:
        bundler = Bundler(layout, scratch)
        subject = "Record what was uncommitted at the backup"
        current = side_commit(view, bundler.git, subject, allow_secret)
        branch = layout.repository.branch_ref or _BRANCH_IF_DETACHED
        refs = {**_refs_to_save(view), branch: current.commit}
        refs = bundler.narrowed(refs) if layout.prefix else refs
        bundle = os.path.join(scratch, "bundle")
        commits = bundler.write(bundle, refs, branch)
        _put_in_place(bundle, file)
    if head := view.git.head():
        last_transfer.remember(layout, "backup", file, head)
    return Backup(
        store=layout.root,
        file=file,
        bytes=os.path.getsize(file),
        commit=refs[branch],
        commits=commits,
        verified=True,
        uncommitted=current.uncommitted,
        held=tuple(current.held),
        notes=current.notes,
    )


def _put_in_place(bundle: str, file: str) -> None:
    """Copy it beside the file first, so that an earlier backup stays until a rename replaces it."""
    with scratch_folder(os.path.dirname(file)) as beside:
        try:
            copy = shutil.copyfile(bundle, os.path.join(beside, "bundle"))
        except OSError as error:
            raise OSError(error.errno, error.strerror, file) from None
        flush_path(copy)
        if not filecmp.cmp(bundle, copy, shallow=False):
            raise GitmemError(f"{file} could not be written whole", "Try another disk.", code="io")
        if (mode := mode_of(file)) is not None:
            os.chmod(copy, mode)
        rename_over(copy, file)
    flush_path(os.path.dirname(file))


def _refs_to_save(view: View) -> dict[str, str]:
    if not view.layout.prefix:
        return refs_of(view.git, "refs/heads", "refs/tags", "refs/notes", "refs/stash", NAMESPACE)
    own = namespace_of(view.layout)
    refs = refs_of(view.git, "refs/heads", own)
    return {ref.replace(own, NAMESPACE, 1): commit for ref, commit in refs.items()}


def _check_target(layout: Layout, file: str) -> None:
    hint = "Name a file outside the store, such as ~/memories.bundle."
    if os.path.isdir(file) or not os.path.isdir(os.path.dirname(file)):
        cause = "is a folder" if os.path.isdir(file) else "is in a folder that does not exist"
        raise InvalidInput(f"{file} {cause}", hint)
    if is_within(file, layout.repository.common_dir):
        raise InvalidInput(f"{file} is inside the repository that it would save", hint)
    is_empty = os.path.isfile(file) and not os.path.getsize(file)  # As `mktemp` leaves one.
    if os.path.exists(file) and not (is_empty or is_bundle(file)):
        hint = "Only an earlier bundle is replaced. Choose another name."
        raise Conflict(f"{file} exists, and is not a git bundle", hint, code="name-taken")


def _require_whole_history(view: View) -> None:
    if view.layout.repository.shallow_ends():
        hint = "`git fetch --unshallow` fetches the rest."
        message = "this is a shallow clone, and a bundle needs all of history"
        raise Conflict(message, hint, code="unsupported-repository")
    walk = ("rev-list", "--objects", "--missing=print", "--branches", "HEAD", "--", ".")
    if view.git.is_partial and b"\n?" in view.git.run(*walk):
        raise PartialClone
