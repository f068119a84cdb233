"""`learn` on real transcripts: time beside `json.loads`, memory, and search beside FTS5."""

import argparse
import gzip
import json
import os
import re
import sqlite3
import subprocess
import sys
import time
import zlib

from harness import SHARED, scratch_home

from gitmem import Store
from gitmem.index import words

SESSIONS = SHARED / "data/sessions"
FLOOR = """import json, sys
for path in sys.argv[1:]:
    for line in open(path, "rb"):
        json.loads(line)
"""
ROUNDS = 5


def new_project(folder):
    folder.mkdir()
    subprocess.run(["git", "init", "-q", folder], check=True)
    os.chdir(folder)
    return Store.init()


def write_transcripts(folder, copies, as_one):
    """Each copy has other ids and another year, so that its turns are new ones."""
    folder.mkdir()
    for copy in range(copies):
        for path in sorted((SESSIONS / "transcripts").iterdir()):
            data, session = gzip.decompress(path.read_bytes()), path.name[:36]
            name = f"{copy:04x}{session[4:]}" if copy else session
            data = data.replace(session.encode(), name.encode())
            data = re.sub(rb'("timestamp": ?")2026', rb"\g<1>%d" % (2026 + copy), data)
            data = re.sub(rb'("uuid": ?")..', rb"\g<1>%02x" % copy, data)
            with (folder / f"{'all' if as_one else name}.jsonl").open("ab") as file:
                file.write(data)
    return sorted(folder.iterdir())


def cost(*command):
    """A process's CPU seconds and its peak memory in MB."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def cpu(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def in_one_process(scratch, paths):
    def floor():
        for path in paths:
            with path.open("rb") as file:
                for line in file:
                    json.loads(line)

    rounds = []
    for number in range(ROUNDS):
        words._remembered_chunk.cache_clear()  # A real run starts with no word cut.
        store = new_project(scratch / f"library-{number}")

        def learn(store=store):
            store.learn(from_=paths[0].parent)

        rounds.append((cpu(floor), cpu(learn), cpu(learn)))
    report("Store.learn", paths, *sorted(rounds, key=lambda one: one[1] / one[0])[ROUNDS // 2])
    return store


def as_commands(scratch, paths):
    new_project(scratch / f"project-{paths[0].parent.name}")
    learn = [sys.executable, "-m", "gitmem", "learn", "--from", paths[0].parent]
    (floor, _), (first, peak) = cost(sys.executable, "-c", FLOOR, *paths), cost(*learn)
    report("gitmem learn", paths, floor, first, cost(*learn)[0], f", peak {peak:.0f} MB")


def report(name, paths, floor, first, second, more=""):
    size = sum(path.stat().st_size for path in paths) / 1e6
    print(
        f"{name}, {size:.0f} MB in {len(paths)} files: {first:.2f} s, {first / floor:.1f} times"
        f" json.loads (target 3); again {second / first:.1%} of that (target 10%){more}"
    )


def search_quality(store):
    """How often a reference memory's title finds one of its sessions in the first three."""
    peers = {name: sqlite3.connect(":memory:") for name in ("unicode61", "porter")}
    rows = [
        (one.session, " ".join(filter(None, [turn.prompt, turn.answer, *turn.files, *failures])))
        for one in store.past_sessions(limit=0).results
        for turn in store.sessions(one.session).session.turns
        for failures in [[text for failure in turn.failures for text in vars(failure).values()]]
    ]
    for name, peer in peers.items():
        peer.execute(f"create virtual table t using fts5(session unindexed, text, tokenize={name})")
        peer.executemany("insert into t values (?, ?)", rows)

    def with_fts5(peer, title):
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", title))
        found = peer.execute("select session from t where t match ? order by rank", (query,))
        return list(dict.fromkeys(session for (session,) in found))[:3]

    ways = {
        "gitmem": lambda title: [
            one.session for one in store.past_sessions(title, limit=3).results
        ],
        **{
            f"FTS5 {name}": lambda title, p=peer: with_fts5(p, title)
            for name, peer in peers.items()
        },
    }
    memories = json.loads((SESSIONS / "cli-team.json").read_text())["memories"]
    for name, way in ways.items():
        halves = [[], []]
        for one in memories:
            is_found = not set(one["sessions"]).isdisjoint(way(one["title"]))
            halves[zlib.crc32(one["id"].encode()) % 2].append(is_found)
        shown = ", ".join(f"{sum(half)} of {len(half)}" for half in halves)
        print(f"In the first three, {name}: {sum(map(sum, halves))} of {len(memories)} ({shown})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=9, help="of the 23 MB, for the large runs")
    copies = parser.parse_args().copies
    with scratch_home() as scratch:
        search_quality(in_one_process(scratch, write_transcripts(scratch / "real", 1, False)))
        as_commands(scratch, sorted((scratch / "real").iterdir()))
        if copies:
            as_commands(scratch, write_transcripts(scratch / "many", copies, False))
            as_commands(scratch, write_transcripts(scratch / "one", copies, True))
        os.chdir(SESSIONS)


if __name__ == "__main__":
    main()
