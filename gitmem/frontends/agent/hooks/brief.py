"""The brief at the start of a session: how to save, and the memories that it starts with."""

import os
import shlex
from contextlib import suppress

from gitmem.frontends.agent.hooks.events import HookEvent
from gitmem.frontends.agent.hosts import CLAUDE_CODE
from gitmem.store.agents import Agent

_EMPTIED_CONTEXT = ("compact", "clear")

# Worded as facts: if it read as an order, a host might show it to the user instead of the model.
HOW_TO_SAVE = (
    "This project has gitmem, a memory that lasts between sessions and that the user can read "
    "and correct. Its `recall` tool searches it, and `why` gives the notes on a file. `remember` "
    "saves what a later session could not get from the code: a decision and its reason, the "
    "cause and fix of an error, a correction from the user, each citing the code it is about. "
    "In a shell the same are `gitmem search WORDS` and `gitmem add TEXT --cite FILE`."
)


def opening_brief(event: HookEvent, agent: Agent) -> str:
    source = event.text("source")
    _name_session_for_shell(event)
    if source in _EMPTIED_CONTEXT:
        agent.forget()
    elif event.session and not agent.is_first(f"brief {source}", if_unsure=True):
        return ""  # Sent already: a host runs the hook twice if two settings files name it.
    return _brief(agent)


def owed_brief(agent: Agent) -> str:
    """The brief again, once after each compaction by a host that then starts no session."""
    return _brief(agent) if agent.take_owed_opening() else ""


def _brief(agent: Agent) -> str:
    return f"{HOW_TO_SAVE}\n\n{agent.opening().text}".rstrip()


def _name_session_for_shell(event: HookEvent) -> None:
    """Export GITMEM_SESSION, so that the agent's `gitmem` commands join its session."""
    if event.host is CLAUDE_CODE and event.session and (path := os.environ.get("CLAUDE_ENV_FILE")):
        with suppress(OSError), open(path, "a", encoding="utf-8") as file:
            file.write(f"export GITMEM_SESSION={shlex.quote(event.session)}\n")
