from support import code_repository, git, ids, write

from gitmem.settings.projects import working_in


def test_the_walk_shows_how_the_code_changed_and_accepting_pins_it(terminal, store, tmp_path):
    project = code_repository(tmp_path / "shop")
    with working_in(project):
        store.add("It prints its folder", cite="src/app.py#L1")
    store.add("It cites nothing")
    (project / "src/app.py").write_text("print('hello')\n")
    shown = terminal("review", "--stale", keys=[("uit", "a")])
    assert "1 of 1" in shown and "+print('hello')" in shown
    assert ids(store.list(stale=True)) == []


def test_minor_changes_come_last_as_one_question(terminal, store, tmp_path):
    project = code_repository(tmp_path / "shop")
    write(project, {"a.py": "def f(a): return a\ndef g(b): return b\nLIMIT = 1\n"})
    git(project, "add", "a.py")
    with working_in(project):
        for name in ("LIMIT", "f", "g"):
            store.add(f"About {name}", cite=f"a.py::{name}")
    write(project, {"a.py": "def f(a: int): return a\ndef g(b: int): return b\nLIMIT = 2\n"})
    shown = terminal("review", "--stale", keys=[("uit", "s"), ("ne by one", "a")])
    assert shown.index("1 of 1") < shown.index("2 minor changes") < shown.index("+def g(b: int)")
    assert [one.title for one in store.list(stale=True).results] == ["About LIMIT"]
