"""The only calls that reach another machine. They go through the `git` program, so the user's
credentials, SSH settings, proxies and push hooks apply.

With no one at a terminal, nothing can prompt, and a remote that falls silent is given up on.
"""

import os
import re
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.files import read_small
from gitmem.scratch import scratch_folder
from gitmem.vcs.program import NO_HOOKS, Git, decode, environment

SILENCE_SECONDS = 45.0

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
}
_ONLY_THIS_BRANCH = ("--progress", "--no-recurse-submodules")
_NOISE = re.compile(
    r"hint:|To |From |Done$|Total |Delta compression|error: failed to push|(remote: *)?$"
    r"|(remote: )?(Total |\w+ (objects|deltas|connectivity):)"
)
_CREDENTIALS = re.compile(r"(?i)(?<=://)[^/\s:@]*:[^/\s]*@|(?:(?<=http://)|(?<=https://))[^/\s]*@")
_MOST_LINES_QUOTED = 6


class Unreachable(GitmemError):
    code = "unreachable"

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"{without_credentials(url)} cannot be reached: {cause}")
        self.hint = (
            "Your memories are committed here. Check the network, the address and your "
            "credentials (`git ls-remote ADDRESS` tries them), then sync again."
        )


class Branches(NamedTuple):
    names: list[str]
    default: str | None


class Transport:
    """Talks to one remote, given by name or address. `settings` add to git's config."""

    def __init__(
        self, git: Git, remote: str, url: str, interactive: bool, settings: Mapping[str, str] = {}
    ) -> None:
        self._git = git
        self._remote = remote
        self._url = url
        self._interactive = interactive
        # In the environment, as a command line would show a token to other users.
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        self._env = {"LC_ALL": "C", "GIT_CONFIG_COUNT": str(first + len(settings))}
        self._env |= {} if interactive else _NO_PROMPTS
        for number, (key, value) in enumerate(settings.items(), start=first):
            self._env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}

    def branches(self) -> Branches:
        done = self._call("ls-remote", "--symref", "--", self._remote, "HEAD", "refs/heads/*")
        if done.returncode:
            raise Unreachable(self._url, _cause(done))
        default = re.search(r"(?m)^ref: refs/heads/(.+)\tHEAD$", done.stdout)
        names = re.findall(r"(?m)^\w+\trefs/heads/(.+)$", done.stdout)
        return Branches(names, default[1] if default else None)

    def default_branch_when_empty(self, fallback: str) -> str:
        """The branch that a clone of an empty remote checks out. Only cloning it reveals that."""
        with scratch_folder() as folder:
            clone = ("clone", "--bare", "--template=", "--", self._url, folder)
            self._call("-c", f"init.defaultBranch={fallback}", *clone)
            head = read_small(os.path.join(folder, "HEAD"))
        found = re.match(r"ref: refs/heads/(\w\S*)", head)
        return found[1] if found else fallback

    def fetch(self, ref: str, into: str | None = None, *, unshallow: bool = False) -> str | None:
        """Fetch a ref, and give its commit, or None if the remote has no such ref."""
        options: tuple[str, ...] = (*_ONLY_THIS_BRANCH, "--no-tags", "--no-auto-maintenance")
        options += ("--unshallow" if unshallow else "--update-shallow",)
        # A merge needs the blobs, and cannot fetch them itself.
        whole = ["--no-filter"] if self._git.is_partial else []
        done = self._call("fetch", *options, *whole, "--", self._remote, f"+{ref}:{into or ''}")
        if "couldn't find remote ref" in done.stderr:
            return None
        if done.returncode:
            raise Unreachable(self._url, _cause(done))
        return self._git.commit(into or "FETCH_HEAD")

    def push(self, commit: str, ref: str) -> str | None:
        """Push without force. Gives the reason if that failed, or else None."""
        options = (*_ONLY_THIS_BRANCH, "--no-follow-tags")
        done = self._call("push", *options, "--", self._remote, f"{commit}:{ref}")
        return _cause(done) if done.returncode else None

    @cached_property
    def _hook_options(self) -> tuple[str, ...]:
        """Options that turn hooks off if their folder is relative, and so lies in the store."""
        folders = self._git.ask("config", "--type=path", "--get-all", "core.hooksPath") or ""
        chosen = folders.splitlines()[-2:-1]  # The last is our own `NO_HOOKS`.
        return () if all(map(os.path.isabs, chosen)) else NO_HOOKS

    def _call(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        options = ("-c", "core.fsync=objects", *self._hook_options)
        with subprocess.Popen(
            self._git.command(*options, *arguments),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment() | self._env,
            start_new_session=not self._interactive,  # Then ssh has no terminal to ask on.
        ) as process:
            try:
                output = self._output_of(process)
            except BaseException:
                self._end(process)
                raise
        return subprocess.CompletedProcess(arguments, process.returncode, *map(decode, output))

    def _output_of(self, process: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
        bytes_heard = 0
        while True:
            try:
                return process.communicate(timeout=None if self._interactive else SILENCE_SECONDS)
            except subprocess.TimeoutExpired as waited:
                if len(waited.stderr or b"") == bytes_heard:
                    cause = f"it said nothing for {SILENCE_SECONDS:.0f} seconds"
                    raise Unreachable(self._url, cause) from None
                bytes_heard = len(waited.stderr or b"")

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        """Stop git with SIGTERM, on which it removes its locks."""
        with suppress(ProcessLookupError):
            if self._interactive or os.name != "posix":
                process.terminate()
            else:
                os.killpg(process.pid, signal.SIGTERM)


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def _cause(done: subprocess.CompletedProcess[str]) -> str:
    lines = (" ".join(line.split()) for line in done.stderr.splitlines())
    told = [line.removeprefix("fatal: ") for line in lines if not _NOISE.match(line)]
    return without_credentials(" ".join(told[:_MOST_LINES_QUOTED])) or "git gave no reason"
