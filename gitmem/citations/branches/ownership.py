"""Whether code that is missing from a checkout belongs to another branch, or was changed here.

Git is asked once, and its answer kept. That a branch has had some code stays true as the branch
moves on; any other answer holds only until a commit, a change of branches or an edit of the code.
"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gitmem.citations.cache_file import keep_findings, kept_findings
from gitmem.citations.digests import digest
from gitmem.citations.roots import CodeRoot
from gitmem.citations.verdicts import CitationVerdict, cited_path
from gitmem.files import file_stamp
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.settings.config import load_settings
from gitmem.vcs.worktrees import work_trees

if TYPE_CHECKING:
    from gitmem.citations.branches.code_history import Owner

_FOR_GOOD = ""


def owners_of(view: View, stale: Sequence[tuple[Citation, CitationVerdict]]) -> list["Owner"]:
    """For each stale citation, which branch has had its code."""
    answers: list[Owner] = [None] * len(stale)
    for root in dict.fromkeys(verdict.root for _, verdict in stale):
        positions = [at for at, (_, verdict) in enumerate(stale) if verdict.root == root]
        found = _in_root(view, root, [stale[at] for at in positions]) if root else []
        for position, answer in zip(positions, found, strict=False):
            answers[position] = answer
    return answers


def _in_root(
    view: View, root: CodeRoot, stale: list[tuple[Citation, CitationVerdict]]
) -> list["Owner"]:
    repository, stamp = root.repository, _stamp_of_refs(root)
    branch = repository.branch_ref or repository.head_stamp()
    keys = [
        f"owner {root.folder} {branch} {one.resource} {one.entry['pin']} {one.entry.get('commit')}"
        for one, _ in stale
    ]
    stamps = {
        key: f"{stamp} {os.path.lexists(root.file(cited_path(one)))} {verdict.path} {verdict.code}"
        for key, (one, verdict) in zip(keys, stale, strict=True)
    }
    kept = kept_findings(view, keys).items()
    owners = {key: owner for key, (owner, until) in kept if until in (_FOR_GOOD, stamps[key])}
    if unknown := {key: one for key, one in zip(keys, stale, strict=True) if key not in owners}:
        from gitmem.citations.branches.code_history import CodeHistory

        is_tracked = view.layout.repository.common_dir == repository.common_dir
        projects = load_settings(view.layout).projects.values()
        # With a tracked store, a memory came with the commits that it was written on.
        first_commits = [] if is_tracked else [one for known in projects for one in known.roots]
        rows = view.catalogue.numbered({citation.number for citation, _ in unknown.values()})
        made = {number: row.created for number, row in rows.items()}
        found = CodeHistory(root, first_commits).owners(list(unknown.values()), made)
        owners |= zip(unknown, found, strict=True)
        lasting = {key: _FOR_GOOD if owners[key] == "this" else stamps[key] for key in unknown}
        keep_findings(view, {key: (owners[key], lasting[key]) for key in unknown})
    others = _other_checkouts(root) if None in owners.values() else []
    return [
        owners[key] or ("other" if _is_in_any(others, citation) else None)
        for key, (citation, _) in zip(keys, stale, strict=True)
    ]


def _stamp_of_refs(root: CodeRoot) -> str:
    _, git_dir, common_dir = root.repository
    names = ("logs/HEAD", "FETCH_HEAD", "worktrees")
    paths = (os.path.join(folder, name) for folder in (git_dir, common_dir) for name in names)
    heads = (one.head_stamp() for one in work_trees(root.repository))
    # A branch that is deleted changes only its folder.
    refs = (folder for folder, _, _ in os.walk(os.path.join(common_dir, "refs")))
    return digest([*heads, *map(file_stamp, (*paths, *refs))])


def _other_checkouts(root: CodeRoot) -> list[CodeRoot]:
    return [
        CodeRoot(os.path.realpath(os.path.join(one.work_tree, root.prefix)), one)
        for one in work_trees(root.repository)[1:]
    ]


def _is_in_any(roots: list[CodeRoot], citation: Citation) -> bool:
    """Whether one of these worktrees has the code, which no commit does yet."""
    if not roots:
        return False
    from gitmem.citations.branches.code_history import Sought

    sought = Sought.of(citation)
    return any(sought.is_in(root.read_if_text(sought.paths[0])) for root in roots)
