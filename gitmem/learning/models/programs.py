"""Asks the agent that the person already pays for: headless, in an empty folder, with no tools."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from gitmem.errors import GitmemError
from gitmem.learning import OWN_RUN_VARIABLE
from gitmem.learning.models.base import BadAnswer, ModelFailure, Unavailable
from gitmem.learning.prompt import schema

_CANNOT_GO_ON = re.compile(
    r"(?i)\b(?:401|403|429)\b|(?:rate|usage|weekly|your).limit|limit reached|quota|credit balance"
    r"|/login|not logged in|api key|authenticat|unknown (?:option|argument)|unexpected argument"
)
# A host attaches the file that `@path` names, which in a past session may be any file.
_MENTION = re.compile(r"(?<![\w\\])@")
_ROLE = "You draw lasting notes from a record of past work, and answer in JSON."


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
        with tempfile.TemporaryDirectory(
            prefix="gitmem-learn-", ignore_cleanup_errors=True
        ) as name:
            folder = Path(name).resolve()
            try:
                return self.answer_in(self._run(_MENTION.sub(r"\\@", request), folder), folder)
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


class ClaudeCode(Program):
    name, program, title = "claude-code", "claude", "Claude Code"

    def arguments(self, folder: Path) -> list[str]:
        return [
            *(
                "-p",
                "--tools",
                "",
                "--safe-mode",
                "--strict-mcp-config",
                "--no-session-persistence",
            ),
            *("--system-prompt", _ROLE, "--output-format", "json"),
            *("--json-schema", json.dumps(schema(strict=False))),
        ]

    def answer_in(self, output: str, folder: Path) -> str:
        result = _object_in(output)
        if result.get("is_error"):
            raise failure_for(self.cause_in(output, ""))
        structured = result.get("structured_output")
        return json.dumps(structured) if structured else str(result.get("result"))

    def cause_in(self, output: str, errors: str) -> str:
        result = _object_in(output)
        return str(
            result.get("result") or result.get("subtype") or super().cause_in(output, errors)
        )


class Codex(Program):
    """It cannot be run with no tools at all. Those that stay have a read-only sandbox."""

    name, program, title = "codex", "codex", "Codex"
    _OFF = ("hooks", "shell_tool", "unified_exec", "multi_agent", "view_image", "apps", "plugins")

    def arguments(self, folder: Path) -> list[str]:
        (folder / "schema.json").write_text(json.dumps(schema(strict=True)))
        settings = ['web_search="disabled"', 'approval_policy="never"']
        settings += [f"features.{name}=false" for name in self._OFF]
        settings += [f"mcp_servers.{name}.enabled=false" for name in _codex_servers()]
        return [
            *("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"),
            *(word for setting in settings for word in ("-c", setting)),
            *("--output-schema", str(folder / "schema.json"), "-o", str(folder / "answer.json")),
        ]

    def answer_in(self, output: str, folder: Path) -> str:
        try:
            return (folder / "answer.json").read_text("utf-8", errors="replace")
        except FileNotFoundError:
            raise BadAnswer("Codex gave no answer") from None


class Gemini(Program):
    name, program, title = "gemini", "gemini", "Gemini CLI"

    def arguments(self, folder: Path) -> list[str]:
        policy = folder / "deny.toml"
        policy.write_text('[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n')
        return [
            *("-p", _ROLE, "-o", "json", "-e", "none", "--skip-trust", "--policy", str(policy)),
            "--allowed-mcp-server-names=none",
        ]

    def answer_in(self, output: str, folder: Path) -> str:
        return str(_object_in(output).get("response"))

    def cause_in(self, output: str, errors: str) -> str:
        error = _object_in(output or errors[errors.rfind("\n{") + 1 :]).get("error")
        return (
            str(error.get("message"))
            if isinstance(error, dict)
            else super().cause_in(output, errors)
        )

    def clean_up(self, folder: Path) -> None:
        """It always writes a transcript, which would be a second copy of the digest."""
        from gitmem.learning.transcripts.gemini import folders_kept_for

        for kept in folders_kept_for(str(folder)):
            shutil.rmtree(kept, ignore_errors=True)


PROGRAMS = {one.name: one for one in (ClaudeCode, Codex, Gemini)}


def _object_in(output: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError, IndexError):
        value = json.loads(output)
        last = value[-1] if isinstance(value, list) else value  # As with Claude Code's `verbose`.
        return last if isinstance(last, dict) else {}
    return {}


def _codex_servers() -> list[str]:
    from gitmem.learning.transcripts.codex import codex_home
    from gitmem.settings.config import read_toml

    return list(read_toml(os.path.join(codex_home(), "config.toml")).get("mcp_servers", ()))


def _end_with_children(process: subprocess.Popen[str]) -> None:
    """The hosts are launchers, which start the real program."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
