"""Reads the JSON that a host sends to a hook, and writes the answer as that host expects it."""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from gitmem.delivery.framing import without_angle_brackets
from gitmem.frontends.agent import hosts
from gitmem.frontends.agent.hooks.client import hook_variables
from gitmem.frontends.agent.hosts import Host

_MOMENTS = {
    name.lower(): moment for host in hosts.HOSTS.values() for moment, name in host.events.items()
}
_MOMENTS["postcompact"] = hosts.COMPACT
_LONGEST_SESSION = 200
_PATH_KEYS = (
    *("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path"),
    *("files", "paths", "include", "replacements"),
)


class HookProcess(NamedTuple):
    """The process that the host started, which is not this one if a server answers for it."""

    environment: Mapping[str, str]
    folder: str
    parent: int

    @staticmethod
    def this() -> "HookProcess":
        return HookProcess(hook_variables(), os.getcwd(), os.getppid())


class HookEvent(NamedTuple):
    host: Host
    name: str
    moment: str
    session: str
    payload: dict[str, Any]
    process: HookProcess

    def text(self, *keys: str) -> str:
        return text_in(self.payload, *keys)

    @property
    def version(self) -> str:
        """The host's version, if it gives one. Claude Code sets `claude-code_2-1-358_harness`."""
        name, _, rest = self.process.environment.get("AI_AGENT", "").partition("_")
        return rest.partition("_")[0].replace("-", ".") if name == self.host.key else ""

    @property
    def prompt(self) -> str:
        """The prompt, less the brief that Gemini CLI puts before a first prompt."""
        text = self.text("prompt")
        return text.partition("</hook_context>")[2] if text.startswith("<hook_context>") else text

    @property
    def is_a_notification(self) -> bool:
        """Whether the prompt is the host's own report that a background task has ended."""
        return self.prompt.lstrip().startswith(("<task-notification>", "<subagent_notification>"))

    @property
    def arguments(self) -> dict[str, Any]:
        """What a tool was called with."""
        given = unpacked(self.payload.get("tool_input"))
        return given if isinstance(given, dict) else {"command": given}

    @property
    def paths(self) -> list[str]:
        """The files and folders that a tool's arguments name, as they spell them."""
        return _paths_in(self.arguments)

    @property
    def folders(self) -> list[object]:
        """Where the agent may be working, the likeliest first."""
        roots = self.payload.get("workspace_roots")
        return [self.payload.get("cwd"), *(roots if isinstance(roots, list) else ())]


def read_event(host: Host, data: bytes, process: HookProcess) -> HookEvent | None:
    """Parse an event, or give None if gitmem has no use for it. Bad JSON raises ValueError."""
    # Cursor on Windows may send two byte-order marks, and `json` takes only one.
    payload = json.loads(data.removeprefix(BOM_UTF8))
    if not isinstance(payload, dict):
        return None
    name = text_in(payload, "hook_event_name", "hookEventName")
    if (moment := _MOMENTS.get(name.lower())) is None:
        return None
    session = session_id(text_in(payload, "conversation_id", "session_id", "sessionId"))
    session = session or session_id(process.environment.get("GITMEM_SESSION", ""))
    return HookEvent(_sender(host, payload), name, moment, session, payload, process)


def text_in(payload: dict[str, Any], *keys: str) -> str:
    """The text under the first of these keys that has any."""
    return next((text for key in keys if isinstance(text := payload.get(key), str) and text), "")


def unpacked(value: Any) -> Any:
    """Decode an object that came as JSON text, as some do from Cursor."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _paths_in(value: object) -> list[str]:
    if isinstance(value, dict):
        value = [value[key] for key in _PATH_KEYS if key in value]
    if isinstance(value, list):
        return [path for item in value for path in _paths_in(item)]
    return [value] if isinstance(value, str) and value and "\0" not in value else []


def session_id(text: str) -> str:
    """A host's session id, cut down to what a commit's trailer can hold."""
    return "".join(filter(str.isprintable, text[:_LONGEST_SESSION])).strip()


def for_agent(event: HookEvent, text: str) -> dict[str, object]:
    """The output that puts a text before the model. At a stop, it also makes the agent go on."""
    if event.host is hosts.CURSOR:
        key = "followup_message" if event.moment == hosts.STOP else "additional_context"
        return {"continue": True, key: text} if event.moment == hosts.PROMPT else {key: text}
    if event.host is hosts.GEMINI:
        text = without_angle_brackets(text)
    output: dict[str, object] = {"additionalContext": text}
    if event.moment == hosts.STOP:
        output = {"decision": "deny" if event.host is hosts.GEMINI else "block", "reason": text}
        if event.host is not hosts.VSCODE:
            return output
    return {"hookSpecificOutput": {"hookEventName": event.name, **output}}


def _sender(host: Host, payload: dict[str, Any]) -> Host:
    """The host that really sent an event: Cursor and VS Code also run Claude Code's hooks."""
    if host is hosts.CLAUDE_CODE and "cursor_version" in payload:
        return hosts.CURSOR
    if host is hosts.CLAUDE_CODE and "timestamp" in payload and "permission_mode" not in payload:
        return hosts.VSCODE
    return host
