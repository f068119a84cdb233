"""Public collections of notes, adopted as they are."""

import difflib
import shutil

import pytest
from support import LONG, git, ids, shared

from gitmem import Store
from gitmem.model.document import Document
from gitmem.model.editing import set_field

COLLECTIONS = {"foam-docs": 84, "okf-bundles": 78, "madr-decisions": 21, "cncf-glossary": 955}


def texts_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.md")}


@pytest.fixture(scope="module", params=[name for name in COLLECTIONS if LONG or "cncf" not in name])
def adopted(request, tmp_path_factory):
    source = shared(f"data/notes/{request.param}")
    copy = tmp_path_factory.mktemp("notes") / request.param
    for path in texts_in(source):
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / path, copy / path)
    return Store.init(copy), texts_in(source)


def test_every_note_is_listed_and_committed_unchanged(adopted):
    store, originals = adopted
    assert texts_in(store.path) == originals
    assert len(originals) == COLLECTIONS[store.path.name]
    assert {f"{name}.md" for name in ids(store.list(limit=0, inactive=True))} == set(originals)
    assert git(store.path, "status", "--porcelain") == ""


def test_check_finds_only_links_that_lead_nowhere_or_to_several_notes(adopted):
    store, _ = adopted
    assert {problem.code for problem in store.check().problems} <= {"broken-link", "ambiguous-link"}


def test_a_title_finds_its_note_ahead_of_notes_with_other_titles(adopted):
    store, _ = adopted
    by_title = {}
    for entry in store.list(limit=0, inactive=True).results:
        by_title.setdefault(entry.title.casefold(), []).append(entry)
    missed = [
        entry.id
        for namesakes in by_title.values()
        for entry in namesakes
        if entry.id not in ids(store.search(entry.title, limit=len(namesakes), inactive=True))
    ]
    assert missed == []


@pytest.mark.parametrize("key", ["status", "reviewed_by"])
def test_setting_a_field_changes_only_its_line(adopted, key):
    for path, data in adopted[1].items():
        before = Document(data.decode())
        after = set_field(before, key, "seen")
        lines = (document.text.splitlines(keepends=True) for document in (before, after))
        changed = [line for line in difflib.ndiff(*lines) if line[0] in "+-"]
        added = sorted(line[2:].strip().lower() for line in changed if line[0] == "+")
        removed = [line[2:].strip().lower().partition(":")[0] for line in changed if line[0] == "-"]
        fences = [] if before.has_header else ["---", "---"]
        assert added == [*fences, f"{key}: seen"], path
        assert removed == ([key] if before.entry(key) else []), path
