"""What hooks and the server remember of a session: small files in `local/`, kept for a week.

A host tells its hooks the session's id, and may not tell its server. Both are children of the
host's process, so a hook notes the id under that process, and the server looks it up there.
"""

import os
import time
from contextlib import suppress

from gitmem.agent.hosts import Host
from gitmem.vcs.layout import Layout, names_in, read_small

_KEPT_SECONDS = 7 * 86400


def note_current(layout: Layout, host: Host, session: str) -> None:
    with suppress(OSError):
        for process in _parents():
            if read_small(path := _path(layout, f"{host.key}.{process}")) != session:
                with open(_with_folder(path), "wb") as file:
                    file.write(os.fsencode(session))


def current(layout: Layout, host: Host) -> str:
    """The session in which the process that started this one last fired a hook."""
    with suppress(OSError):
        return read_small(_path(layout, f"{host.key}.{os.getppid()}"))
    return ""


def claim(layout: Layout, session: str, what: str) -> bool:
    """True the first time, also among hooks that run at once. Raises OSError if it cannot tell."""
    from gitmem.vcs.files import blob_id

    path = _with_folder(_path(layout, blob_id(f"{what} {session}".encode())))
    try:
        open(path, "xb").close()
    except FileExistsError:
        return False
    return True


def drop_old(layout: Layout) -> None:
    with suppress(OSError):
        for path in (_path(layout, name) for name in names_in(_path(layout, ""))):
            if os.path.getmtime(path) < time.time() - _KEPT_SECONDS:
                os.unlink(path)


def _parents() -> list[int]:
    """The parent, and its parent where Linux shows that: `sh -c` may stand between."""
    parent = os.getppid()
    name, _, rest = read_small(f"/proc/{parent}/stat").rpartition(")")
    return [parent, int(rest.split()[1])] if name.endswith("sh") else [parent]


def _path(layout: Layout, name: str) -> str:
    return os.path.join(layout.local, "host-sessions", name)


def _with_folder(path: str) -> str:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return path
