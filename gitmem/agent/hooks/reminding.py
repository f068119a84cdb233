"""The one reminder, for a session that edited code and saved nothing."""

import os
from contextlib import suppress

from gitmem.activity import journal
from gitmem.agent import sessions
from gitmem.agent.hooks.events import Event
from gitmem.model.ids import is_memory_name
from gitmem.projects import code_repository
from gitmem.store import Store
from gitmem.store.audience import Audience
from gitmem.vcs.layout import is_within

REMINDER = (
    "This session edited code and saved nothing in gitmem. If it turned up something that a "
    "later session could not get from the code (a decision and its reason, the cause of an error, "
    "a correction from the user), `remember` saves it. If not, there is nothing to do. "
    "This reminder comes once."
)


def is_code(file: str, audience: Audience[Store]) -> bool:
    """Whether a file is the project's, and not a memory, a plan or a scratch file elsewhere."""
    here, path = os.getcwd(), os.path.realpath(file)
    repository = code_repository(here)
    in_a_store = any(is_within(path, str(store.path)) for store in audience.stores)
    is_memory = in_a_store and is_memory_name(path)
    return is_within(path, repository.work_tree if repository else here) and not is_memory


def reminder(event: Event, audience: Audience[Store]) -> str:
    is_going_on = event.payload.get("stop_hook_active") or event.payload.get("loop_count")
    if not event.session or is_going_on or event.text("status") in ("aborted", "error"):
        return ""
    layouts = [store._home.layout for store in audience.stores]
    steps = [step for layout in layouts for step in journal.entries(layout, event.session)]
    edited = any(step.tool == journal.CODE_EDIT for step in steps)
    with suppress(OSError):
        if edited and not any(step.wrote for step in steps):
            return REMINDER if sessions.claim(layouts[0], event.session, "reminder") else ""
    return ""
