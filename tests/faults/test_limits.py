"""Input far past each stated limit, and the worst within it, under caps on memory and CPU time.

Each case runs in a process of its own, which the system ends if it passes a cap.
"""

import json
import multiprocessing
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from faults.writes import CODE
from support import LONG, PROGRAM, code_repository, ids, write

from gitmem import GitmemError, Store

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")

MIB = 1 << 20
MEMORY_BYTES, CPU_SECONDS = 512 * MIB, 20
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
HEADERS = {
    "long": "a: " + "x" * 900_000,
    "nested": "a: " + "[ " * 20_000 + "]" * 20_000,
    "indented": "a:\n" + "- " * 30_000 + "x",
    "many values": "a: [" + "x," * 30_000 + "]",
    "aliases of aliases": BOMB,
    "aliases of a long text": f"a: &a {'x' * 30_000}\nb: [{'*a,' * 9000}]",
}


def cap():
    import resource

    held = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    resource.setrlimit(resource.RLIMIT_DATA, (held + MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)


def capped(work):
    """What it gives, or the message of its error."""

    def child():
        cap()
        try:
            sender.send(work())
        except GitmemError as error:
            sender.send(error.message)

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sender.close()
    with receiver, suppress(EOFError):
        answer = receiver.recv()
    process.join()
    assert process.exitcode == 0
    return answer


def huge(file):
    """Sparse, and more than any machine's memory."""
    write(file.parent, {file.name: ""})
    os.truncate(file, 1 << 36)
    return file


@pytest.fixture
def store(tmp_path, monkeypatch):
    write(tmp_path / "shop", {"src/pay.py": CODE})
    monkeypatch.chdir(code_repository(tmp_path / "shop"))
    store = Store.init()
    store.add("Amber")
    return store


def test_the_caps_hold():
    def hoard():
        with pytest.raises(MemoryError):
            bytearray(2 * MEMORY_BYTES)
        return "stopped"

    assert capped(hoard) == "stopped"


def test_a_header_past_a_limit_is_refused_and_as_a_file_is_a_problem(store):
    texts = {f"{name}.md": f"---\n{HEADERS[name]}\n---\nText".encode() for name in HEADERS}

    def refusals():
        for text in texts.values():
            with pytest.raises(GitmemError) as caught:
                store.edit("amber", raw=text)
            yield caught.value.code

    assert capped(lambda: list(refusals())) == ["too-large"] * len(texts)
    write(store.path, texts)
    problems = capped(lambda: [(one.path, one.code) for one in store.check().problems])
    assert sorted(problems) == [(path, "too-large") for path in sorted(texts)]


def test_a_write_or_a_query_past_a_limit_is_refused(store):
    nested = []
    for _ in range(5000):
        nested = [nested]
    cited = huge(store.path.parent / "src/huge.py")
    cases = [
        ("1 MiB", lambda: store.add("word " * 2 * MIB)),
        ("1 MiB", lambda: store.edit("amber", append="word " * 2 * MIB)),
        ("1 MiB", lambda: store.edit("amber", body="[[a]] " * MIB)),
        ("64 KiB", lambda: store.add("Birch", title="word " * 2 * MIB)),
        ("64 KiB", lambda: store.add("Birch", tag=[f"t{n}" for n in range(100_000)])),
        ("64 KiB", lambda: store.edit("amber", tag=[f"t{n}" for n in range(100_000)])),
        ("values", lambda: store.edit("amber", tag=[chr(0x4E00 + n) for n in range(11_000)])),
        ("deep", lambda: store.edit("amber", set={"a": nested})),
        ("64 KiB", lambda: store.rm("amber", reason="why " * 10 * MIB)),
        ("cannot be recorded", lambda: store.rm("amber", actor="a" * 50 * MIB)),
        ("8 MiB", lambda: store.add("Birch", cite=f"{cited}#L1")),
        ("1,000", lambda: store.prove("amber", ["git", "x" * 10 * MIB])),
        ("100,000", lambda: store.query("RETURN " + "(" * 50 * MIB)),
        ("16 MiB", lambda: store.import_(huge(store.path.parent / "endless.jsonl"))),
        ("1 MiB", lambda: store.import_(huge(store.path.parent / "notes/huge.md").parent)),
    ]
    history = store.log()
    for cause, work in cases:
        assert re.search(cause, capped(work))
    assert store.log() == history


def test_a_query_or_a_prompt_of_any_length_is_answered(store):
    text = "amber " + " ".join(f"w{number}" for number in range(MIB // 4))
    assert capped(lambda: ids(store.search(text))) == ["fact/amber"]
    assert capped(lambda: store.context(text).total) in (0, 1)
    assert capped(lambda: ids(store.search("amber in may " * (MIB // 8)))) == ["fact/amber"]


def test_source_past_the_limit_is_passed_over(store):
    huge(store.path.parent / "src/huge.py")
    assert capped(lambda: store.ingest() and store.gaps().results[0].path) == "src/huge.py"


@pytest.mark.parametrize("command", ["add -", "edit amber --append -"])
def test_input_without_an_end(store, command):
    with open("/dev/zero") as endless:
        run = [PROGRAM, "--json", *command.split()]
        done = subprocess.run(run, stdin=endless, capture_output=True, text=True, preexec_fn=cap)
    assert json.loads(done.stdout)["error"]["code"] == "too-large"


# What makes a careless pattern or loop take quadratic time.
REPEATED = [" ", "\n", "[", "[[a]] ", "[a](", "> ", "- ", "`a``", "aB-", "\n# a", "<a ", "\u0301"]
REPEATED += [
    "\n|-|[[a|",
    "\n# a\n\t- ",
    "\n## Status\nSuperseded by 1, ",
    "\n<p>[[a]]<pre ",
    "\na:: ",
    "%%{{",
    "#+BEGIN_SRC [",
    "\nStatus: a | ",
]


@pytest.mark.parametrize("piece", REPEATED if LONG else REPEATED[:1], ids=ascii)
def test_the_worst_within_the_limits_is_read_in_time(store, piece):
    long, short = (piece * (size // len(piece.encode())) for size in (MIB - 70_000, 15_000))
    values = "".join(f"{key}: 'a{short}z'\n" for key in ("title", "tags", "sources", "created"))
    write(store.path, {"worst.md": f"---\n{values}---\nBirch [[amber]] [a](b){long}z"})

    def work():
        store.check(), store.verify(), store.tidy(), store.context("birch"), store.commit()
        return ids(store.search("birch"))

    assert capped(work) == ["worst"]
