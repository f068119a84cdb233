"""Refuses a sync that would bring back what someone erased from the remote, or deleted.

It needs no network. What the remote once had is known from git's own records of each clone, fetch,
pull and push. Those expire, and whoever erases a secret is told to clear them, so we keep a copy.
"""

import re
from collections.abc import Collection

from gitmem.errors import Conflict
from gitmem.sharing import last_transfer
from gitmem.vcs.identity import address_of
from gitmem.vcs.layout import Layout, Repository
from gitmem.vcs.program import Git, decode
from gitmem.vcs.reflogs import moves_of
from gitmem.vcs.remotes import Upstream, absolute_url, remote_urls, upstream_of


class Rewritten(Conflict):
    code = "rewritten"

    def __init__(self) -> None:
        super().__init__("the remote's history was rewritten")
        self.hint = (
            "Nothing was merged or pushed. If a secret was erased there, clone the store "
            "afresh and copy your newest memories over. If not, `gitmem sync --rejoin` "
            "merges, and pushes the dropped commits back."
        )


def note_remote(git: Git, layout: Layout) -> None:
    """Record where the upstream has been, while git still knows."""
    if not layout.prefix and (upstream := upstream_of(git, layout.repository.branch_ref)):
        ever_seen(git, layout, upstream)


def ever_seen(git: Git, layout: Layout, upstream: Upstream) -> set[str]:
    """The commits at which this clone has seen the remote's branch, by any of its URLs."""
    known_to_git = _seen_by_git(git, layout.repository, upstream)
    return last_transfer.add_seen(layout, upstream, known_to_git)


def _seen_by_git(git: Git, repository: Repository, upstream: Upstream) -> set[str]:
    address, seen = address_of(upstream.url), set[str]()
    for name, url in remote_urls(git).items():
        if address_of(url) == address:
            tracking = upstream._replace(remote=name).tracking
            moves = moves_of(repository, tracking)
            seen.update(one for move in moves for one in (move.old, move.new) if one.strip("0"))
            seen.update(filter(None, [git.commit(tracking)]))
    for move in moves_of(repository, repository.branch_ref)[:1]:
        source = absolute_url(move.message.removeprefix("clone: from "), git.folder)
        if address_of(source) == address:
            seen.add(move.new)
    return seen


def _would_push_back(git: Git, seen: Collection[str], tip: str) -> bool:
    """Whether HEAD has a commit that the remote had and has dropped, or a rebased copy of one."""
    if not _reachable(git, [*seen, f"^{tip}"]):
        return False
    # Where a clock was wrong, git's `^` leaves some commits in. Whole histories are exact.
    kept = _reachable(git, [tip])
    dropped, unpushed = (_reachable(git, tips) - kept for tips in (seen, ["HEAD"]))
    return bool(dropped and unpushed and _marks(git, dropped) & _marks(git, unpushed))


def _is_cut_short(git: Git, repository: Repository, tip: str, dots: str = "...") -> bool:
    """Whether history ends before HEAD and `tip` meet: on either side, or with `..` on theirs."""
    ends = repository.shallow_ends()
    if not ends or git.ask("merge-base", "HEAD", tip) in (tip, git.head()):
        return False
    return not ends.isdisjoint(decode(git.run("rev-list", f"HEAD{dots}{tip}", "--")).split())


def needs_deepening(git: Git, repository: Repository, seen: Collection[str], tip: str) -> bool:
    """Whether a shallow clone must fetch the rest of its history before it can be judged."""
    return bool(repository.shallow_ends()) and (
        _is_cut_short(git, repository, tip) or _would_push_back(git, seen, tip)
    )


def require_safe_merge(git: Git, repository: Repository, seen: Collection[str], tip: str) -> None:
    # Where their history is cut short, the commits below the cut only seem to be dropped.
    if not _is_cut_short(git, repository, tip, "..") and _would_push_back(git, seen, tip):
        raise Rewritten
    # Without the commit that both began from, a delete looks like the other side's addition.
    if _is_cut_short(git, repository, tip):
        hint = (
            "Nothing was merged or pushed. Fetch the rest from a remote that has it, "
            "with `git fetch --unshallow` in the store, then sync again."
        )
        raise Conflict("this clone is too shallow to merge", hint, code="shallow")


def _reachable(git: Git, tips: Collection[str]) -> set[str]:
    wanted = "\n".join(tips).encode()
    return set(decode(git.run("rev-list", "--ignore-missing", "--stdin", stdin=wanted)).split())


def _marks(git: Git, commits: Collection[str]) -> set[str]:
    """Each commit's id, and what a rebase keeps of it: its author's time with each text."""
    options = ("--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--no-color")
    wanted = "\n".join(commits).encode()
    listed = git.run("log", "--no-walk", *options, "--format=%H %at", "--stdin", stdin=wanted)
    marks, time = set(), ""
    for line in decode(listed).split("\n"):
        if written := re.match(r":\d+ 100\d+ \w+ (\w+)", line):
            marks.add(f"{time} {written[1]}")
        elif line[:1].isalnum():
            commit, time = line.split()
            marks.add(commit)
    return marks
