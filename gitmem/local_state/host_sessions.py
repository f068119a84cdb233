"""What hooks and the server remember of a session: small files in `local/`, kept for a week.

A host tells its hooks the session's id, and may not tell its server. Both are children of the
host's process, so a hook notes the id under that process, and the server looks it up there.
"""

import os
import time
from contextlib import suppress

from gitmem.files import names_in, read_small
from gitmem.vcs.layout import Layout

_KEPT_SECONDS = 7 * 86400


def note_current(layout: Layout, host: str, session: str, hooks_parent: int) -> None:
    with suppress(OSError):
        for process in _parents(hooks_parent):
            if read_small(path := _path(layout, f"{host}.{process}")) != session:
                with open(_with_folder(path), "wb") as file:
                    file.write(os.fsencode(session))


def current(layout: Layout, host: str) -> str:
    """The session id that a hook last noted for this process's parent, or "" if none."""
    with suppress(OSError):
        return read_small(_path(layout, f"{host}.{os.getppid()}"))
    return ""


def claim(layout: Layout, session: str, what: str) -> bool:
    """True for a session's first claim of `what`, even among racing hooks. May raise OSError."""
    path = _with_folder(file_for(layout, f"{what} {session}"))
    try:
        open(path, "xb").close()
    except FileExistsError:
        return False
    return True


def file_for(layout: Layout, name: str) -> str:
    """The path of a file that `drop_old` will remove, for a name with any characters."""
    from gitmem.vcs.blobs import blob_id

    return _path(layout, blob_id(name.encode(errors="replace")))


def drop_old(layout: Layout) -> None:
    with suppress(OSError):
        for path in (_path(layout, name) for name in names_in(_path(layout, ""))):
            if os.path.getmtime(path) < time.time() - _KEPT_SECONDS:
                os.unlink(path)


def _parents(parent: int) -> list[int]:
    """The parent process, and its parent too if Linux shows that a shell stands between."""
    name, _, rest = read_small(f"/proc/{parent}/stat").rpartition(")")
    return [parent, int(rest.split()[1])] if name.endswith("sh") else [parent]


def _path(layout: Layout, name: str) -> str:
    return os.path.join(layout.local, "host-sessions", name)


def _with_folder(path: str) -> str:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return path
