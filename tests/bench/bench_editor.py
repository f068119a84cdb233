"""The language server beside marksman, on one generated store.

Needs `marksman` on PATH (activate its conda-forge environment), and
Linux for the figures of memory and CPU.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

from harness import GITMEM, arguments, make_store, scratch_home, verdict

IDLE_SECONDS = 10
HALF_TYPED = 10
# A real editor's, as reading them is part of starting.
NEOVIM = Path(find_spec("pytest_lsp").origin).with_name("clients") / "neovim_v0.11.0.json"
CAPABILITIES = json.loads(NEOVIM.read_text())["capabilities"]


class Client:
    """An editor with one memory open, and its cursor on a link."""

    def __init__(self, command, store, file):
        self.started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=store, **pipes)
        self.requests, self.version, self.uri = 0, 1, file.as_uri()
        text = file.read_text()
        line, self.link = next(
            (number, found)
            for number, one in enumerate(text.split("\n"))
            if (found := re.match(r"See \[\[(.*?)\]\]", one))
        )
        self.cursor = {"line": line, "character": self.link.start(1) + 2}
        self.lines = text.split("\n")
        folders = [{"uri": store.as_uri(), "name": "store"}]
        root = {"rootUri": store.as_uri(), "workspaceFolders": folders}
        self.ask("initialize", processId=os.getpid(), capabilities=CAPABILITIES, **root)
        self.send("initialized")
        document = {"uri": self.uri, "languageId": "markdown", "version": 1, "text": text}
        self.send("textDocument/didOpen", textDocument=document)

    def send(self, method, id=None, **params):
        self.write({"method": method, "params": params} | ({"id": id} if id else {}))

    def write(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.requests += 1
        self.send(method, self.requests, **params)
        while True:
            headers = b"".join(takewhile(bytes.strip, self.process.stdout))
            if not headers:
                sys.exit(f"{self.process.args[0]} has ended")
            length = int(re.search(rb"Length: (\d+)", headers)[1])
            message = json.loads(self.process.stdout.read(length))
            if "method" in message and "id" in message:
                self.write({"id": message["id"], "result": None})
            elif message.get("id") == self.requests:
                return message["result"]

    def hover(self):
        """Whether the answer tells of the memory that the link names."""
        answer = self.ask(
            "textDocument/hover", textDocument={"uri": self.uri}, position=self.cursor
        )
        return self.link[1].replace("-", " ") in json.dumps(answer)

    def first_hover(self):
        while not self.hover():
            time.sleep(0.02)
        return time.perf_counter() - self.started

    def complete(self, number):
        """At the end of one of the half-typed links."""
        line = len(self.lines) - 2 - number % HALF_TYPED
        position = {"line": line, "character": len(self.lines[line]) - 2}
        document = {"uri": self.uri}
        answer = self.ask("textDocument/completion", textDocument=document, position=position)
        return bool(answer and answer["items"])

    def edit_and_complete(self, number):
        self.version += 1
        self.send(
            "textDocument/didChange",
            textDocument={"uri": self.uri, "version": self.version},
            contentChanges=[{"text": "\n".join(self.lines) + f"Edit {number}"}],
        )
        return self.complete(number)

    def finish_indexing(self):
        for _ in range(60):
            before = self.cpu_seconds()
            time.sleep(1)
            if self.cpu_seconds() - before < 0.05:
                return

    def megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1000

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


def timed(request, *given):
    started = time.perf_counter()
    if not request(*given):
        sys.exit(f"{request.__name__} gave a wrong answer")
    return time.perf_counter() - started


def session(command, store, file, runs, edits):
    with Client(command, store, file) as client:
        figures = {"first": client.first_hover()}
        client.finish_indexing()
        figures["hover"] = statistics.median(timed(client.hover) for _ in range(10 * runs))
        figures["completion"] = statistics.median(timed(client.complete, n) for n in range(runs))
        if edits:
            keystrokes = (timed(client.edit_and_complete, n) for n in range(runs))
            figures["keystroke"] = statistics.median(keystrokes)
            figures["unsaved"] = statistics.median(timed(client.hover) for _ in range(10 * runs))
        time.sleep(1)
        before = client.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        figures["idle"] = 100 * (client.cpu_seconds() - before) / IDLE_SECONDS
        return figures | {"memory": client.megabytes()}


def first_hover(command, store, file):
    with Client(command, store, file) as client:
        return client.first_hover()


def report(name, unit, ours, peer, bound):
    print(
        f"{name:30} {ours:7.2f} {unit:2}   marksman {peer:7.2f}"
        f"   (bound {bound:.2f}: {verdict(ours < bound)})"
    )


def main():
    options = arguments(__doc__)
    if not (program := shutil.which("marksman")):
        print("Skipped: marksman is not on PATH.")
        return
    gitmem, marksman = (GITMEM, "lsp"), (program, "server")
    with scratch_home() as scratch:
        store = make_store(scratch / "store", options.count)
        file = max(store.glob("fact/*/*.md"))
        stem = min(store.glob("decision/*/*.md")).stem
        typed = "".join(f"[[{stem[: 2 + number]}]]\n" for number in range(HALF_TYPED))
        file.write_text(f"{file.read_text()}\n{typed}")
        # marksman is sent no edits: at this size it takes many seconds to answer after one.
        peer = session(marksman, store, file, options.runs, edits=False)
        cold = session(gitmem, store, file, options.runs, edits=True)
        theirs = statistics.median(
            [peer["first"], *(first_hover(marksman, store, file) for _ in range(2))]
        )
        warm = statistics.median(first_hover(gitmem, store, file) for _ in range(7))
    report("first hover, no cache", "s", cold["first"], theirs, theirs)
    report("first hover, with a cache", "s", warm, theirs, theirs / 4)
    for name, key in (("hover", "hover"), ("hover, buffer unsaved", "unsaved")):
        report(name, "ms", 1000 * cold[key], 1000 * peer["hover"], 5)
    for name, key in (("completion", "completion"), ("an edit, then completion", "keystroke")):
        report(name, "ms", 1000 * cold[key], 1000 * peer["completion"], 1000 * peer["completion"])
    report("peak memory, cache built too", "MB", cold["memory"], peer["memory"], peer["memory"])
    report("CPU while idle", "%", cold["idle"], peer["idle"], 1)


if __name__ == "__main__":
    main()
