"""The start of a session: a short brief of open tasks, stale memories and how to save."""

import os
import shlex
from contextlib import suppress

from gitmem.agent import selections, sessions
from gitmem.agent.hooks.events import Event
from gitmem.agent.hosts import CLAUDE_CODE
from gitmem.store import Store
from gitmem.store.audience import Audience

_BUDGET_OF_EACH_PART = 350
_EMPTIED_CONTEXT = ("compact", "clear")

# Worded as facts: a host may show what reads as an order to the user instead of the model.
HOW_TO_SAVE = (
    "This project has gitmem, a memory that lasts between sessions and that the user can read "
    "and correct. Its `recall` tool searches it, and `why` gives the notes on a file. `remember` "
    "saves what a later session could not get from the code: a decision and its reason, the "
    "cause and fix of an error, a correction from the user, each citing the code it is about. "
    "In a shell the same are `gitmem search WORDS` and `gitmem add TEXT --cite FILE`."
)


def begin(event: Event, audience: Audience[Store]) -> str:
    layout, source = audience.stores[0]._home.layout, event.text("source")
    sessions.drop_old(layout)
    _name_session_for_shell(event)
    if source in _EMPTIED_CONTEXT:
        audience.forget()
    elif event.session:
        with suppress(OSError):
            # A host runs this twice if two of the settings files that it reads name it.
            if not sessions.claim(layout, event.session, f"brief {source}"):
                return ""
    offers = {
        "Open tasks.": selections.open_tasks(audience),
        "Stale: the code that they cite has changed.": selections.stale(audience),
    }
    parts = (
        audience.tell("brief", some, _BUDGET_OF_EACH_PART, heading=why)
        for why, some in offers.items()
    )
    return "\n\n".join([HOW_TO_SAVE, *(part.text for part in parts if part.text)])


def _name_session_for_shell(event: Event) -> None:
    """So that the `gitmem` commands which the agent runs belong to its session too."""
    if event.host is CLAUDE_CODE and event.session and (path := os.environ.get("CLAUDE_ENV_FILE")):
        with suppress(OSError), open(path, "a", encoding="utf-8") as file:
            file.write(f"export GITMEM_SESSION={shlex.quote(event.session)}\n")
