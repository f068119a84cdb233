"""Repacks a store that is its own repository. A code repository is left to its user."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gitmem.errors import GitmemError
from gitmem.files import names_in
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git

# Object ids spread evenly over 256 folders, so this is about 500 loose objects.
_SAMPLE_FOLDERS, _LOOSE_IN_SAMPLE = ("17", "42", "a5", "e9"), 8


def pack_if_due(layout: Layout, git: Git) -> None:
    objects = os.path.join(layout.repository.common_dir, "objects")
    loose = sum(len(names_in(os.path.join(objects, name))) for name in _SAMPLE_FOLDERS)
    if loose >= _LOOSE_IN_SAMPLE and not layout.prefix:
        with suppress(GitmemError), leaving_no_broken_pack(layout):
            git.run("repack", "-d", "-l", "-q", "-n", "--geometric=2")


@contextmanager
def leaving_no_broken_pack(layout: Layout) -> Iterator[None]:
    """If git fails in the block, delete the half-written pack, which may have filled the disk."""
    folder = os.path.join(layout.repository.common_dir, "objects", "pack")
    earlier = set(names_in(folder))
    try:
        yield
    except BaseException:
        for name in set(names_in(folder)) - earlier:
            if name.startswith("tmp_"):
                with suppress(OSError):
                    os.unlink(os.path.join(folder, name))
        raise
