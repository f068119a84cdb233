"""Times `browse` in a pseudo-terminal: its first paint beside an empty app's, and the filter."""

import os
import pty
import select
import statistics
import subprocess
import sys
import termios
import time
from contextlib import contextmanager

from harness import GITMEM, arguments, compare, make_store, measure, scratch_home, verdict

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("▼")

Empty().run()
"""
OPEN_GROUP = "▼".encode()
KEYSTROKE_BOUND_MS = 100


@contextmanager
def terminal(*command):
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (40, 140))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
    with subprocess.Popen(command, env={**os.environ, "TERM": "xterm-256color"}, **streams) as app:
        try:
            yield screen
        finally:
            app.kill()
    os.close(screen)
    os.close(device)


def wait_for(screen, *texts):
    shown = b""
    while not all(text in shown for text in texts):
        if not select.select([screen], [], [], 60)[0]:
            sys.exit(f"{texts} never appeared")
        shown += os.read(screen, 1 << 16)


def drain(screen, quiet_seconds):
    while select.select([screen], [], [], quiet_seconds)[0]:
        os.read(screen, 1 << 16)


def first_paint(*command):
    """From the start of the process until the tree's rows are on the screen."""
    started = time.perf_counter()
    with terminal(*command) as screen:
        wait_for(screen, OPEN_GROUP)
        return time.perf_counter() - started


def keystrokes(command, words):
    """Each until the count and the tree are drawn anew. The first letters match nearly all."""
    times = []
    with terminal(*command) as screen:
        wait_for(screen, OPEN_GROUP)
        drain(screen, 1)
        os.write(screen, b"/")
        for word in words:
            for letter in word:
                drain(screen, 0.5)
                started = time.perf_counter()
                os.write(screen, letter.encode())
                wait_for(screen, b" match", OPEN_GROUP)
                times.append((time.perf_counter() - started) * 1000)
            os.write(screen, b"\x15")  # Ctrl+U empties the box.
    return times


def main():
    options = arguments(__doc__, runs=10)
    with scratch_home() as home:
        store = make_store(home / "store", options.count)
        measure(store, GITMEM, "reindex")
        browse, empty = (GITMEM, "--store", store, "browse"), (sys.executable, "-c", EMPTY_APP)
        floor, ours = (lambda _: first_paint(*empty)), (lambda _: first_paint(*browse))
        compare("browse, first paint", 2, options.runs, floor, ours)
        times = keystrokes(browse, ["retry", "the", "deploy"])
        print(
            f"{'browse, filter keystroke':28} {statistics.median(times):5.0f} ms"
            f"   slowest {max(times):.0f} ms"
            f"   (bound {KEYSTROKE_BOUND_MS}: {verdict(max(times) < KEYSTROKE_BOUND_MS)})"
        )


if __name__ == "__main__":
    main()
