"""Converts between blobs and the bytes of working files, through the user's filters."""

import os
from collections.abc import Mapping, Sequence

from gitmem.files import read_bytes
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git, nul_terminated
from gitmem.vcs.trees import PLAIN_INDEX, scratch_index


def checked_out(git: Git, layout: Layout, blobs: Mapping[str, str]) -> dict[str, bytes]:
    """For each path, the bytes that a checkout of its blob would write."""
    if not blobs:
        return {}
    with scratch_index() as env:
        scratch = os.path.dirname(env["GIT_INDEX_FILE"])
        lines = (f"100644 {blob}\t{layout.prefix}{path}" for path, blob in blobs.items())
        entries = nul_terminated(lines)
        git.run(*PLAIN_INDEX, "update-index", "-z", "--index-info", stdin=entries, env=env)
        git.run(*PLAIN_INDEX, "checkout-index", "--all", f"--prefix={scratch}/files/", env=env)
        folder = os.path.join(scratch, "files", layout.prefix)
        return {path: read_bytes(os.path.join(folder, path)) or b"" for path in blobs}


def as_committed(git: Git, layout: Layout, paths: Sequence[str]) -> dict[str, str]:
    """The blob that each working file would be committed as, where git can tell."""
    paths = [path for path in paths if "\n" not in path and os.access(layout.file(path), os.R_OK)]
    names = "".join(f"{layout.file(path)}\n" for path in paths)
    answer = git.ask("hash-object", "--stdin-paths", stdin=os.fsencode(names)) if paths else None
    return dict(zip(paths, answer.split(), strict=True)) if answer else {}
