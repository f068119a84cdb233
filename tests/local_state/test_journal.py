import subprocess
import sys
from pathlib import Path

import pytest
from support import git

from gitmem import Store
from gitmem.local_state import journal

WRITER = """
import sys
from gitmem.local_state import journal
from gitmem.settings.locations import locate_store
journal.FILE_BYTES, journal.FILES = 2000, 1000
layout = locate_store(sys.argv[1], False, ".").layout
for number in range(200):
    journal.record(layout, sys.argv[2], "hook", "tell", read=[str(number)])
"""


@pytest.fixture
def layout(store):
    return store._gateway.layout


def files(layout):
    return list(Path(layout.local, "activity").iterdir())


def test_many_processes_lose_nothing_while_files_fill(layout):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, layout.root, s]) for s in "abcdef"]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert len(files(layout)) > 10
    for session in "abcdef":
        read = [int(entry.read[0]) for entry in journal.entries(layout, session)]
        assert read == list(range(200))


def test_it_is_bounded_and_keeps_the_latest(layout, monkeypatch):
    monkeypatch.setattr(journal, "FILE_BYTES", 1000)
    for number in range(500):
        journal.record(layout, "s", "cli", "show", read=[str(number)])
    assert sum(file.stat().st_size for file in files(layout)) < journal.FILES * 1100
    read = [int(entry.read[0]) for entry in journal.entries(layout)]
    assert 30 < len(read) < 60
    assert read == list(range(500 - len(read), 500))


def test_prompts_and_queries_are_kept_only_on_request_and_never_with_a_secret(store, layout):
    journal.record(layout, "s", "hook", journal.PROMPT, prompt="my salary")
    assert b"salary" not in files(layout)[0].read_bytes()
    store.config("journal_prompts", "true")
    journal.record(layout, "s", "hook", journal.PROMPT, prompt="fix the\nretry \ud800")
    journal.record(layout, "s", "hook", journal.PROMPT, prompt="use ghp_" + "a" * 36)
    assert [entry.prompt for entry in journal.entries(layout)] == [
        "",
        "fix the\nretry \ud800",
        "(not kept: it holds a GitHub token)",
    ]


@pytest.mark.parametrize(
    "damage",
    [
        b'\n{"time":1.5,"sess',
        b"\0" * 99,
        b"\n\xff\xfe",
        b"\n[1]\n7\nnull",
        b'\n{"time":"noon","session":"s"}',
        b'\n{"time":1e300,"session":"s"}',
        b'\n{"time":1.5,"session":"s","read":[[]]}',
        b"\n" + b"[" * 100_000,
    ],
    ids=range(8),
)
def test_damage_costs_only_its_own_line(store, layout, damage):
    journal.record(layout, "s", "cli", "first", read=[])
    with files(layout)[0].open("ab") as file:
        file.write(b"\n" + damage)
    journal.record(layout, "s", "cli", "second", read=[])
    assert [call.tool for call in store.sessions("s").session.turns[0].calls] == ["first", "second"]


def test_a_journal_that_cannot_be_written_fails_no_one(store, layout):
    Path(layout.local).mkdir(parents=True, exist_ok=True)
    Path(layout.local, "activity").write_text("a file in the folder's place")
    assert store.add("Kiln", session="s").changed
    assert store.sessions().summary.sessions == 1


def test_it_leaves_the_work_tree_alone_and_makes_no_personal_store(store, layout):
    journal.record(layout, "s", "hook", journal.START)
    assert git(store.path, "status", "--porcelain", "--ignored") == ""
    personal = Store.open(personal=True)
    journal.record(personal._gateway.layout, "s", "hook", journal.START)
    assert not personal.path.exists()
