"""Keeps `learn` going. The work is done in another process, so no host waits for it."""

import os

from gitmem.frontends.agent.hooks.events import HookEvent
from gitmem.frontends.agent.hooks.notices import Notice
from gitmem.frontends.agent.hosts import CHECKING, COMPACT, END, START, STOP
from gitmem.settings.projects import working_folder
from gitmem.store import Store
from gitmem.store.clone import Clone

# What the background process writes is its own, and not the session's.
_VARIABLES = {"GITMEM_ACTOR": "process:learn", "GITMEM_SESSION": ""}


def keep_learning(event: HookEvent, store: Store) -> list[Notice]:
    """Start catching up, if anything is followed. Gives notices for the person."""
    if event.moment not in (START, STOP, COMPACT, END) or CHECKING in os.environ:
        return []
    followed = Clone(store).following
    if followed.since is None and not followed.imports:
        return []
    from gitmem.background import run_detached

    transcript = event.text("transcript_path")
    source = (
        [f"--from={transcript}"] if transcript.isprintable() and os.path.isfile(transcript) else []
    )
    arguments = ["--store", str(store.path), "learn", "--catch-up", *source]
    run_detached(arguments, working_folder(), _VARIABLES)
    if event.moment == START and followed.problem:
        failed = "gitmem: learning in the background failed"
        return [Notice(f"{failed}: {followed.problem}", f"{failed}. Run `gitmem learn`.")]
    return []
