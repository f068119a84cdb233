"""The interface to sharing that no one asks for: at a session's start, and in the background."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from gitmem.errors import GitmemError, explained
from gitmem.local_state import auto_sync
from gitmem.store import Store
from gitmem.vcs.locks import exclusive


def catch_up(store: Store) -> int:
    """Merge what came with the code's last fetch, and count its commits. Then start `auto_sync`."""
    from gitmem.sharing.erased import note_remote
    from gitmem.sharing.fetched import newer_branch
    from gitmem.vcs.program import Git

    gateway, merged = store._gateway, 0
    layout, git = gateway.layout, Git(gateway.layout.root)
    try:
        is_open = gateway.location.exists and gateway.location.is_trusted and not layout.prefix
        if is_open:
            note_remote(git, layout)
        if is_open and (branch := newer_branch(layout, git)):
            from gitmem.sharing.routine import merge_from_code

            # The merge is no part of the agent's session, whose `undo` would take it back.
            intent = gateway.intent({"actor": "process:sync"})._replace(session="")
            merged = merge_from_code(gateway.writer("sync", {}), layout, branch, intent)
    except (GitmemError, OSError) as error:
        auto_sync.note_failure(layout, explained(error))
    for one in gateway.with_personal():
        auto_sync.start_if_on(one.location)
    return merged


def untold_failures(store: Store) -> list[auto_sync.Failure]:
    """How automatic syncs of this store and the personal one failed. Each is given only once."""
    layouts = (one.layout for one in store._gateway.with_personal())
    return list(filter(None, map(auto_sync.take_untold_failure, layouts)))


@contextmanager
def unattended(store: Store) -> Iterator[None]:
    """Around a sync that no one watches: wait for the one before it, and keep its failure."""
    layout = store._gateway.layout
    with ExitStack() as held:
        try:
            with exclusive(auto_sync.queue_lock(layout)):
                held.enter_context(exclusive(os.path.join(layout.local, "auto-sync.lock")))
            yield
        except Exception as error:
            auto_sync.note_failure(layout, explained(error))
            raise
