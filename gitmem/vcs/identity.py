"""Identifies a code repository on any machine, by its remotes and its first commits."""

import os
import re

from gitmem.vcs.layout import Repository
from gitmem.vcs.program import Git


def remotes_of(repository: Repository) -> tuple[str, ...]:
    config = Git(repository.work_tree).config
    urls = (url for key, url in config.items() if re.fullmatch(r"remote\..+\.url", key))
    return tuple(sorted(set(filter(None, map(normalised_remote, urls)))))


def roots_of(repository: Repository) -> tuple[str, ...]:
    """The commits that have no parent. A shallow clone gives none, as it lacks the true ones."""
    if repository.shallow_ends():
        return ()
    roots = Git(repository.work_tree).ask("rev-list", "--max-parents=0", "HEAD", "--")
    return tuple(sorted((roots or "").split()))


def address_of(url: str) -> str:
    """What all the ways to spell one remote have in common."""
    return normalised_remote(url) or os.path.realpath(url.removeprefix("file://"))


def normalised_remote(url: str) -> str | None:
    """A URL as `host/path`, alike for SSH and HTTPS. None for a local folder."""
    found = re.fullmatch(
        r"(?:[\w+]+://(?:[^/]*@)?(?P<host>[^/:@]+)(?::\d*)?/|(?:[^/]*@)?(?P<scp>[^/:@]{2,}):(?!//))"
        r"(?P<path>[^?#]+).*",
        url.strip(),
    )
    if found is None:
        return None
    path = found["path"].strip("/").removesuffix(".git")
    return f"{found['host'] or found['scp']}/{path}".lower()
