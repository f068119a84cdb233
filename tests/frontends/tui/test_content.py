"""What the browser shows of any memory, and of which stores."""

import pytest
from browsing import browse
from support import Cli, code_repository, git, write

from gitmem import Store

ODD = "[bold]a[/] [/x] [@click=app.quit]b[/] <b>c</b> :smile: \x1b[31md\u202e"
SHOWN = r"[bold]a[/] [/x] [@click=app.quit]b[/] <b>c</b> :smile: \x1b[31md\u202e"


def test_the_whole_screen(studio):
    @browse(studio)
    async def _(user):
        user.check_snapshot("110x32")

    assert git(studio.path, "status", "--porcelain") == ""


def test_markup_and_control_characters_stay_text(store):
    body = f"{ODD}\n\n[x]: y\n\n![i](p.png) &#x202e;\n\n```[/]\n{ODD}\n```"
    first = store.add(body, title=ODD, type="t[/t]", scope="s[/s]", tag="[/g]", reason=ODD)
    store.add("Other.", type="t[/t]", scope="s[/s]")
    store.link(first.id, "related_to", "other")

    @browse(store, size=(220, 50))
    async def _(user):
        await user.press("/", *"smile", "enter")
        assert user.tree[0] == "▼ t[/t] (1)" and SHOWN[:50] in user.tree[1]
        assert user.detail.count(SHOWN) == 5  # The title, text, code, diff and reason.
        assert r"[x]: y !i (p.png) \u202e" in user.detail
        assert "scope s[/s]" in user.detail and "tags [/g]" in user.detail
        await user.press("enter", "end", "enter")
        assert f"+{SHOWN}" in user.screen
        await user.press("escape", "home", "enter")
        assert f"backlink related_to {SHOWN}" in user.detail
        await user.press("p", "down", "enter")
        assert user.title_bar.startswith("gitmem · s[/s]")


def test_a_file_that_cannot_be_read_shows_with_its_problem(store):
    write(store.path, {"a.md": '---\ntitle: "open\n---\nStill here.', "b.md": b"caf\xe9"})

    @browse(store)
    async def _(user):
        assert [row[0] for row in user.tree] == ["▼", "!", "!"]
        shown = user.detail
        await user.press("down")
        shown += user.detail
        assert "Problem on line 2: the header is not valid YAML: a quote is never closed" in shown
        assert '2 title: "open 3 --- 4 Still here.' in shown
        assert "Problem on line 1: the file is not UTF-8" in shown


def test_long_lists_scroll_and_wide_and_huge_texts_are_cut(store):
    files = {
        f"{n:02}.md": f"---\ncreated: 2026-01-01\n---\n# {n:02} {'語' * 40}" for n in range(60)
    }
    write(store.path, {**files, "60.md": "---\ncreated: 2020-01-01\n---\n" + "a" * 40_000})

    @browse(store, size=(80, 24))
    async def _(user):
        assert user.tree[1] == "2026-01-01 00 語語語語語語語 …"
        await user.press("end", "right", "end")
        await user.pilot.wait_for_scheduled_animations()
        assert user.tree[-1] == "2020-01-01 60"
        assert "and 10,001 more characters" in user.detail


def test_nothing_to_show_says_so():
    @browse(personal := Store.open(personal=True))
    async def _(user):
        await user.press("down", "enter", "space", "left", "right", "p", "enter", "r")
        assert user.title_bar == "gitmem · 0"
        assert user.detail.startswith("There are no memories yet.")
        await user.press("n")
        assert user.detail == "Claude Code has no auto memory in ~/.claude."

    assert not personal.path.exists()


@pytest.fixture
def stores(tmp_path, monkeypatch):
    """The personal store, and two projects' with one id in both."""
    made = [Store.open(personal=True)]
    made[0].add("Be brief.")
    for name in ("pots", "pans"):
        monkeypatch.chdir(code_repository(tmp_path / name))
        made.append(Store.init())
        made[-1].add(f"Of {name}.\nMore.", title="Tests")
    return made


def test_a_projects_own_store_counts_as_that_project(stores):
    write(stores[2].path, {"gitmem.toml": "format = 99\n"})

    @browse(*stores)
    async def _(user):
        # Where the notice wraps depends on the length of the store's path.
        assert user.title_bar == "gitmem · 2" and {"left", "out:"} <= set(user.screen.split())
        write(stores[2].path, {"gitmem.toml": "format = 1\n"})
        await user.press("r", "p", "down", "enter", "/", *"tests", "enter")
        assert user.title_bar == "gitmem · pans · 1/2 match"
        assert "Of pans." in user.detail


def test_piped_it_prints_each_known_store_or_the_one_that_is_named(stores, tmp_path):
    git(tmp_path, "clone", "-q", stores[1].path, "clone")
    cli = Cli(tmp_path / "clone")
    done = cli("browse")
    assert done.stdout.startswith("3 memories\n\nfact (3)\n")
    assert "  Tests  (fact/tests, pots)\n              Of pots.\n" in done.stdout
    assert "The store here is not shown" in done.stderr
    (group,) = cli.json("--store", ".", "browse")["groups"]
    assert [memory["first_line"] for memory in group["memories"]] == ["Of pots."]


def test_piped_it_needs_no_extra_and_prints_no_control_character(cli, store, tmp_path):
    write(tmp_path, {"blocked/textual.py": "raise ModuleNotFoundError(name='textual')"})
    store.add(f"# Title\n\n{ODD}")
    assert f"  {SHOWN}\n" in cli("browse", env={"PYTHONPATH": str(tmp_path / "blocked")}).stdout
