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
from gitmem.model.secrets import redact

KEPT_BYTES = 1 << 18
KEPT_OUTPUTS = 200
_CHUNK_BYTES, _QUEUED_CHUNKS = 1 << 16, 8
_LONGEST_SECRET = 1 << 14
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
            del tail[: -KEPT_BYTES - _LONGEST_SECRET]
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
    """Save a run's output if possible. Only the user may read it, as a secret may be missed."""
    # What is held beyond the kept bytes shows the start of a secret that the cut would halve.
    redacted = redact(output.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    is_cut = len(output) >= KEPT_BYTES + _LONGEST_SECRET
    kept = redacted[_LONGEST_SECRET if is_cut else 0 :][-KEPT_BYTES:]
    folder = os.path.dirname(path)
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(path, "wb") as file:
            file.write(kept)
        files = (os.path.join(folder, name) for name in names_in(folder))
        for old in sorted(files, key=os.path.getmtime)[:-KEPT_OUTPUTS]:
            os.unlink(old)
