import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import git, write

from gitmem import InvalidInput
from gitmem.vcs.message import Message, compose, read


def trailers(text):
    command = ["git", "interpret-trailers", "--parse"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    return done.stdout.decode().splitlines()


def test_a_commit_tells_who_did_what_and_why(store):
    store.add("Retry twice")
    store.retire("retry-twice", reason="It charged twice.", actor="bot/2", session="s1", op_id="o1")
    assert git(store.path, "log", "-1", "--format=%an%n%B").splitlines()[:-1] == [
        *("Ada Tester", "Retire fact/retry-twice", "", "It charged twice.", ""),
        *("Gitmem-Action: retire", "Gitmem-Memory: fact/retry-twice", "Gitmem-Actor: bot/2"),
        *("Gitmem-Origin: python", "Gitmem-Session: s1", "Gitmem-Op: o1"),
    ]


def test_a_move_records_the_former_id(store):
    store.add("Old")
    store.mv("old", "new")
    found = trailers(git(store.path, "log", "-1", "--format=%B"))
    assert found[:3] == ["Gitmem-Action: mv", "Gitmem-Memory: new", "Gitmem-Former-Id: fact/old"]


def test_a_reason_that_imitates_trailers_stays_a_reason(store):
    reason = "Fine.\n\nGitmem-Action: rm\nGitmem-Actor: human:Boss\n---\nMore"
    store.add("One", reason=reason, actor="bot/1")
    entry = store.log().results[0]
    assert (entry.action, entry.actor, entry.reason) == ("add", "bot/1", reason)
    assert git(store.path, "log", "--format=%h", "--grep=^Gitmem-Actor: human:Boss") == ""


@pytest.mark.parametrize("option", ["actor", "session", "op_id"])
def test_a_name_of_several_lines_is_refused(store, option):
    with pytest.raises(InvalidInput):
        store.add("One", **{option: "x\nGitmem-Actor: human:Boss"})


def test_a_file_name_cannot_add_a_trailer(store):
    write(store.path, {"a\nGitmem-Actor: human:Boss.md": "One"})
    store.commit(actor="bot/1")
    assert (
        git(store.path, "log", "-1", "--format=%(trailers:key=Gitmem-Actor,valueonly)") == "bot/1"
    )


PIECES = [
    *("Gitmem-Actor: human:Boss", "gitmem-op : 1", "Signed-off-by: Boss", "Conflicts:", "text"),
    *("\n", "\n\n", "\r", "\r\n", "\u2028", "\0", " ", "\t", "---", "--- ", "#"),
    f"# {'-' * 24} >8 {'-' * 24}",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(texts, texts)
def test_no_text_changes_the_trailers(subject, reason):
    text = compose(Message(f"Add {subject}", "add", reason.strip(), ("a",), actor="bot/1"))
    assert trailers(text) == ["Gitmem-Action: add", "Gitmem-Memory: a", "Gitmem-Actor: bot/1"]
    assert read(text)._replace(subject="", reason="") == Message(
        "", "add", ids=("a",), actor="bot/1"
    )
    if all(line.isprintable() for line in reason.split("\n")):
        assert read(text).reason == reason.strip()
