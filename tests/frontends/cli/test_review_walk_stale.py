from support import code_repository, ids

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
