"""Runs the command that the user gave, with no shell, and keeps the end of what it prints."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, Queue
from typing import IO

from gitmem.errors import InvalidInput
from gitmem.vcs.layout import names_in

KEPT_BYTES = 1 << 18
KEPT_OUTPUTS = 200
_CHUNK_BYTES, _QUEUED_CHUNKS = 1 << 16, 8
_QUIET_SECONDS = 0.5
_SIGNALLED = 128


def run(
    command: Sequence[str], folder: str, on_output: Callable[[bytes], object] | None
) -> tuple[int, bytes]:
    """Its exit status as a shell gives it, and its output."""
    try:
        process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0
        )
    except OSError as error:
        hint = "Nothing was recorded. No shell reads it; for a pipe or &&, use: sh -c '...'"
        message = f"'{command[0]}' cannot be run: {error.strerror}"
        raise InvalidInput(message, hint, code="cannot-run") from None
    tail = bytearray()
    try:
        for chunk in _output_of(process):
            tail += chunk
            del tail[:-KEPT_BYTES]
            if on_output:
                with suppress(OSError):  # Whoever was reading has left; the run goes on.
                    on_output(chunk)
        status = process.wait()
    finally:
        process.kill()
        process.wait()
    return (status if status >= 0 else _SIGNALLED - status), bytes(tail)


def _output_of(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Until the pipe closes, or soon after the end: a server left running holds the pipe."""
    chunks: Queue[bytes] = Queue(_QUEUED_CHUNKS)

    def listen(pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                chunks.put(chunk)
        chunks.put(b"")

    threading.Thread(target=listen, args=[process.stdout], daemon=True).start()
    after_the_end = 0
    while after_the_end < 2 * _QUEUED_CHUNKS:
        has_ended = process.poll() is not None
        after_the_end += has_ended
        try:
            if not (chunk := chunks.get(timeout=_QUIET_SECONDS)):
                return
            yield chunk
        except Empty:
            if has_ended:
                return


def keep_output(path: str, output: bytes) -> None:
    """Only the user may read it, as it may hold secrets. A run counts also without it."""
    folder = os.path.dirname(path)
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(path, "wb") as file:
            file.write(output)
        kept = sorted(
            (os.path.join(folder, name) for name in names_in(folder)), key=os.path.getmtime
        )
        for old in kept[:-KEPT_OUTPUTS]:
            os.unlink(old)
