"""Runs one hook: reads the host's event, and gives its answer in time or says that it could not."""

import json
import os
import threading
import time
from queue import Empty, SimpleQueue
from typing import BinaryIO, NamedTuple

from gitmem.errors import InvalidInput
from gitmem.frontends.agent.hooks.answers import answer
from gitmem.frontends.agent.hooks.client import MOST_BYTES, PATIENCE_SECONDS
from gitmem.frontends.agent.hooks.events import HookEvent, HookProcess, read_event
from gitmem.frontends.agent.hooks.notices import Notice, output_of
from gitmem.frontends.agent.hooks.places import project_folder
from gitmem.frontends.agent.hosts import END, PROMPT, START, host_named
from gitmem.frontends.agent.opening import open_store
from gitmem.settings.projects import working_in
from gitmem.store import Store
from gitmem.store.clone import Clone

# Claude Code waits a second and a half at the end of a session. Nor should each tool call wait
# long for a store that is being read for the first time.
_SHORT_PATIENCE_SECONDS = 0.8
_WORKER = "gitmem hook"


class HookOptions(NamedTuple):
    host: str
    store: str | None = None
    personal: bool = False
    remind: bool = False


def run_hook(stream: BinaryIO, options: HookOptions) -> str:
    """The JSON to print, or nothing. This ends the process if its input does not end."""
    host_named(options.host)
    deadline = time.monotonic() + PATIENCE_SECONDS
    # From a thread: a signal handler would wait for the read.
    timer = threading.Timer(PATIENCE_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()
    data = stream.read(MOST_BYTES + 1)
    timer.cancel()
    event = event_in(data, options.host, HookProcess.this())
    return answer_in_time(event, options, deadline - time.monotonic()) if event else ""


def event_in(data: bytes, host: str, process: HookProcess) -> HookEvent | None:
    if len(data) > MOST_BYTES:
        raise InvalidInput(f"the hook's input is over {MOST_BYTES >> 20} MB, so it was not read")
    try:
        return read_event(host_named(host), data.strip(), process) if data.strip() else None
    except ValueError as error:
        raise InvalidInput(f"the hook's input is not JSON: {error}") from None


def answer_in_time(
    event: HookEvent, options: HookOptions, seconds: float = PATIENCE_SECONDS
) -> str:
    """The JSON to print, or nothing. Work that takes too long is left running in a thread."""
    folder = project_folder(event)
    store = open_store(folder, options.store, options.personal, "hook", event.process.folder)
    outcome: SimpleQueue[dict[str, object] | Exception] = SimpleQueue()

    def work() -> None:
        try:
            with working_in(folder):
                outcome.put(answer(event, store, options.remind))
        except Exception as error:  # noqa: BLE001 (the waiting thread raises it)
            outcome.put(error)

    threading.Thread(target=work, name=_WORKER, daemon=True).start()
    output = _wait(outcome, min(seconds, _SHORT_PATIENCE_SECONDS))
    if output is None and event.moment != END:
        if event.moment in (START, PROMPT) or Clone(store).has_been_read:
            output = _wait(outcome, seconds - _SHORT_PATIENCE_SECONDS)
        if output is None:
            output = _too_late(event, store, folder)
    return json.dumps(output) if output else ""


def exit_if_still_working() -> None:
    """End a hook that was too late. Python's own way out can crash a thread in compiled code."""
    if any(thread.name == _WORKER for thread in threading.enumerate()):
        os._exit(0)


def _wait(
    outcome: "SimpleQueue[dict[str, object] | Exception]", seconds: float
) -> dict[str, object] | None:
    try:
        found = outcome.get(timeout=max(seconds, 0))
    except Empty:
        return None
    if isinstance(found, Exception):
        raise found
    return found


def _too_late(event: HookEvent, store: Store, folder: str) -> dict[str, object]:
    """Have the store read to its end, which no hook may have the time for, and say so."""
    from gitmem.background import run_detached

    if event.moment not in (START, PROMPT):
        return {}
    run_detached(["--store", str(store.path), "search", "gitmem"], folder)
    line = (
        f"gitmem is still reading {store.path}, so the agent was told nothing this time. "
        "It goes on in the background."
    )
    return output_of(event, "", [Notice(line)])
