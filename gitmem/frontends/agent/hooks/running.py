"""Runs one hook: reads the host's event, and gives its answer in time or not at all."""

import json
import os
import threading
from typing import BinaryIO

from gitmem.errors import InvalidInput
from gitmem.frontends.agent.hooks.answers import answer
from gitmem.frontends.agent.hooks.events import read_event, session_id
from gitmem.frontends.agent.hosts import END, host_named
from gitmem.frontends.agent.opening import open_store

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
    output = answer(event, store, remind)
    return json.dumps(output) if output else ""


def _give_up_after(seconds: float) -> None:
    """Exit after `seconds`, from a thread: a signal handler would wait for a lock or a query."""
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()
