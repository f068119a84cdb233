"""Text from a pipe, from the editor, and from the environment."""

from pathlib import Path

import pytest
from support import write


def test_a_dash_reads_standard_input(cli, store):
    cli("add", "-", stdin="\ufeffSteps\n\n1. Tag é\n")
    assert store.show("steps").body == "Steps\n\n1. Tag é"
    cli("edit", "steps", "--body", "-", stdin="Other\n")
    assert store.show("steps").body == "Other"


def test_an_empty_pipe_saves_nothing(cli):
    cli("add", status=2)


def test_text_may_start_with_a_dash(cli, store):
    assert store.show(cli.json("add", "- buy milk", "--tag", "x")["id"]).body == "- buy milk"


def test_raw_prints_the_file_itself(cli, store):
    write(store.path, {"a.md": "---\nTags:  x\n---\nno newline"})
    assert cli("show", "a", "--raw").stdout == "---\nTags:  x\n---\nno newline"


def test_actor_and_session_come_from_the_flag_then_the_environment(cli, store):
    env = {"GITMEM_ACTOR": "codex/1.0", "GITMEM_SESSION": "s1"}
    cli("add", "One")
    cli("add", "Two", env=env)
    cli("add", "Three", "--actor", "human:Bo", env={**env, "CI": "true"})
    assert [(one.actor, one.session, one.origin) for one in store.log(limit=3).results] == [
        ("human:Bo", "s1", "ci"),
        ("codex/1.0", "s1", "cli"),
        ("process:cli", None, "cli"),
    ]


def test_the_editor_changes_the_file_in_one_commit(cli, store, editor):
    write(store.path, {"a b.md": "one\r\n"})
    cli("edit", "a b", "-m", "Why", env=editor('printf two >> "$1"'))
    assert (store.raw("a b"), store.log().results[0].reason) == (b"one\r\ntwo", "Why")


def test_leaving_the_editor_without_a_change_commits_nothing(cli, store, editor):
    store.add("Pool")
    assert cli.json("edit", "pool", env=editor("true"))["changed"] is False


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ('echo precious >> "$1"; exit 1', 1),
        ("printf -- '---\\na: b: c\\n---\\nprecious' > \"$1\"", 1),
        ('echo precious >> "$1"; echo raced >> a.md', 4),
    ],
    ids=["editor fails", "header broken", "file changed meanwhile"],
)
def test_a_failed_edit_keeps_the_text_and_says_where(cli, store, editor, script, status):
    write(store.path, {"a.md": "one\n"})
    hint = cli.error("edit", "a", status=status, env=editor(script))["hint"]
    assert "precious" in Path(hint.partition("Your text is in ")[2]).read_text()
    assert b"precious" not in store.raw("a")


def test_the_editor_can_mend_a_broken_header(cli, store, editor):
    write(store.path, {"a.md": "---\na: b: c\n---\n"})
    cli("edit", "a.md", env=editor('echo mended > "$1"'))
    assert store.check().problems == ()
