"""Runs one hook: reads the host's event, and gives its answer in time or not at all."""

import _thread
import json
import os
import time
from typing import BinaryIO

from gitmem.agent.hooks.events import read_event, session_id
from gitmem.agent.hosts import COMPACT, END, STOP, host_named
from gitmem.agent.opening import open_store
from gitmem.errors import InvalidInput

PATIENCE_SECONDS = 6.0
# Claude Code waits a second and a half at the end of a session.
_PATIENCE_AT_END_SECONDS = 0.8
_MOST_BYTES = 32 << 20


def run_hook(host: str, stream: BinaryIO, named: str | None, personal: bool, remind: bool) -> str:
    """The JSON to print, or nothing. This ends the process if it takes too long."""
    chosen = host_named(host)
    _give_up_after(PATIENCE_SECONDS)
    data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise InvalidInput(f"the hook's input is over {_MOST_BYTES >> 20} MB, so it was not read")
    if not (data := data.strip()):
        return ""
    try:
        event = read_event(chosen, data)
    except ValueError as error:
        raise InvalidInput(f"the hook's input is not JSON: {error}") from None
    if event is None:
        return ""
    if event.moment == END:
        _give_up_after(_PATIENCE_AT_END_SECONDS)
    if not event.session:
        event = event._replace(session=session_id(os.environ.get("GITMEM_SESSION", "")))
    store = open_store(event.folders, named, personal, "hook")
    if event.moment not in (COMPACT, STOP, END):
        store._cache.send_scout()
    from gitmem.agent.hooks.answers import answer  # While the scout scans.

    output = answer(event, store, remind)
    return json.dumps(output) if output else ""


def _give_up_after(seconds: float) -> None:
    """From a thread, since a signal's handler would wait for a lock or a query to return."""

    def give_up() -> None:
        time.sleep(seconds)
        os._exit(0)

    _thread.start_new_thread(give_up, ())
