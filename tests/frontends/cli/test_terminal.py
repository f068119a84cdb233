import re
import signal
import subprocess

import pytest
from support import PROGRAM, write

from gitmem.frontends.cli.terminal import clipped

NO_COLOUR = {"NO_COLOR": "1"}
NOISE = "\x1b]0;title\x07\x1b[2J\x9b\x08\u202e"


def test_matches_are_highlighted_on_a_terminal_only(terminal, cli, store):
    write(store.path, {"a.md": "Two walruses swim"})
    assert re.search(r"Two (\x1b\[\d+m)+walruses\x1b\[0m swim", terminal("search", "walrus"))
    assert "\x1b" not in terminal("search", "walrus", env=NO_COLOUR)
    assert "\x1b" not in cli("search", "walrus").stdout


def test_a_corrected_typo_and_hidden_matches_are_mentioned(cli, store):
    write(store.path, {"a.md": "walrus", "b.md": "---\nstatus: obsolete\n---\nwalrus"})
    said = cli("search", "walrsu").stderr
    assert "'walrus' for 'walrsu'" in said and "--inactive" in said


def test_a_list_is_aligned_and_fits_the_screen(terminal, store):
    write(store.path, {"数据.md": "# One", "abcdef.md": "# Two" + " long" * 40})
    one, two = terminal("list", "--sort", "title", env=NO_COLOUR).splitlines()
    assert one[10:] == "  数据    One"
    assert two[10:].startswith("  abcdef  Two long")
    assert (len(two), two[-1]) == (80, "…")


@pytest.mark.parametrize("width", [1, 0, -3])
def test_text_is_cut_to_an_ellipsis_where_there_is_no_room(width):
    assert clipped("walrus", width) == "…"


def test_a_page_as_json_comes_with_no_hint_about_other_pages(cli, store):
    store.add("Kiln")
    for name in ("one", "two"):
        store.snapshot(name)
    assert "--offset 1" in cli("snapshot", "--list", "--limit", "1").stderr
    assert cli("snapshot", "--list", "--limit", "1", "--json").stderr == ""


def test_show_says_why_a_memory_is_inactive(cli, store):
    store.add("Old")
    store.add("New", supersedes="old")
    assert "superseded by fact/new" in cli("show", "old").stdout


def test_control_characters_never_reach_the_terminal(terminal, store):
    quoted = '"' + NOISE.encode("unicode_escape").decode() + '"'
    keys = ("title", "type", "tags", "status", "sources", "importance", quoted)
    header = "".join(f"{key}: {quoted}\n" for key in keys)
    text = f"---\n{header}---\nwalrus {NOISE} a\rb [[lost{NOISE}]]\n"
    write(store.path, {"a.md": text, f"b{NOISE}.md": "walrus [[a]]"})
    store.commit(reason=NOISE)
    write(store.path, {f"c{NOISE}.md": "x"})
    commands = ["list", "search walrus", "show a", "show a --raw", "show a --json", "diff a", "log"]
    for command in [*commands, "check", "status", "commit", "undo --dry-run", "rm a"]:
        shown = terminal(*command.split(), env=NO_COLOUR)
        assert shown.strip() and shown.replace("\n", "").isprintable(), command
    assert "\x1b" not in terminal("show", NOISE, status=3, env=NO_COLOUR)
    assert "\x1b" not in terminal("review", keys=[("[q]", "q")], env=NO_COLOUR)


def test_on_a_terminal_the_actor_is_the_git_user(terminal, store):
    terminal("add", "Pool")
    assert store.show("pool").fields["generated"]["by"] == "human:Ada Tester"


def test_add_without_text_opens_the_editor(terminal, store, editor):
    terminal("add", "--type", "task", env=editor('echo "Fix it" > "$1"'))
    assert store.show("task/fix-it").body == "Fix it"


def test_watch_reports_each_commit_and_ends_cleanly(store):
    write(store.path, {"a.md": "x"})
    command = [PROGRAM, "watch", "--settle", "0"]
    with subprocess.Popen(command, cwd=store.path, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert (first, process.wait(60)) == ("Added a by hand\n", 0)
