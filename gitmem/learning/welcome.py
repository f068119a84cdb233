"""What `connect` says that it found, and turns on."""

import os
import time
from collections import Counter
from collections.abc import Sequence

from gitmem.digests import keeping, queries
from gitmem.digests.database import opened
from gitmem.digests.following import Following, change_following
from gitmem.errors import InvalidInput
from gitmem.gateway import Gateway
from gitmem.learning import finding
from gitmem.learning.importable import RULES, RULES_FOLDER, importable, imported_sources
from gitmem.learning.project import Project
from gitmem.learning.results import Importable
from gitmem.model.printable import counted
from gitmem.vcs.layout import Layout

_NAMES = {
    "rules folder": "a rules folder",
    "decisions": "decision records",
    "auto memory": "Claude Code's auto memory",
}


def not_yet_learned(gateway: Gateway) -> tuple[int, tuple[Importable, ...]]:
    """How many past sessions have no digest, and the notes that are not imported."""
    project = Project.of_store(gateway.layout)
    with opened(gateway.layout) as database:
        read = {path for path, one in keeping.bookmarks(database).items() if one.offset is not None}
        unread = (path for path in finding.of_project(project) if path not in read)
        sessions = finding.sessions_in(unread, project) - queries.all_sessions(database).keys()
    return len(sessions), importable(project, gateway.read(imported_sources))


def in_words(sessions: int, found: Sequence[Importable]) -> str:
    """As in "212 past sessions, a CLAUDE.md"."""
    parts = [counted(sessions, "past session")] if sessions else []
    names = Counter(os.path.basename(one.path) for one in found if one.kind == RULES)
    for name, count in names.items():
        article = "an" if name[0].lower() in "aeiou" else "a"
        parts.append(f"{article} {name}" if count == 1 else f"{count} {name} files")
    kinds = Counter(one.kind for one in found if one.kind != RULES)
    if (folders := kinds[RULES_FOLDER]) > 1:
        parts.append(counted(folders, RULES_FOLDER))
        del kinds[RULES_FOLDER]
    return ", ".join([*parts, *map(_NAMES.__getitem__, kinds)])


def require_askable(host: str) -> None:
    from gitmem.learning.models.programs import PROGRAMS

    if host not in PROGRAMS:
        hint = "Nothing was changed. `gitmem learn --with HOST|URL` uses another model, on request."
        raise InvalidInput(f"--learn works with {', '.join(PROGRAMS)}, and not with {host}", hint)


def set_learning_after_sessions(layout: Layout, host: str, is_on: bool) -> bool:
    """Have a host's own model read each of its sessions that ends from now on, or stop that."""
    now = time.time()

    def change(old: Following) -> Following:
        others = {name: since for name, since in old.hosts.items() if name != host}
        if not is_on:
            return old._replace(hosts=others)
        return old._replace(since=old.since or now, hosts={host: now, **old.hosts})

    return change_following(layout, change)
