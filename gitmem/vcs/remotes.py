"""Reads and sets a store's remotes and upstream branch in git's config. It needs no network."""

import os
import re
from typing import NamedTuple

from gitmem.vcs.program import Git

CODE_BRANCH = "gitmem"
"""The branch of a project's remote that holds its store."""


class Upstream(NamedTuple):
    remote: str
    url: str
    branch: str

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.branch}"

    @property
    def tracking(self) -> str:
        return f"refs/remotes/{self.remote}/{self.branch}"


def remote_urls(git: Git) -> dict[str, str]:
    found = ((re.fullmatch(r"remote\.(.+)\.url", key), url) for key, url in git.config.items())
    return {name[1]: absolute_url(url, git.folder) for name, url in found if name}


def absolute_url(url: str, folder: str) -> str:
    """A remote's URL as it is or, if it is a path, made absolute from `folder`."""
    is_address = re.match(r"[^/\\]{2,}:", url)
    return url if is_address else os.path.normpath(os.path.join(folder, os.path.expanduser(url)))


def upstream_of(git: Git, branch_ref: str | None) -> Upstream | None:
    section = _section(branch_ref or "")
    remote, ref = (git.config.get(f"{section}.{key}", "") for key in ("remote", "merge"))
    url = remote_urls(git).get(remote)
    return Upstream(remote, url, ref.removeprefix("refs/heads/")) if url and ref else None


def usual_remote(git: Git) -> str | None:
    """The name `origin` if there is such a remote, or else that of the only remote."""
    names = list(remote_urls(git))
    return "origin" if "origin" in names else names[0] if len(names) == 1 else None


def name_for(git: Git, url: str) -> str:
    """The name of the remote that has this URL, or else a name for a new one.

    That is `origin` if it is free, or else `gitmem`, so that the user's own remotes are left alone.
    """
    urls = remote_urls(git)
    named = next((name for name in urls if urls[name] == url), None)
    origin_is_free = "origin" not in urls or os.path.isfile(urls["origin"])  # A restored bundle.
    return named or ("origin" if origin_is_free else "gitmem")


def set_upstream(git: Git, branch_ref: str, upstream: Upstream, tip: str | None) -> None:
    remote, branch = f"remote.{upstream.remote}", _section(branch_ref)
    settings = {}
    if remote_urls(git).get(upstream.remote) != upstream.url:
        heads = CODE_BRANCH if upstream.branch == CODE_BRANCH else "*"
        settings[f"{remote}.fetch"] = f"+refs/heads/{heads}:refs/remotes/{upstream.remote}/{heads}"
        # So that a plain `git push` also goes to the upstream, and never to a branch of the code.
        if upstream.ref != branch_ref:
            settings[f"{remote}.push"] = f"{branch_ref}:{upstream.ref}"
        elif f"{remote}.push" in git.config:
            git.run("config", "--local", "--unset-all", f"{remote}.push")
        settings[f"{remote}.url"] = upstream.url
        git.run("update-ref", "-d", upstream.tracking)  # Its log tells of another remote.
    settings |= {f"{branch}.merge": upstream.ref, f"{branch}.remote": upstream.remote}
    update = (upstream.tracking, tip) if tip else ("-d", upstream.tracking)
    git.run("update-ref", *update)
    for key, value in settings.items():
        git.run("config", "--local", "--replace-all", key, value)


def connection_settings(code: Git, store: Git) -> dict[str, str]:
    """The settings by which a code repository reaches its remote, and that the store lacks."""
    return {
        key: value
        for key, value in code.config.items()
        if re.match(r"(credential|http|url|ssh)\.|core\.(sshcommand|gitproxy|askpass)$", key)
        and store.config.get(key) != value
    }


def _section(branch_ref: str) -> str:
    return f"branch.{branch_ref.removeprefix('refs/heads/')}"
