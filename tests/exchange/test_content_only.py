"""An importer takes what people wrote, and makes nothing up."""

import pytest
from support import git, write


@pytest.mark.parametrize("is_repository", [True, False])
def test_ignored_files_are_listed_and_left(store, tmp_path, is_repository):
    files = {
        ".gitignore": "venv/\n*.tmp.md\n",
        "a/.gitignore": "out\n",
        ".cursorrules": "Be brief.",
    }
    files |= dict.fromkeys(("venv/lib/README.md", "a/out/b.md", "c.tmp.md", "a/vat.md"), "Text.")
    write(tmp_path / "notes", {**files, "logseq/bak/pages/vat.md": "Old."})
    if is_repository:
        git(tmp_path / "notes", "init", "-q")
    result = store.import_(tmp_path / "notes")
    assert result.ids == ("a/vat",)
    assert sorted(name for one in result.reasons for name in one.examples) == [
        *(".cursorrules", "a/out", "c.tmp.md", "logseq/bak", "venv")
    ]


def test_a_folder_that_is_itself_ignored_can_be_named(store, tmp_path):
    write(tmp_path / "shop", {".gitignore": "notes/\n_build/\n", "notes/a.md": "Mine."})
    write(tmp_path / "shop/docs", {"b.md": "Ours.", "_build/b.md": "Built."})
    git(tmp_path / "shop", "init", "-q")
    assert store.import_(tmp_path / "shop/notes").ids == ("a",)
    assert store.import_(tmp_path / "shop/docs").ids == ("b",)


def test_a_colour_is_no_tag_and_a_null_no_line(store, tmp_path):
    note = "---\npermalink: m\n---\n- [design] #FF8800 #fff #f0a #aabbcc80 #ui #e2e #facade #add\n"
    entity = '{"type":"entity","name":"Kiln","observations":["hot",null,""],"more":{"a":null}}'
    write(tmp_path, {"notes/m.md": note, "memory.jsonl": entity})
    assert store.show(*store.import_(tmp_path / "notes").ids).tags == ("ui", "e2e", "facade", "add")
    kiln = store.show(*store.import_(tmp_path / "memory.jsonl").ids)
    assert (kiln.body, "null" in str(kiln.fields)) == ("hot", False)


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("MEMORY.md", "Index\n=====\n\n1. **[Vat](vat.md)**: drain\n   it\n---\n"),
        ("memory.md", "<!-- Short. -->\nThis is the index.\n\n**Work**\n+ `vat.md` — drain it\n"),
        ("MEMORY.md", "| File | About |\n|---|---|\n| [Vat](./vat.md) | drain it |\n"),
        ("MEMORY.md", "_Last updated: 2026-01-02_\n\n- [Vat](vat.md) — drain it\n"),
        ("MEMORY.md", "Dyeing: [[vat]] - drain it\n"),
    ],
)
def test_an_index_is_no_memory(store, tmp_path, name, index):
    write(tmp_path / "memory", {name: index, "vat.md": "Deep."})
    assert store.import_(tmp_path / "memory" / name).ids == ()
    (vat,) = map(store.show, store.import_(tmp_path / "memory").ids)
    assert vat.fields["description"] == "drain it"


def test_an_index_that_says_more_is_kept(store, tmp_path):
    write(tmp_path / "memory", {"MEMORY.md": "- [Vat](vat.md)\n- Always drain, see [it](vat.md)\n"})
    assert store.import_(tmp_path / "memory").imported == 1
