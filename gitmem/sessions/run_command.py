"""Runs the command that the user gave, with no shell, and keeps the end of what it prints."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, Queue
from typing import IO

from gitmem.errors import InvalidInput
from gitmem.files import names_in

KEPT_BYTES = 1 << 18
KEPT_OUTPUTS = 200
_CHUNK_BYTES, _QUEUED_CHUNKS = 1 << 16, 8
_QUIET_SECONDS = 0.5
_SIGNALLED = 128


def run(
    command: Sequence[str], folder: str, on_output: Callable[[bytes], object] | None
) -> tuple[int, bytes]:
    """Run a command, and return its exit status as a shell gives it and the end of its output."""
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
                with suppress(OSError):  # The reader closed its pipe; the run goes on.
                    on_output(chunk)
        status = process.wait()
    finally:
        process.kill()
        process.wait()
    return (status if status >= 0 else _SIGNALLED - status), bytes(tail)


def _output_of(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Yield output until the pipe closes or soon after exit, as a child may keep it open."""
    chunks: Queue[bytes] = Queue(_QUEUED_CHUNKS)

    def listen(pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                chunks.put(chunk)
        chunks.put(b"")

    threading.Thread(target=listen, args=[process.stdout], daemon=True).start()
    reads_after_exit = 0
    while reads_after_exit < 2 * _QUEUED_CHUNKS:
        if process.poll() is not None:
            reads_after_exit += 1
        try:
            if not (chunk := chunks.get(timeout=_QUIET_SECONDS)):
                return
            yield chunk
        except Empty:
            if reads_after_exit:
                return


def keep_output(path: str, output: bytes) -> None:
    """Save a run's output if possible, for the user's eyes only, as it may hold secrets."""
    folder = os.path.dirname(path)
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(path, "wb") as file:
            file.write(output)
        files = (os.path.join(folder, name) for name in names_in(folder))
        for old in sorted(files, key=os.path.getmtime)[:-KEPT_OUTPUTS]:
            os.unlink(old)
