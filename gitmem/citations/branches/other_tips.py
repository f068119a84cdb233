"""Finds the other branches that a memory still fits, as retiring it takes it from them too."""

from collections import defaultdict
from contextlib import suppress

from gitmem.citations.branches.code_history import Sought
from gitmem.citations.branches.descent import SUPERSEDED
from gitmem.citations.branches.versions import versions_of
from gitmem.citations.roots import CodeRoot
from gitmem.citations.verdicts import verdicts_of
from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.vcs.file_versions import blobs_named
from gitmem.vcs.program import Git
from gitmem.vcs.tips import other_tips

_MOST_BRANCHES = 100


def branches_that_fit(view: View, row: Row) -> list[str]:
    """Those whose last commit has all the code that a version of it cites, the default first."""
    if not view.catalogue.citations([row.number]):
        return []
    by_root: dict[CodeRoot, dict[int, list[Sought]]] = defaultdict(lambda: defaultdict(list))
    for position, version in enumerate(versions_of(view, [row])[row.number]):
        cited = version.citations if version.row.inactive in ((), SUPERSEDED) else []
        for citation, verdict in zip(cited, verdicts_of(view, cited), strict=True):
            if verdict.root and verdict.state != "unchecked":
                by_root[verdict.root][position].append(Sought.of(citation, verdict))
    names: list[str] = []
    for root, versions in by_root.items():
        # A tracked store has a copy on each branch, which a write here leaves alone.
        if root.repository.work_tree != view.layout.repository.work_tree:
            with suppress(GitmemError):  # A partial clone lacks a file.
                names += _fitting(root, list(versions.values()))
    only = row.scope.partition(":")[2]
    return [name for name in dict.fromkeys(names) if not only or name == only]


def _fitting(root: CodeRoot, versions: list[list[Sought]]) -> list[str]:
    git = Git(root.folder)
    tips = other_tips(git, root.repository.branch_ref)[:_MOST_BRANCHES]
    wanted = (name for tip in tips for some in versions for one in some for name in one.at(tip.id))
    blobs = blobs_named(git, wanted)

    def has(commit: str, sought: Sought) -> bool:
        return any(sought.is_in(blobs.get(name)) for name in sought.at(commit))

    fits = (tip for tip in tips if any(all(has(tip.id, one) for one in some) for some in versions))
    return [tip.branch for tip in fits]
