"""How to ask each host that the person may already pay for, with no tools."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from gitmem.learning.models.base import BadAnswer
from gitmem.learning.models.headless import Program, failure_for
from gitmem.learning.prompt import schema
from gitmem.learning.transcripts.codex import codex_home
from gitmem.learning.transcripts.gemini import folders_kept_for
from gitmem.settings.config import read_toml

_ROLE = "You draw lasting notes from a record of past work, and answer in JSON."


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
    return list(read_toml(os.path.join(codex_home(), "config.toml")).get("mcp_servers", ()))
