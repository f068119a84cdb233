"""Pins that users have stored must verify for ever.

If one of these fails, a tokeniser has changed what it makes of a text. Do not renew the pins:
undo that change, or make it a new version beside the old one.
"""

import json
import re
from pathlib import Path

import pytest
from support import git

from gitmem.citations.confirming import with_strict_digests
from gitmem.citations.judging import in_own_file
from gitmem.citations.lexing.languages import LANGUAGES
from gitmem.citations.pins import pin_of
from gitmem.citations.resources import target_of
from gitmem.citations.source_file import SourceFile

STORED = json.loads(Path(__file__).with_name("stored_pins.json").read_text("utf-8"))
STRICT = json.loads(Path(__file__).with_name("strict_pins.json").read_text("utf-8"))


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["sources"][0]["resource"])
def test_a_stored_pin_still_finds_its_code(stored):
    for entry in stored["sources"]:
        target = target_of(entry["resource"])
        file = SourceFile(target.path, f"{stored['text']}\n\n".encode())  # Not the same blob.
        assert in_own_file(target, pin_of(entry), file).state == "fresh"


def test_every_tokeniser_has_stored_pins():
    assert {pin_of(stored["sources"][0]).language for stored in STORED} == LANGUAGES


@pytest.mark.parametrize("stored", STRICT, ids=lambda stored: stored["resource"])
def test_the_marks_of_a_text_never_change(stored):
    file, pin = SourceFile(stored["resource"], stored["text"].encode()), pin_of(stored)
    assert with_strict_digests(pin, file, *pin.lines) == pin


def cite_as_released(project, path, text, *, commit):
    """Cite a file and its first line with the pins that had no strict digests."""
    project.write({path: text})
    if commit:
        project.commit()
    added = project.store.add("Old", cite=[path, f"{path}#L1"])
    memory = project.store.path / f"{added.id}.md"
    memory.write_text(re.sub(r" strict=\w+", "", memory.read_text()))
    git(project.store.path, "commit", "-qa", "--amend", "--no-edit")


@pytest.mark.parametrize("commit", [True, False])
@pytest.mark.parametrize(
    ("path", "case"),
    [
        ("a.kt", 'val u = "${env ?: "https://old.example"}/«v1|v2»"'),
        ("a.css", "nav« |»:hover { a: b }"),
        ("a.go", "var u = 1« //go:a|»"),
    ],
)
def test_an_old_pin_is_judged_as_strictly(project, versions, path, case, commit):
    before, after = versions(case)
    cite_as_released(project, path, before, commit=commit)
    project.write({path: f"{before}\n"})
    assert project.states() == [f"fresh {path}#L1-L2", f"fresh {path}#L1-L1"]
    project.write({path: after})
    assert project.states() == [f"changed {path}#L1-L1"] * 2


@pytest.mark.parametrize(("commit", "state"), [(True, "fresh"), (False, "changed")])
def test_its_layout_may_change_only_while_git_has_its_code(project, commit, state):
    cite_as_released(project, "a.py", "u = f('a',b)\n", commit=commit)
    project.write({"a.py": 'u = f("a", b)  # Why.\n'})
    assert project.states() == [f"{state} a.py#L1-L1"] * 2


def test_update_renews_an_old_pin_only_if_it_rests_on_git(project):
    cite_as_released(project, "a.py", "u = f('a',b)\n", commit=True)
    assert not project.store.verify(update=True).updated.changed
    project.write({"a.py": 'u = f("a", b)\n'})
    assert project.store.verify(update=True).updated.changed
    assert project.store.raw("old").count(b" strict=") == 2
