"""Who makes a tool call: the client as an actor, and the session that its hooks know too."""

import os
import re
import uuid
from collections.abc import Mapping
from typing import Any, NamedTuple

from gitmem.agent import sessions
from gitmem.agent.hooks.events import session_id, text_in
from gitmem.agent.hosts import CLAUDE_CODE, Host, host_of_client
from gitmem.vcs.layout import Layout

_LONGEST_PART = 60


class Client(NamedTuple):
    name: str
    version: str
    meta: Mapping[str, Any]
    """The request's `_meta`."""
    connection: str | None
    """Over HTTP, the transport's session id, if it has one. None over stdio."""

    @property
    def host(self) -> Host | None:
        return host_of_client(self.name)

    @property
    def actor(self) -> str:
        """Always TOOL/VERSION with no colon, so that no name can pass for `human:`."""
        name = self.host.key if self.host else _word(self.name) or "mcp-client"
        return f"{name}/{_word(self.version) or 'unknown'}"


class Sessions:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._run = uuid.uuid4()
        self.own: dict[str, str] = {}
        """The ids that this server made up, each with its actor."""

    def of(self, client: Client) -> str:
        if named := session_id(self._named_by_host(client)):
            return named
        session = str(uuid.uuid5(self._run, client.connection or client.actor))
        self.own[session] = client.actor
        return session

    def _named_by_host(self, client: Client) -> str:
        turn = client.meta.get("x-codex-turn-metadata")
        in_request = text_in(turn, "session_id") if isinstance(turn, dict) else ""
        in_request = in_request or text_in(dict(client.meta), "threadId", "vscode.conversationId")
        if in_request or client.connection is not None:
            return in_request
        # What the hooks noted comes first: a server outlives `/clear`, and so does its environment.
        return (
            (sessions.current(self._layout, client.host) if client.host else "")
            or os.environ.get("GITMEM_SESSION", "")
            or (os.environ.get("CLAUDE_CODE_SESSION_ID", "") if client.host is CLAUDE_CODE else "")
        )


def _word(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text[:_LONGEST_PART]).strip("-")
