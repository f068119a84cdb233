"""Every key, driven by Textual's pilot."""

import os

import pytest
from browsing import STUDIO, browse, commit
from support import code_repository, git, write

from gitmem import Store

FACTS = [
    "▼ fact (3)",
    "2026-03-05 The kiln fires at 1200 degrees a…",
    "2026-03-04 Straße closes at six",
    "2026-03-03 Pans are steel",
]


def test_arrows_move_and_the_detail_follows(studio):
    @browse(studio)
    async def _(user):
        assert (user.title_bar, user.tree) == ("gitmem · 4", [*FACTS, "▶ decision (1)"])
        assert "fact/kiln · fact" in user.detail
        steps = [("down", "fact/straße"), ("j", "fact/steel"), ("up", "fact/straße")]
        steps += [("k", "fact/kiln"), ("end", "decision 1 here"), ("home", "fact 3 here")]
        for key, shown in [*steps, ("pagedown", "decision 1 here"), ("pageup", "fact 3 here")]:
            await user.press(key)
            assert shown in user.detail


def test_enter_space_and_the_side_arrows_fold(studio):
    @browse(studio)
    async def _(user):
        await user.press("space")
        assert user.tree == ["▶ fact (3)", "▶ decision (1)"]
        await user.press("enter")
        assert user.tree[:4] == FACTS
        await user.press("left", "down", "right", "right")
        assert user.tree == ["▶ fact (3)", "▼ decision (1)", "2026-03-02 Use gas"]
        await user.press("right")
        assert (user.focus, "It is hotter." in user.detail) == ("PageView", True)
        await user.press("left", "left")
        assert "decision 1 here" in user.detail


def test_a_click_picks_or_folds(studio):
    @browse(studio)
    async def _(user):
        for row in (4, 5):
            await user.pilot.click("ItemTree", offset=(5, row))
            await user.settle()
        assert "decision/gas" in user.detail


def test_the_filter_is_live_caseless_and_opens_the_groups_with_hits(studio):
    @browse(studio)
    async def _(user):
        await user.press("/", *"HoT")
        assert user.title_bar == "gitmem · 2/4 match"
        assert user.tree == ["▼ fact (1)", FACTS[1], "▼ decision (1)", "2026-03-02 Use gas"]
        assert "Results" in user.footer and "Quit" not in user.footer
        await user.press("enter", "end")
        assert (user.focus, "It is hotter." in user.detail) == ("ItemTree", True)
        await user.press("/", *"heat")  # A tag of one, and the text of another.
        assert user.tree == ["▼ fact (2)", FACTS[1], FACTS[3]]
        await user.press("ctrl+u", *"SSE")
        assert user.tree == ["▼ fact (1)", FACTS[2]]
        await user.press("escape")
        assert (user.title_bar, user.focus) == ("gitmem · 4", "ItemTree")
        assert "fact/straße" in user.detail


def test_no_match_says_so_and_the_keys_letters_are_text(studio):
    @browse(studio)
    async def _(user):
        await user.press("/", *"q/p[i]?")
        assert (user.title_bar, user.tree) == ("gitmem · 0/4 match", [])
        assert user.detail == "No match for “q/p[i]?”."
        await user.press("ctrl+u", *"cheap", "enter", "down", "space", "enter")
        assert "Press i for 1 inactive" in user.detail


def test_p_picks_a_project_with_the_globals_and_the_filter(studio):
    @browse(studio)
    async def _(user):
        await user.press("p")
        user.check_snapshot("picker")
        await user.press("down", "enter")
        assert (user.title_bar, user.tree) == ("gitmem · pans · 2", ["▼ fact (2)", *FACTS[2:]])
        await user.press("/", *"heat", "enter", "p", "escape")
        assert user.title_bar == "gitmem · pans · 1/2 match"
        await user.press("p", "up", "enter")
        assert user.title_bar == "gitmem · 2/4 match"


def test_i_includes_the_inactive(studio):
    @browse(studio)
    async def _(user):
        await user.press("i", "end", "enter", "end")
        assert (user.title_bar, user.tree[-1]) == (
            "gitmem · 5 · with inactive",
            "× 2026-03-01 Use wood",
        )
        assert "Inactive: superseded by decision/gas" in user.detail
        await user.press("i")
        assert user.title_bar == "gitmem · 4" and "Use wood" not in user.tree[-1]


def test_links_are_followed_and_esc_steps_back_then_quits(studio):
    @browse(studio)
    async def _(user):
        await user.press("enter")
        assert "Follow" in user.footer and "Back" in user.footer
        await user.press("enter")
        assert user.detail.startswith("Use gas") and "2026-03-02 Use gas" in user.tree
        assert "backlink depends_on The kiln" in user.detail
        await user.press("enter")
        assert user.detail.startswith("Use wood")  # Inactive, and so not in the tree.
        await user.press("escape")
        assert user.detail.startswith("Use gas")
        await user.press("escape", "down", "enter")
        assert "leads to no single memory" in user.screen
        await user.press("escape")
        assert (user.focus, user.app.return_code) == ("ItemTree", None)
        await user.pilot.press("escape")
        assert user.app.return_code == 0


def test_each_change_opens_with_its_diff(studio):
    @browse(studio, size=(80, 24))
    async def _(user):
        user.check_snapshot("80x24")
        await user.press("tab", "tab", "end", "enter")
        assert "+type: fact" in user.screen
        await user.press("escape", "up", "enter")
        user.check_snapshot("change")


def test_a_source_shows_its_state_and_its_code(tmp_path, monkeypatch):
    monkeypatch.chdir(project := code_repository(tmp_path / "pots"))
    lines = "def fire(kiln):\n    kiln.close()\n    return kiln.heat_to(1200)\n"
    write(project, {"src/kiln.py": lines})
    git(project, "add", ".")
    git(project, "commit", "-qm", "Fire")
    store = Store.init()
    store.add("It fires hot.", cite="src/kiln.py#L1-L3")
    write(project, {"src/kiln.py": lines.replace("1200", "900")})

    @browse(store)
    async def _(user):
        assert "source changed src/kiln.py#L1-L3" in user.detail
        await user.press("enter", "enter")
        assert "3     return kiln.heat_to(900)" in user.screen
        assert "-    return kiln.heat_to(1200)" in user.screen


def test_r_reads_again_and_keeps_the_place(store):
    commit(store, STUDIO, "Start", "2026-03-05")

    @browse(store)
    async def _(user):
        (store.path / "fact/straße.md").unlink()
        await user.press("down")
        assert "Press r to read again." in user.detail
        await user.press("down")
        store.edit("steel", body="Now iron.")
        await user.press("r")
        assert (user.title_bar, "Now iron." in user.detail) == ("gitmem · 3", True)


def test_question_mark_lists_the_keys_and_q_quits(studio):
    @browse(studio, size=(80, 24))
    async def _(user):
        await user.press("?", "p", "/")
        user.check_snapshot("keys")
        await user.press("?")
        assert user.focus == "ItemTree"
        await user.pilot.press("q")
        assert user.app.return_code == 0


def test_the_palette_has_the_themes_and_the_keys(studio):
    async def run(user, *words):
        for word in words:
            await user.pilot.press(*word)
            while not getattr(
                user.app.screen.query_one("CommandList").highlighted_option, "hit", 0
            ):
                await user.pilot.pause(0.05)
            await user.pilot.pause(0.4)
            await user.press("enter")

    @browse(studio)
    async def _(user):
        await user.press("ctrl+p")
        await run(user, "theme", "nord")
        assert user.app.theme == "nord"
        await user.press("ctrl+p")
        await run(user, "inactive")
        assert user.title_bar.endswith("with inactive")


@pytest.fixture
def claude(home):
    project = home / "work" / "my_pots"
    project.mkdir(parents=True)
    slug = "".join(letter if letter.isalnum() else "-" for letter in str(project))
    files = {
        f"{slug}/memory/MEMORY.md": "- [Heat](topics/heat.md) - how hot\n",
        f"{slug}/memory/topics/heat.md": "---\nname: Heat\ndescription: a: b\n---\nOne\nTwo [b]\n",
        "-home-ines-pans/memory/steel.md": "Stainless.",
        "-home-ines-bare/session.jsonl": "",
    }
    write(folder := home / ".claude" / "projects", files)
    for path in files:
        os.utime(folder / path, (0, 1772446500))
    return folder


def test_n_flips_to_claude_codes_files_where_the_keys_work_too(studio, claude):
    @browse(studio)
    async def _(user):
        await user.press("n")
        assert user.title_bar == "Claude Code's auto memory · 3"
        files = ["2026-03-02 MEMORY.md", "2026-03-02 topics/heat.md"]
        assert user.tree == ["▼ my_pots (2)", *files, "▶ pans (1)"]
        assert "n Back to gitmem" in user.footer and "Inactive" not in user.footer
        await user.press("enter", "enter")
        assert user.detail.startswith("Heat my_pots · 2026-03-02")
        assert user.detail.endswith("a: b One Two [b]")
        await user.press("/", *"STAIN", "enter")
        assert user.tree == ["▼ pans (1)", "2026-03-02 steel.md"]
        write(claude, {"-home-ines-pans/memory/iron.md": "It stains."})
        await user.press("r", "p", "end", "enter")
        assert user.title_bar == "Claude Code's auto memory · pans · 2/2 match"
        await user.press("n")
        assert (user.title_bar, "n Claude" in user.footer) == ("gitmem · 4", True)


def test_s_shows_only_the_stale_which_are_marked(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := code_repository(tmp_path / "shop"))
    store = Store.init()
    store.add("It prints", cite="src/app.py")
    store.add("It is small")
    write(folder, {"src/app.py": "exit(1)\n"})

    @browse(store)
    async def _(user):
        await user.press("s")
        assert user.title_bar == "gitmem · 1 · stale"
        await user.wait_until(lambda: "Stale" in user.footer)
        await user.press("s")
        marks = {row[13:]: row[0] for row in user.tree[1:]}
        assert user.title_bar == "gitmem · 2" and marks["It prints"] == "~"
        assert sum(row.startswith("~") for row in user.tree) == 1
