"""`--cite`: what is written, and what is refused."""

import os
import re

import pytest
import yaml
from support import git

from gitmem import GitmemError, Store
from gitmem.settings.projects import working_in


def sources(store, name):
    return yaml.safe_load(store.raw(name).decode().split("---")[1])["sources"]


def test_a_pin_is_a_few_keys_of_text_with_none_of_the_code(project):
    cites = ["pay/retry.py#L7-L9", "./pay/retry.py::charge", "pay/retry.py", "https://x.example/a"]
    added = project.store.add("Retries reuse the key", cite=cites)
    entries = sources(project.store, added.id)
    assert [entry["resource"] for entry in entries] == cites
    assert list(entries[0]) == ["resource", "project", "commit", "symbol", "pin", "clues"]
    assert list(entries[3]) == ["resource"]
    assert all(isinstance(value, str) for entry in entries for value in entry.values())
    assert git(project.folder, "rev-parse", "HEAD").startswith(entries[0]["commit"])
    assert not {"idempotency", "provider", "attempt"} & set(str(entries).replace("_", " ").split())
    assert git(project.store.path, "status", "--short") == ""
    assert project.states() == [
        *("fresh pay/retry.py#L7-L9", "fresh pay/retry.py#L6-L12", "fresh pay/retry.py#L1-L12"),
        "unchecked",
    ]


@pytest.mark.parametrize(
    "typed", ["#L7-L9", "#L7-9", "#l7-l9", "#L7C5-L9C2", ":7-9", " #L7 - L9", "#L7–L9"]
)
def test_lines_as_people_type_them(project, typed):
    project.store.add("Retries", cite=f"pay\\retry.py{typed}")
    assert project.states() == ["fresh pay/retry.py#L7-L9"]


def test_a_path_from_a_subfolder_or_an_absolute_one_is_stored_from_the_root(project, home):
    with working_in(project.folder / "pay"):
        project.store.add("One", cite=["retry.py#L3", "pay/retry.py#L7", "../README.md"])
    with working_in(home):
        project.store.edit("one", cite=f"{project.folder}/pay/retry.py::charge")
    resources = [entry["resource"] for entry in sources(project.store, "one")]
    assert resources == ["pay/retry.py#L3", "pay/retry.py#L7", "README.md", "pay/retry.py::charge"]


@pytest.mark.parametrize(
    ("cite", "cause"),
    [
        ("../secret.txt", "outside the code root"),
        ("{outside}/secret.txt#L1", "outside the code root"),
        ("link.txt", "link that leads outside"),
        ("door/secret.txt", "link that leads outside"),
        (".git/config", "git's own"),
        ("pay/retry.py#L12-L13", "past the end of pay/retry.py, which has 12 lines"),
        ("pay/retry.py#L9-L7", "backwards"),
        ("pay/retry.py#L0", "count from 1"),
        ("pay/retry.py#L4-L5", "blank"),
        ("pay/retry.py::charg", "no symbol 'charg'.*Did you mean charge"),
        ("two.py::run", r"ambiguous in two.py: A.run \(L2-L2\), B.run \(L4-L4\)"),
        ("logo.png", "binary"),
        ("pay", "a folder"),
        ("pipe", "not a plain file"),
        ("pay/missing.py", "does not exist"),
    ],
)
def test_what_cannot_be_cited_is_refused_with_the_cause(project, tmp_path, cite, cause):
    (tmp_path / "secret.txt").write_text("hush\n")
    (project.folder / "link.txt").symlink_to(tmp_path / "secret.txt")
    (project.folder / "door").symlink_to(tmp_path)
    os.mkfifo(project.folder / "pipe")
    two = "class A:\n  def run(): ...\nclass B:\n  def run(): ...\n"
    project.write({"logo.png": b"\x89PNG\0", "two.py": two})
    with pytest.raises(GitmemError) as refusal:
        project.store.add("Never saved", cite=["pay/retry.py", cite.format(outside=tmp_path)])
    assert re.search(cause, f"{refusal.value.message} {refusal.value.hint}")
    assert project.store.list().total == 0
    assert git(project.store.path, "status", "--short") == ""


def test_citing_again_does_not_pin_changed_code(project):
    project.store.add("Retries", cite="pay/retry.py::charge")
    project.change("2**attempt", "30")
    again = project.store.add("Retries", cite="pay/retry.py::charge")
    assert not again.changed and "review" in again.notes[-1]
    assert project.states() == ["changed pay/retry.py#L6-L12"]


def test_nor_does_it_pass_over_a_change_that_the_tokens_hide(project):
    project.write({"a.css": "nav :hover { a: b }\n"})
    project.store.add("Hover", cite="a.css")
    project.change(" :", ":", "a.css")
    assert "review" in project.store.add("Hover", cite="a.css").notes[-1]


def test_without_a_code_repository_it_is_saved_unpinned(store):
    added = store.add("Retries", cite="pay/retry.py#L3")
    assert "not pinned" in added.notes[0]
    assert [one.state for one in store.show(added.id).sources] == ["unpinned"]
    assert [one.id for one in store.why("pay/retry.py").results] == [added.id]


def test_code_root_names_the_folder_that_paths_start_from(project):
    project.store.config("code_root", "../pay")
    project.store.add("Retries", cite="retry.py::charge")
    with pytest.raises(GitmemError, match="outside the code root"):
        project.store.edit("retries", cite="../README.md")
    project.change("2**attempt", "30")
    (found,) = Store.open().verify().results
    assert (found.now, found.file) == ("retry.py#L6-L12", "pay/retry.py")
    assert "+        answer" in found.diff
    assert project.store.why("pay/retry.py:7").total == 1
