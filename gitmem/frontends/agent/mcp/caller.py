"""Works out who calls a tool: the actor, and the same session id as the host's hooks report."""

import os
import re
import uuid
from collections.abc import Mapping
from typing import Any, NamedTuple

from gitmem.frontends.agent.hooks.events import session_id, text_in
from gitmem.frontends.agent.hosts import CLAUDE_CODE, Host, host_of_client
from gitmem.store.clone import Clone

_LONGEST_PART = 60


class Client(NamedTuple):
    name: str
    version: str
    meta: Mapping[str, Any]
    """The request's `_meta`."""
    connection: str | None
    """The HTTP transport's session id, which may be empty. None over stdio."""

    @property
    def host(self) -> Host | None:
        return host_of_client(self.name)

    @property
    def actor(self) -> str:
        """The client as TOOL/VERSION. It has no colon, so no name can pass for `human:`."""
        name = self.host.key if self.host else _word(self.name) or "mcp-client"
        return f"{name}/{_word(self.version) or 'unknown'}"


class SessionNames:
    def __init__(self) -> None:
        self._run = uuid.uuid4()
        self.made_up: dict[str, str] = {}
        """The session ids that this server made up, each with its actor."""

    def of(self, client: Client, clone: Clone) -> str:
        if named := session_id(self._named_by_host(client, clone)):
            return named
        session = str(uuid.uuid5(self._run, client.connection or client.actor))
        self.made_up[session] = client.actor
        return session

    def _named_by_host(self, client: Client, clone: Clone) -> str:
        turn = client.meta.get("x-codex-turn-metadata")
        in_request = text_in(turn, "session_id") if isinstance(turn, dict) else ""
        in_request = in_request or text_in(dict(client.meta), "threadId", "vscode.conversationId")
        if in_request or client.connection is not None:
            return in_request
        # Prefer the id that the hooks last saw: after `/clear`, the server's environment is stale.
        return (
            (clone.current_session(client.host.key) if client.host else "")
            or os.environ.get("GITMEM_SESSION", "")
            or (os.environ.get("CLAUDE_CODE_SESSION_ID", "") if client.host is CLAUDE_CODE else "")
        )


def _word(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text[:_LONGEST_PART]).strip("-")
