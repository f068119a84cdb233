import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from support import git, ids, write


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def test_threads_each_find_what_they_just_saved(store):
    def save_and_find(name):
        for number in range(3):
            saved = store.add(f"{name}{number}")
            assert ids(store.search(f"{name}{number}"))[0] == saved.id

    together(*(partial(save_and_find, name) for name in ("amber", "birch", "cedar", "delta")))
    assert store.list().total == 12
    assert git(store.path, "status", "--porcelain") == ""


def test_a_reader_never_sees_half_a_move(store):
    write(store.path, {"n0.md": "Target", **{f"from{n}.md": "[[n0]]" for n in range(5)}})
    store.commit()
    finished = []

    def move():
        try:
            for number in range(10):
                store.mv(f"n{number}", f"n{number + 1}")
        finally:
            finished.append(True)

    def read():
        while not finished:
            assert store.check().problems == ()
            assert store.list().total == 6

    together(move, read, read)


def test_a_move_that_starts_during_a_read_hides_no_memory(store, monkeypatch):
    write(store.path, {"db/pool.md": "Ten connections."})
    store.commit()
    mover = threading.Thread(target=store.mv, args=("pool", "infra/pool"))
    halfway, answered = threading.Event(), threading.Event()
    open_, rmdir = os.open, os.rmdir

    def start_the_move(folder, *arguments, **keywords):
        if mover.ident is None and store.path == Path(os.fsdecode(folder)):
            mover.start()
            halfway.wait(30)
        return open_(folder, *arguments, **keywords)

    def pause_with_the_old_file_gone(folder):
        halfway.set()
        answered.wait(0.5)  # Runs out if the reader waits for the move.
        rmdir(folder)

    monkeypatch.setattr(os, "open", start_the_move)
    monkeypatch.setattr(os, "rmdir", pause_with_the_old_file_gone)
    listed = ids(store.list())
    answered.set()
    mover.join()
    assert listed in (["db/pool"], ["infra/pool"])


def test_searches_go_on_while_the_cache_is_rebuilt(store):
    store.add("Amber")

    def search():
        for _ in range(30):
            assert ids(store.search("amber")) == ["fact/amber"]

    together(search, search, lambda: [store.reindex() for _ in range(5)])


def test_processes_build_one_cache_while_others_write(store, cli):
    write(store.path, {f"n{number}.md": "Amber" for number in range(50)})
    searches = [partial(cli.json, "search", "amber")] * 3
    appends = [partial(cli, "edit", "n0", "--append", f"- line {n}") for n in range(3)]
    assert [page["total"] for page in together(*searches, *appends)[:3]] == [50, 50, 50]
    assert sorted(store.show("n0").body.splitlines()[2:]) == ["- line 0", "- line 1", "- line 2"]
