"""Runs a host's program for one request, in an empty folder, and ends it if it hangs."""

import os
import re
import shutil
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from gitmem.errors import GitmemError
from gitmem.learning import OWN_RUN_VARIABLE
from gitmem.learning.models.base import ModelFailure, Unavailable
from gitmem.scratch import scratch_folder

_CANNOT_GO_ON = re.compile(
    r"(?i)\b(?:401|403|429)\b|(?:rate|usage|weekly|your).limit|limit reached|quota|credit balance"
    r"|/login|not logged in|api key|authenticat|unknown (?:option|argument)|unexpected argument"
)
# A host attaches the file that `@path` names, which in a past session may be any file.
_MENTION = re.compile(r"(?<![\w\\])@")


class Program(ABC):
    name: str
    program: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, model: str | None, timeout: float) -> None:
        path = shutil.which(self.program)
        if path is None:
            hint = f"Install {self.title}, or give `--with` another host or a URL."
            raise GitmemError(f"`{self.program}` is not on the PATH", hint, code="no-model")
        self._path, self._timeout = os.path.abspath(path), timeout
        self._model = [f"--model={model}"] if model else []
        self.recipient = (
            f"{self.title}{f' ({model})' if model else ''} and its provider, on your account"
        )

    @abstractmethod
    def arguments(self, folder: Path) -> list[str]:
        """The command line, after writing any file that it names. The request is on its input."""

    @abstractmethod
    def answer_in(self, output: str, folder: Path) -> str: ...

    def answer(self, request: str) -> str:
        with scratch_folder() as name:
            folder = Path(name).resolve()
            try:
                output = self._run(_MENTION.sub(r"\\@", request), folder)
                return re.sub(r"(?<!\\)\\+@", "@", self.answer_in(output, folder))
            finally:
                self.clean_up(folder)

    def clean_up(self, folder: Path) -> None:  # noqa: B027
        """Remove what the host kept of a run in this folder."""

    def _run(self, request: str, folder: Path) -> str:
        # Without these, a host that runs inside a session would take itself for part of it.
        inherited = ("CLAUDECODE", "CLAUDE_PROJECT_DIR", "GITMEM_SESSION", "GITMEM_API_KEY")
        variables = {name: value for name, value in os.environ.items() if name not in inherited}
        with subprocess.Popen(
            [self._path, *self.arguments(folder), *self._model],
            cwd=folder,
            env={**variables, OWN_RUN_VARIABLE: "1", "PWD": str(folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(request, self._timeout)
            except subprocess.TimeoutExpired:
                raise ModelFailure(f"no answer in {self._timeout:g} seconds") from None
            finally:
                if process.returncode is None:
                    _end_with_children(process)
        if process.returncode:
            raise failure_for(self.cause_in(output, errors) or f"exit status {process.returncode}")
        return output

    def cause_in(self, output: str, errors: str) -> str:
        return "".join(errors.strip().splitlines()[-1:])


def failure_for(cause: str) -> ModelFailure:
    return Unavailable(cause) if _CANNOT_GO_ON.search(cause) else ModelFailure(cause)


def _end_with_children(process: subprocess.Popen[str]) -> None:
    """The hosts are launchers, which start the real program."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
