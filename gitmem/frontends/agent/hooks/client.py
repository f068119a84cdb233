"""Hands a hook's event to an MCP server that is running, which has all that it needs loaded.

This runs before anything else of gitmem is imported, on every prompt and tool call, so it may use
only `json` and `socket`. The server runs the code that the hook would. With no server, or one that
declines, the hook answers alone.
"""

import io
import json
import os
import select
import socket
import stat
import sys
import time
from binascii import crc32

from gitmem.files import file_stamp, folders_upward

PATIENCE_SECONDS = 6.0
MOST_BYTES = 32 << 20
READY, ANSWERED = b"?", b"!"
# A host that was suspended has a server that accepts a call and does not take it up.
_READY_SECONDS = 0.2
_OUR_VARIABLES = ("GITMEM_", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "XDG_")


def sockets_folder() -> str:
    """A folder that only this user can enter. It is a short path, as that of a socket must be."""
    return os.path.join(os.environ.get("TMPDIR") or "/tmp", f"gitmem-hooks-{os.getuid()}")


def is_private(folder: str) -> bool:
    found = os.lstat(folder)
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid()
    return is_ours and not found.st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def socket_prefix(project: str) -> str:
    """How the sockets of the servers that were started in this folder are named."""
    return f"{crc32(os.fsencode(project)):08x}-"


def installation() -> str:
    """Tells one gitmem from another, and a running server's from the one that replaced it."""
    return f"{__file__} {file_stamp(__file__)}"


def hook_variables() -> dict[str, str]:
    """The variables that bear on a hook. The rest, which may be keys, never reach a server."""
    return {
        name: os.environ[name]
        for name in os.environ
        if name in ("HOME", "TZ", "AI_AGENT")
        or name.startswith(_OUR_VARIABLES)
        or "_PROJECT_DIR" in name
    }


def answered_by_a_server(arguments: list[str]) -> bool:
    """Print a server's answer. If there is none, standard input is left to be read again."""
    names = _socket_names()
    if not names or sys.stdin is None or sys.stdin.isatty():
        return False
    if (data := _input_in_time()) is None:
        return True
    sys.stdin = io.TextIOWrapper(io.BytesIO(data))
    try:
        folder = os.getcwd()
        working = os.path.realpath(json.loads(data).get("cwd") or folder)
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return False
    hook = [installation(), arguments, hook_variables(), folder, os.getppid()]
    request = json.dumps(hook).encode() + b"\n" + data
    prefixes = map(socket_prefix, dict.fromkeys(folders_upward(working) + folders_upward(folder)))
    for name in (name for prefix in prefixes for name in names if name.startswith(prefix)):
        if (answer := _ask(os.path.join(sockets_folder(), name), request)) is not None:
            sys.stdout.buffer.write(answer)
            return True
    return False


def _socket_names() -> list[str]:
    try:
        is_usable = hasattr(socket, "AF_UNIX") and is_private(sockets_folder())
        return os.listdir(sockets_folder()) if is_usable else []
    except OSError:
        return []


def _input_in_time() -> bytes | None:
    """Standard input, cut just past the most that a hook takes, or None if it does not end."""
    data, deadline = bytearray(), time.monotonic() + PATIENCE_SECONDS
    while select.select([sys.stdin], [], [], max(deadline - time.monotonic(), 0))[0]:
        chunk = os.read(sys.stdin.fileno(), 1 << 16)
        data += chunk
        if not chunk or len(data) > MOST_BYTES:
            return bytes(data)
    return None


def _ask(address: str, request: bytes) -> bytes | None:
    """What the server has the hook print, or None if it is absent or declines.

    The event is sent only once the server is ready. One that woke later and answered nobody would
    count its memories as told.
    """
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.settimeout(_READY_SECONDS)
            server.connect(address)
            if server.recv(1) != READY:
                return None
        except OSError:
            return None
        try:
            server.settimeout(PATIENCE_SECONDS + 1)
            server.sendall(request)
            server.shutdown(socket.SHUT_WR)
            reply = b"".join(iter(lambda: server.recv(1 << 16), b""))
        except OSError as error:
            # After so long a wait, the host has no time left for another try.
            return b"" if isinstance(error, TimeoutError) else None
    return reply.removesuffix(ANSWERED) if reply.endswith(ANSWERED) else None
