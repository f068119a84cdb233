"""Runs the `git` program, for all that libgit2 does differently: config, filters, ignore rules.

It never runs a hook and never reaches the network: `transport.py` alone does that.
"""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from gitmem.errors import Conflict, GitmemError
from gitmem.full_disk import noticing_a_full_disk
from gitmem.vcs.layout import find_repository

USE_PLAIN_GIT = 'Put `commit = "manual"` in gitmem.toml, and commit with plain git.'
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
STATUS = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")
_OPTIONS = (
    *NO_HOOKS,
    *("-c", "core.safecrlf=false"),
    *("-c", "core.fsync=objects,index"),
    *("-c", "log.follow=false"),
    "--no-optional-locks",
)
# A partial clone would fetch what it lacks. Unlike `protocol.allow`, this outranks all config.
_NO_NETWORK = {"GIT_ALLOW_PROTOCOL": "none"}
# Git sets these for hooks, and they would point a nested store at the code's repository.
_INHERITED = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)"
)
_FALLBACK_EMAIL = "gitmem@localhost"


class Identity(NamedTuple):
    name: str
    email: str
    time: int
    offset_minutes: int


class PartialClone(Conflict):
    code = "unsupported-repository"

    def __init__(self) -> None:
        super().__init__("this is a partial clone, and it lacks a text that is needed")
        self.hint = "`git fetch --refetch --no-filter` fetches them all."


class Git:
    def __init__(self, folder: str, env: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self._env = env or {}

    def command(self, *arguments: str) -> list[str]:
        return ["git", "-C", self.folder, *self._location, *arguments]

    def run(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        done = self._call(arguments, stdin, env)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip()
            if "promisor" in reason:
                raise PartialClone
            hint = f"`git status` in {self.folder} may say more."
            with noticing_a_full_disk(self.folder):
                raise GitmemError(f"git failed: {reason}", hint, code="git")
        return done.stdout

    def ask(self, *arguments: str, stdin: bytes = b"") -> str | None:
        """Run a command that may fail. Gives its output as text, or None if it failed."""
        done = self._call(arguments, stdin, None)
        return None if done.returncode else decode(done.stdout).strip()

    def head(self) -> str | None:
        """HEAD's commit, or None before the first."""
        found = self.commit("HEAD")
        if found is None:
            self.run("rev-parse", "--git-dir")  # Raises if git will not open the repository.
        return found

    def commit(self, name: str) -> str | None:
        return self.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")

    @cached_property
    def config(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in fields(self.run("config", "-z", "--list")))
        return {key: value if has_value else "true" for key, has_value, value in entries}

    @property
    def is_partial(self) -> bool:
        """Whether this clone may lack blobs."""
        return any(key.endswith((".promisor", ".partialclone")) for key in self.config)

    def refuse_unsupported(self) -> None:
        for key, kind in (("objectformat", "sha256"), ("refstorage", "reftable")):
            if self.config.get(f"extensions.{key}") == kind:
                message = f"gitmem cannot commit in a {kind} repository"
                raise Conflict(message, USE_PLAIN_GIT, code="unsupported-repository")

    def is_on(self, key: str) -> bool:
        return self.config.get(key, "").lower() in ("true", "yes", "on", "1")

    @cached_property
    def identity_options(self) -> list[str]:
        """Options that supply whatever part of the user's identity is not set."""
        fallback = {"user.name": "gitmem", "user.email": os.environ.get("EMAIL") or _FALLBACK_EMAIL}
        missing = [f"{key}={value}" for key, value in fallback.items() if not self.config.get(key)]
        return [word for setting in missing for word in ("-c", setting)]

    @cached_property
    def author(self) -> Identity:
        return self._identity("GIT_AUTHOR_IDENT")

    @cached_property
    def committer(self) -> Identity:
        return self._identity("GIT_COMMITTER_IDENT")

    @cached_property
    def _variables(self) -> str:
        return self.run(*self.identity_options, "var", "-l").decode(errors="replace")

    def _identity(self, variable: str) -> Identity:
        line = self._variables.rpartition(f"{variable}=")[2].partition("\n")[0]
        name, _, rest = line.partition(" <")
        email, _, rest = rest.partition("> ")
        seconds, zone = rest.split()
        minutes = int(zone[1:3]) * 60 + int(zone[3:])
        offset = -minutes if zone.startswith("-") else minutes
        return Identity(name, email or _FALLBACK_EMAIL, int(seconds), offset)

    @cached_property
    def _location(self) -> list[str]:
        """Options that name the repository, so that git does not search for one.

        A folder that came with a clone could pose as a repository, with a config of its own.
        """
        repository = find_repository(self.folder)
        if repository is None:
            raise GitmemError(f"{self.folder} is not in a git repository", code="no-store")
        work_tree, git_dir, _ = repository
        if self.folder == work_tree:
            return []
        if os.name != "posix" or {os.stat(path).st_uid for path in repository} != {os.geteuid()}:
            Git(work_tree).run("rev-parse", "--git-dir")  # `--git-dir` skips git's ownership check.
        return [f"--git-dir={git_dir}", f"--work-tree={work_tree}"]

    def _call(
        self, arguments: Iterable[str], stdin: bytes, env: Mapping[str, str] | None
    ) -> subprocess.CompletedProcess[bytes]:
        command = self.command(*_OPTIONS, *arguments)
        env = {**environment(), **_NO_NETWORK, **self._env, **(env or {})}
        try:
            return subprocess.run(command, input=stdin, capture_output=True, env=env)
        except FileNotFoundError:
            hint = "Install git 2.36 or later, and put it on PATH."
            raise GitmemError("the git program was not found", hint, code="git") from None


def environment() -> dict[str, str]:
    """This process's environment, without the variables that would misdirect git."""
    return {
        key: value
        for key, value in os.environ.items()
        if not key.startswith("GIT_") or (value and not _INHERITED.fullmatch(key))
    }


def decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def fields(output: bytes) -> list[str]:
    """The fields of a command's `-z` output."""
    return decode(output).split("\0")[:-1]


def nul_terminated(lines: Iterable[str]) -> bytes:
    """Input for a command's `-z --stdin`."""
    return "".join(f"{line}\0" for line in lines).encode(errors="surrogateescape")
