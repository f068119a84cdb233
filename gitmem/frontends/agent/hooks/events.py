"""The hosts' hook protocols: from what one sends to an `Event`, and from text to what it reads."""

import json
from typing import Any, NamedTuple

from gitmem.agent.hosts import (
    CLAUDE_CODE,
    COMPACT,
    CURSOR,
    GEMINI,
    HOSTS,
    PROMPT,
    STOP,
    VSCODE,
    Host,
)

_MOMENTS = {name.lower(): moment for host in HOSTS.values() for moment, name in host.events.items()}
_MOMENTS["postcompact"] = COMPACT
_LONGEST_SESSION = 200


class Event(NamedTuple):
    host: Host
    name: str
    moment: str
    session: str
    payload: dict[str, Any]

    def text(self, *keys: str) -> str:
        return text_in(self.payload, *keys)

    @property
    def prompt(self) -> str:
        """Without the brief, which Gemini CLI puts before a first prompt."""
        text = self.text("prompt")
        return text.partition("</hook_context>")[2] if text.startswith("<hook_context>") else text

    @property
    def folders(self) -> list[object]:
        """Where the agent may be working, the likeliest first."""
        roots = self.payload.get("workspace_roots")
        return [self.payload.get("cwd"), *(roots if isinstance(roots, list) else ())]


def read_event(host: Host, data: bytes) -> Event | None:
    """None for an event that gitmem has no use for. Raises ValueError if it is not JSON."""
    payload = json.loads(data)
    if not isinstance(payload, dict):
        return None
    name = text_in(payload, "hook_event_name", "hookEventName")
    if (moment := _MOMENTS.get(name.lower())) is None:
        return None
    session = session_id(text_in(payload, "conversation_id", "session_id", "sessionId"))
    return Event(_sender(host, payload), name, moment, session, payload)


def text_in(payload: dict[str, Any], *keys: str) -> str:
    """The first of these keys that holds text."""
    return next((text for key in keys if isinstance(text := payload.get(key), str) and text), "")


def session_id(text: str) -> str:
    """As a commit's trailer can hold it."""
    return "".join(filter(str.isprintable, text[:_LONGEST_SESSION])).strip()


def for_agent(event: Event, text: str) -> dict[str, object]:
    """The output that puts a text before the model."""
    if event.moment == STOP:
        return _to_go_on(event, text)
    if event.host is CURSOR:
        return {
            **({"continue": True} if event.moment == PROMPT else {}),
            "additional_context": text,
        }
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}


def for_user(event: Event, text: str) -> dict[str, object] | None:
    return None if event.host is CURSOR else {"systemMessage": text}


def _to_go_on(event: Event, text: str) -> dict[str, object]:
    if event.host is CURSOR:
        return {"followup_message": text}
    decision: dict[str, object] = {
        "decision": "deny" if event.host is GEMINI else "block",
        "reason": text,
    }
    if event.host is VSCODE:
        return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}
    return decision


def _sender(host: Host, payload: dict[str, Any]) -> Host:
    """Cursor and VS Code also run the hooks in Claude Code's settings."""
    if host is CLAUDE_CODE and "cursor_version" in payload:
        return CURSOR
    if host is CLAUDE_CODE and "timestamp" in payload and "permission_mode" not in payload:
        return VSCODE
    return host
