"""Each file under `.git/gitmem` that records no unfinished work is truncated, zeroed or deleted.

By default a file meets one seeded kind of damage, and `GITMEM_LONG_TESTS=1` tries them all.
"""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest
from faults import servers
from faults.damage import (
    QUESTIONS,
    files_of,
    leave_local_files,
    put_back,
    question_for,
    used_store,
)
from frontends.editor.editor import until
from index.test_damage import DAMAGE
from index.test_watcher import is_watched, watching
from search.test_embeddings import FILES, model  # noqa: F401
from support import LONG, ids, write

from gitmem import GitmemError, Store
from gitmem.index.watcher_status import address_file
from gitmem.vcs.locks import exclusive

SETTINGS = "local/store/settings.toml"


@pytest.fixture
def used(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path / "shop")
    store = used_store(tmp_path / "shop")
    leave_local_files(store)
    return store


def kinds_of_damage(name):
    if LONG or name.endswith(".lbug"):  # The graph's engine checks least for itself.
        return list(DAMAGE)
    return random.Random(name).sample(list(DAMAGE), 1)


def one_of_each_kind(names):
    """The text index has the same few kinds of file for each of its segments."""
    kinds = {
        (Path(name).parent, Path(name).suffix) if "/text/" in name else name: name for name in names
    }
    return list(kinds.values())


def test_damage_to_any_one_file_changes_no_answer(used, tmp_path):
    expected = {question: question(used) for question in QUESTIONS.values()}
    saved, files = shutil.copytree(used.path / ".git/gitmem", tmp_path / "saved"), files_of(used)
    del files[SETTINGS]
    assert {question_for(name) for name in files} == set(expected)
    for name in files if LONG else one_of_each_kind(n for n in files if files[n].stat().st_size):
        for how in kinds_of_damage(name):
            DAMAGE[how](files[name])
            question = question_for(name)
            assert question(used) == expected[question], f"{name} {how}"
            put_back(saved, used)


@pytest.mark.parametrize("how", DAMAGE)
def test_damaged_local_settings_are_named_and_tell_agents_nothing(store, how):
    """They say what agents may be told, so they cannot just start again."""
    store.add("The kiln fires on Mondays")
    file = files_of(store)[SETTINGS]
    DAMAGE[how](file)
    assert ids(store.search("kiln")) == ["fact/the-kiln-fires-on-mondays"]
    try:
        assert "Mondays" not in store.context("when does the kiln fire?").text
    except GitmemError as error:
        assert str(file) in error.message
        file.unlink()
    store.trust()
    assert "Mondays" in store.context("when does the kiln fire?").text


@pytest.mark.long
def test_running_servers_answer_rightly_after_any_damage(used):
    with servers.http(used) as ask, servers.mcp(used) as call, servers.lsp(used) as editor:
        editor.open("draft.md", "Never saved: [[$0latest]]")

        def check(word):
            assert ids(ask("GET", f"/search?q={word}")) == ["latest"]
            assert "latest" in call("recall", query=word)
            assert word in editor.hover()
            assert ids(Store.open().search(word)) == ["latest"]

        def other_answers():
            routes = (
                "/search?q=ten&as_of=HEAD~2",
                "/search?q=retry&type=function",
                "/memories?stale=1",
            )
            return [ids(ask("GET", route)) for route in routes], ask("GET", "/log?id=pool")

        expected = other_answers()
        assert all(expected[0])
        groups = [["local/"], ["cache/"]]
        if LONG:
            groups += [[name] for name in files_of(used) if "/text/" not in name]
            groups += [
                ["cache/store/text/"],
                ["cache/store.code/text/"],
                ["cache/store.past/text/"],
            ]
        for number, (group, how) in enumerate(product(groups, DAMAGE)):
            word = f"marker{number:04}"
            write(used.path, {"latest.md": word})
            check(word)
            damage_between_reads(used, tuple(group), how)
            check(word)
            assert other_answers() == expected, f"{group} {how}"
        assert ask("POST", "/memories", text="Saved through HTTP")["commit"]
        assert "Saved fact/" in call("remember", text="Saved through MCP")
        assert editor.command("add", text="Saved in the editor")["commit"]
        until(lambda: is_watched(used))


def damage_between_reads(store, prefixes, how):
    """The system ends a process whose mapped file is cut short at the moment that it reads it."""
    with exclusive(store._gateway.cache.folder + ".readers"):
        for name, file in files_of(store).items():
            if name.startswith(prefixes) and file.suffix != ".readers" and name != SETTINGS:
                DAMAGE[how](file)


@pytest.mark.parametrize("how", DAMAGE)
@pytest.mark.parametrize("suffix", ["-wal", "-shm"])
def test_a_log_that_a_killed_process_left_can_be_lost(store, tmp_path, suffix, how):
    """The catalogue then goes back in time, behind the text index and the watcher."""
    write(store.path, {"a.md": "kiln"})
    folder = Path(store._gateway.cache.folder)
    assert ids(store.search("kiln")) == ["a"]
    with store.resident():
        with closing(sqlite3.connect(folder / "catalogue.db")) as reader:
            reader.execute("select * from state").fetchall()  # The log stays while this is open.
            write(store.path, {"a.md": "clay"})
            assert ids(store.search("clay")) == ["a"]
            until(lambda: is_watched(store))
            with exclusive(f"{folder}.readers"):
                left = shutil.copytree(folder, tmp_path / "left")
        DAMAGE[how](left / f"catalogue.db{suffix}")
        with exclusive(f"{folder}.readers"):
            shutil.rmtree(folder)
            left.rename(folder)
        for reading in (Store.open(store.path), store):
            assert (ids(reading.search("clay")), ids(reading.search("kiln"))) == (["a"], [])


def test_a_watcher_mends_its_pointer_and_steps_in_for_one_that_was_killed(store):
    pointer = Path(address_file(store._gateway.cache.folder))
    with store.resident():
        until(lambda: is_watched(store))
        own = pointer.read_text()
        for damage in (*DAMAGE.values(), lambda file: file.write_text(str(Path(own).parent))):
            damage(pointer)
            until(lambda: is_watched(store))
        with watching(store):
            until(lambda: pointer.read_text() not in (own, ""), servers.PATIENCE_SECONDS)
        until(lambda: pointer.read_text() == own)


@pytest.mark.long
def test_damaged_vectors_are_made_again_while_a_server_runs(store, model):  # noqa: F811
    write(store.path, FILES)
    store.embed(model)
    with servers.http(store) as ask:
        for how in DAMAGE:
            damage_between_reads(store, "cache/store.vectors", how)
            first, second = (ask("GET", "/search?q=dessert oven recipe") for _ in range(2))
            assert ids(first) == ["cake"] or "by words alone" in json.dumps(first["notes"])
            assert ids(second) == ["cake"]
        for how in DAMAGE:
            store.embed(model)
            damage_between_reads(store, "local/store/model.json", how)
            assert ids(ask("GET", "/search?q=sponge")) == ["cake"]
