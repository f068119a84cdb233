"""Files as other editors and word processors save them."""

import pytest
from support import write

from gitmem import GitmemError, Store


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_setting_is_changed_whatever_the_line_ends(store, newline):
    lines = ["\ufeff# Ours", "Format = 1", ""]
    write(store.path, {"gitmem.toml": newline.join(lines)})
    store.config("commit_prefix", "docs:")
    lines.insert(2, 'commit_prefix = "docs:"')
    assert (store.path / "gitmem.toml").read_bytes().decode() == newline.join(lines)


def test_a_bad_line_of_settings_is_quoted_with_its_invisible_characters(store):
    write(store.path, {"gitmem.toml": "format =\xa01\n"})
    with pytest.raises(GitmemError, match=r"'format =\\xa01' should look like"):
        Store.open(store.path)


def test_a_no_break_space_after_a_key_is_a_space(store):
    write(store.path, {"kiln.md": "---\ntype:\xa0fact\ntitle:\xa0Kiln\n---\nHot."})
    store.edit("kiln", set={"title": "Oven"})
    memory = store.show("kiln")
    assert (memory.type, memory.title, memory.problems) == ("fact", "Oven", ())


def test_a_run_in_an_ascii_locale_leaves_no_mark(cli, store):
    write(store.path, {"café.md": "Brûlé"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for _ in range(2):
        cli("list", env=ascii_only)
    assert [hit.id for hit in store.search("brule").results] == ["café"]
