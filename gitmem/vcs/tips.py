"""The last commit of each branch."""

from typing import NamedTuple

from gitmem.vcs.program import Git

_USUAL_DEFAULTS = ("main", "master")


class Tip(NamedTuple):
    branch: str
    """Its name without the remote, so a branch and its copy on a remote share one."""
    id: str


def other_tips(git: Git, own_ref: str | None) -> list[Tip]:
    """Local and remote branches but this one: the default branch first, and then the latest."""
    listing = git.ask(
        *("for-each-ref", "--sort=-committerdate", "--format=%(objectname) %(refname) %(symref)"),
        *("refs/heads", "refs/remotes"),
    )
    refs = [line.strip(" ").split(" ") for line in (listing or "").split("\n") if line]
    defaults = [_branch(ref[2]) for ref in refs if ref[2:]] or _USUAL_DEFAULTS
    tips = [Tip(_branch(ref[1]), ref[0]) for ref in refs if not ref[2:]]
    others = [tip for tip in tips if not own_ref or tip.branch != _branch(own_ref)]
    return sorted(others, key=lambda tip: tip.branch not in defaults)


def _branch(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
