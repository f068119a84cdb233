"""Saves a store as one file that plain `git clone` restores."""

import os
import tempfile

from gitmem.errors import Conflict, InvalidInput
from gitmem.index.cache import View
from gitmem.sharing import records
from gitmem.sharing.present import is_bundle, present
from gitmem.sharing.results import Backup
from gitmem.sharing.snapshots import NAMESPACE, namespace_of
from gitmem.vcs.bundles import Bundler
from gitmem.vcs.files import flush_files, sync_folder
from gitmem.vcs.layout import Layout, is_within
from gitmem.vcs.program import PartialClone
from gitmem.vcs.trees import refs_of

_DETACHED = "refs/heads/restored"


def backup(view: View, file: str, allow_secret: bool) -> Backup:
    layout = view.layout
    _require_place(layout, file)
    _refuse_shallow(layout)
    _refuse_missing_texts(view)
    # Beside the file, so that an earlier backup stays until a rename replaces it.
    with tempfile.TemporaryDirectory(prefix=".gitmem-", dir=os.path.dirname(file)) as beside:
        with tempfile.TemporaryDirectory(prefix="gitmem-") as scratch:
            bundler = Bundler(layout, scratch)
            now = present(
                view, bundler.git, "Record what was uncommitted at the backup", allow_secret
            )
            branch = layout.repository.branch_ref or _DETACHED
            refs = {**_refs_to_save(view), branch: now.commit}
            refs = bundler.narrowed(refs) if layout.prefix else refs
            bundle = os.path.join(beside, "bundle")
            commits = bundler.write(bundle, refs, branch)
        flush_files([bundle])
        os.replace(bundle, file)
    sync_folder(os.path.dirname(file))
    if head := view.git.head():
        records.remember(layout, "backup", file, head)
    return Backup(
        store=layout.root,
        file=file,
        bytes=os.path.getsize(file),
        commit=refs[branch],
        commits=commits,
        verified=True,
        uncommitted=now.uncommitted,
        held=tuple(now.held),
        notes=now.notes,
    )


def _refs_to_save(view: View) -> dict[str, str]:
    if not view.layout.prefix:
        return refs_of(view.git, "refs/heads", "refs/tags", "refs/notes", "refs/stash", NAMESPACE)
    own = namespace_of(view.layout)
    refs = refs_of(view.git, "refs/heads", own)
    return {ref.replace(own, NAMESPACE, 1): commit for ref, commit in refs.items()}


def _require_place(layout: Layout, file: str) -> None:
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


def _refuse_shallow(layout: Layout) -> None:
    if os.path.exists(os.path.join(layout.repository.common_dir, "shallow")):
        hint = "`git fetch --unshallow` fetches the rest."
        message = "this is a shallow clone, and a bundle needs all of history"
        raise Conflict(message, hint, code="unsupported-repository")


def _refuse_missing_texts(view: View) -> None:
    walk = ("rev-list", "--objects", "--missing=print", "--branches", "HEAD", "--", ".")
    if view.git.is_partial and b"\n?" in view.git.run(*walk):
        raise PartialClone
