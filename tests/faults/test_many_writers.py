"""Eight processes write to one store, two through each front end, while plain git works in it.

A write may be refused, as when git is just replacing its file. It must then have left nothing.
"""

import json
import random
import re
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from faults import servers
from frontends.editor.editor import Refused
from support import LONG, PROGRAM, git, ids, write

from gitmem import Store

WRITES_EACH = 8 if LONG else 2
BRANCHES = ("main", "other")
RACES = (
    "git's lock|changed .* just now|changed while|after you read it|has changed|no memory"
    "|was deleted|unsaved edits"
)


@contextmanager
def through_the_command_line(store):
    def run(*arguments):
        command = [PROGRAM, "--json", *arguments]
        done = subprocess.run(command, cwd=store.path, capture_output=True, text=True)
        if done.returncode:
            raise Refused(json.loads(done.stdout)["error"]["message"])

    yield (lambda word: run("add", word), lambda word: run("edit", "log", "--append", word))


@contextmanager
def through_http(store):
    with servers.http(store) as ask:
        yield (
            lambda word: ask("POST", "/memories", text=word),
            lambda word: ask("PATCH", "/memories/log", append=word),
        )


@contextmanager
def through_mcp(store):
    with servers.mcp(store) as call:

        def append(word):
            revision = re.search(r"revision\W+(\w+)", call("read", id="log"), re.IGNORECASE)[1]
            call("update", id="log", revision=revision, append=word)

        yield (lambda word: call("remember", text=word), append)


@contextmanager
def through_an_editor(store):
    with servers.lsp(store) as editor:

        def save(word):
            editor.open(f"{word}.md", word).save()
            editor.close(f"{word}.md")  # Which commits it.

        yield (lambda word: editor.command("add", text=word), save)


FRONT_ENDS = {
    "cli": through_the_command_line,
    "web": through_http,
    "mcp-stdio": through_mcp,
    "editor": through_an_editor,
}


class Crowd:
    """Each write holds one word of its own, by which it is found afterwards."""

    def __init__(self, store, seed):
        self.store, self.seed = store, seed
        self.acknowledged, self.refused = set(), {}
        self.done_by_git = Counter()
        self._tried = []
        self._ready, self._finished = threading.Barrier(9), threading.Event()

    def run(self):
        with ThreadPoolExecutor(9) as pool:
            plain_git = pool.submit(self._use_plain_git)
            writers = [pool.submit(self._write, *one) for one in enumerate([*FRONT_ENDS] * 2)]
            failures = [writer.exception() for writer in writers]
            self._finished.set()
        for failure in filter(None, [*failures, plain_git.exception()]):
            if not isinstance(failure, threading.BrokenBarrierError):
                raise failure

    def _write(self, writer, origin):
        try:
            with FRONT_ENDS[origin](self.store) as ways:
                self._ready.wait()
                for number in range(WRITES_EACH):
                    word = f"word{writer}x{number}"
                    try:
                        ways[(number + writer // 4) % 2](word)
                        self.acknowledged.add(word)
                    except Refused as refusal:
                        self.refused[word] = str(refusal)
                    self._tried.append(word)
        except BaseException:
            self._ready.abort()  # Or the others would wait for a server that never started.
            raise

    def _use_plain_git(self):
        """A commit and a switch for every few writes, so that a slow machine has no more to do."""
        chance = random.Random(self.seed)
        self._ready.wait()
        for turn in range(4 * WRITES_EACH):
            while len(self._tried) < 2 * turn and not self._finished.wait(0.05):
                pass
            word = f"word8x{turn}"
            write(self.store.path, {f"{word}.md": word})
            self.acknowledged.add(word)
            other = BRANCHES[git(self.store.path, "branch", "--show-current") == "main"]
            for command in (("add", f"{word}.md"), ("commit", "-m", "Notes"), ("switch", other)):
                time.sleep(chance.uniform(0, 0.1))
                self.done_by_git[command[0]] += self._git(*command)

    def _git(self, *arguments):
        """It fails whenever gitmem holds the index, and is then tried again."""
        while True:
            done = subprocess.run(["git", *arguments], cwd=self.store.path, capture_output=True)
            if b"index.lock" not in done.stderr or self._finished.wait(0.03):
                return done.returncode == 0


def words_in(text):
    return re.findall(r"word\d+x\d+", text)


@pytest.mark.parametrize("seed", range(2 if LONG else 1))
def test_nothing_acknowledged_is_lost_and_nothing_refused_is_left(tmp_path, seed):
    write(tmp_path / "store", {"log.md": "Lines that everyone adds.\n"})
    store = Store.init(tmp_path / "store")
    git(store.path, "branch", "other")

    crowd = Crowd(store, seed)
    crowd.run()

    assert crowd.done_by_git["commit"] and crowd.done_by_git["switch"]
    assert all(re.search(RACES, refusal) for refusal in crowd.refused.values()), crowd.refused
    assert not (store.path / ".git/index.lock").exists()
    origins = git(store.path, "log", "--all", "--format=%(trailers:key=Gitmem-Origin,valueonly)")
    assert set(origins.split()) >= set(FRONT_ENDS)
    git(store.path, "fsck", "--strict")

    on_disk = {file.relative_to(store.path): file.read_text() for file in store.path.rglob("*.md")}
    on_branches = git(store.path, "grep", "-h", "word", *BRANCHES)
    assert set(words_in(" ".join([on_branches, *on_disk.values()]))) == crowd.acknowledged
    assert crowd.refused.keys().isdisjoint(words_in(git(store.path, "log", "--all", "-p")))
    appended = words_in((store.path / "log.md").read_text())
    assert len(appended) == len(set(appended))

    assert sorted(ids(store.list(limit=0))) == sorted(str(one.with_suffix("")) for one in on_disk)
    caught_up = store.log(limit=0)
    store.reindex()
    assert store.log(limit=0) == caught_up
