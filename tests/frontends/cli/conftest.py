import os
import select
import shlex
import subprocess
import sys

import pytest
from support import PROGRAM

# Makes the terminal the controlling one, as a login does, and then becomes the program.
LOGIN = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


@pytest.fixture
def terminal(store):
    """Runs the program on a real terminal, and gives all that reached it.

    `keys` are pairs of a text to wait for and what to type then; a single key waits until the
    terminal is raw, as switching to that discards earlier input.
    """
    termios = pytest.importorskip("termios")

    def run(*arguments, keys=(), status=0, env=None):
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        process = subprocess.Popen(
            [sys.executable, "-S", "-c", LOGIN, PROGRAM, *arguments],
            stdin=theirs,
            cwd=store.path,
            env={**os.environ, "TERM": "xterm", **(env or {})},
        )
        seen, answered, waiting, idle = b"", 0, list(keys), 0
        try:
            while True:
                finished = process.poll() is not None
                if select.select([ours], [], [], 0.01)[0]:
                    seen += os.read(ours, 65536)
                    continue
                if finished:
                    break
                idle += 1
                assert idle < 6000, seen
                if waiting and waiting[0][0].encode() in seen[answered:]:
                    is_raw = not termios.tcgetattr(theirs)[3] & termios.ICANON
                    if is_raw or len(waiting[0][1]) > 1:
                        answered = len(seen)
                        os.write(ours, waiting.pop(0)[1].encode())
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
        assert (process.wait(), waiting) == (status, []), seen
        return seen.decode().replace("\r\n", "\n")

    return run


@pytest.fixture
def editor(tmp_path):
    """Gives the environment in which a shell script is the editor of the file `$1`."""

    def environment(script):
        (tmp_path / "editor.sh").write_text(script)
        command = shlex.join(["sh", str(tmp_path / "editor.sh")])
        return {"EDITOR": command, "TMPDIR": str(tmp_path)}

    return environment
