"""`verify`, `--update`, `review accept`, and the marks in other reads."""

import shutil
import time

import pytest
from support import Cli, git, ids, write

from gitmem import Store


@pytest.fixture
def cited(project):
    project.store.add("Key", cite="pay/retry.py#L7-L9")
    project.store.add("Limit", cite="pay/retry.py::LIMIT")
    return project


def test_changed_code_is_stale_everywhere_until_it_is_accepted(cited):
    store = cited.store
    store.review("key", "accept", actor="human:ada")
    cited.change("        answer =", "        log(attempt)\n        answer =")
    assert not store.verify().ok
    assert store.show("key").stale and store.search("key").results[0].stale
    assert ids(store.list(stale=True)) == ["fact/key"]
    assert "fact/key" in ids(store.list(to_review=True))
    assert not store.verify(update=True).updated.changed
    assert store.review("key", "accept", actor="human:ada").changed
    assert cited.states() == ["fresh pay/retry.py#L7-L10", "fresh pay/retry.py#L3-L3"]
    assert ids(store.list(stale=True)) == []


def test_accepting_cannot_pin_code_that_is_gone(cited):
    (cited.folder / "pay/retry.py").unlink()
    assert "--uncite" in cited.store.review("key", "accept").notes[0]
    assert cited.states() == ["gone", "gone"]


def test_a_retired_memory_is_checked_only_when_asked_for(cited):
    cited.change("LIMIT = 3", "LIMIT = 4")
    cited.store.retire("limit", reason="It is 4")
    assert cited.store.verify().ok
    assert not cited.store.verify(inactive=True).ok and not cited.store.verify("limit").ok


def test_update_rewrites_what_moved_in_one_commit_and_leaves_what_changed(cited):
    cited.store.add("All", cite="README.md")
    cited.store.add("Whole", cite="pay/retry.py::charge")
    git(cited.folder, "mv", "pay", "billing")
    git(cited.folder, "mv", "README.md", "ABOUT.md")
    cited.change("LIMIT = 3", "\nLIMIT = 4", path="billing/retry.py")
    before = cited.store.log().total
    found = cited.store.verify(update=True)
    assert [(one.resource, one.state) for one in found.results] == [
        ("ABOUT.md", "fresh"),
        ("billing/retry.py#L8-L10", "fresh"),
        ("pay/retry.py::LIMIT", "changed"),
        ("billing/retry.py::charge", "fresh"),
    ]
    assert (cited.store.log().total, found.updated.summary) == (before + 1, "Update 3 citations")
    cited.store.undo()
    assert cited.store.verify().counts["moved"] == 3


@pytest.mark.parametrize(
    "typed",
    [
        "sources: pay/retry.py#L7",
        'Sources: ["pay/retry.py#L7", "https://x.example"]  # kept',
        "sources:\n- pay/retry.py#L7  # kept\n- https://x.example",
        "sources:\n    - id: one  # kept\n      Resource: pay/retry.py#L7\n      title: One",
        "sources:\n  - {resource: pay/retry.py#L7, id: one}  # kept",
        "sources:\n  - symbol: old\n    resource: pay/retry.py#L7  # kept",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_update_pins_what_was_typed_by_hand_and_keeps_the_rest(project, typed, newline):
    text = f"---\n{typed}\nzone: eu  # why\n---\n\nText.\n".replace("\n", newline)
    write(project.store.path, {"note.md": text})
    assert project.states()[0] == "unpinned"
    assert project.states(update=True)[0] == "fresh pay/retry.py#L7-L7"
    project.change("LIMIT = 3", "\nLIMIT = 3")
    assert project.states(update=True)[0] == "fresh pay/retry.py#L8-L8"
    now = project.store.raw("note").decode()
    assert [
        word for word in ("# kept", "id: one", "title: One") if (word in text) != (word in now)
    ] == []
    assert now.endswith(text[text.index("zone") :]) and now.count("\n") == now.count(newline)


def test_a_key_that_no_longer_applies_is_removed(project):
    for typed in ("symbol: old\n    resource: README.md", "resource: README.md\n    symbol: old"):
        write(project.store.path, {"note.md": f"---\nsources:\n  - {typed}\n---\n"})
        project.store.verify(update=True)
        (entry,) = project.store.show("note").fields["sources"]
        assert list(entry) == ["resource", "project", "commit", "pin", "clues"]


def test_update_says_why_one_cannot_be_pinned_and_does_the_others(project):
    write(project.store.path, {"note.md": "---\nsources: [../up.py, nothing.py, README.md]\n---\n"})
    found = project.store.verify(update=True)
    assert [one.state for one in found.results] == ["unpinned", "unpinned", "fresh"]
    assert "outside" in found.updated.notes[0] and "does not exist" in found.updated.notes[1]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("python/1", "python/2", "newer"),
        ("code=", "c=", "damaged"),
        ("lines=7", "lines=x", "damaged"),
        ("anchor=", "anchor=zz", "damaged"),
    ],
)
def test_a_pin_that_cannot_be_read_is_unchecked_and_only_a_review_replaces_it(
    cited, old, new, reason
):
    cited.change(old, new, path=".gitmem/fact/key.md")
    found = cited.store.verify("key", update=True).results[0]
    assert found.state == "unchecked" and reason in found.reason
    cited.store.review("key", "accept")
    assert cited.states()[0] == "fresh pay/retry.py#L7-L9"


def test_a_pin_never_leads_outside_the_root(cited, tmp_path):
    shutil.copy(cited.folder / "pay/retry.py", tmp_path)
    (cited.folder / "pay/retry.py").unlink()
    (cited.folder / "pay/retry.py").symlink_to(tmp_path / "retry.py")
    cited.change("pay/retry.py", "../retry.py", path=".gitmem/fact/limit.md")
    assert cited.states() == ["gone", "gone"]
    assert [one.text for name in ("key", "limit") for one in cited.store.cited_code(name)] == [
        None
    ] * 2


def test_the_diff_and_the_lines_as_they_are(cited):
    cited.change("LIMIT = 3", "\nLIMIT = 4")
    (excerpt,) = cited.store.cited_code("limit")
    assert (excerpt.file, excerpt.first) == (str(cited.folder / "pay/retry.py"), 4)
    assert excerpt.text == "LIMIT = 4"
    lines = [
        "--- a/pay/retry.py",
        "+++ b/pay/retry.py",
        "@@ -3,1 +4,1 @@",
        "-LIMIT = 3",
        "+LIMIT = 4",
    ]
    assert excerpt.diff.splitlines() == lines == cited.store.verify().results[1].diff.splitlines()


def test_code_that_was_cited_before_its_commit_has_a_diff_too(project):
    project.change("LIMIT = 3", "LIMIT = 4")
    project.store.add("Limit", cite="pay/retry.py::LIMIT")
    project.commit()
    project.change("LIMIT = 4", "LIMIT = 5")
    assert "-LIMIT = 4\n+LIMIT = 5" in project.store.verify().results[0].diff


class TestRememberedVerdicts:
    @pytest.fixture
    def states(self, cited):
        def settled():
            time.sleep(0.05)  # A verdict on a file that changed just now is not remembered.
            found = cited.states()
            assert cited.states() == found
            return found[0]

        return settled

    def test_each_edit_is_seen_wherever_it_is_made(self, cited, states):
        text = (cited.folder / "pay/retry.py").read_text()
        cited.write({"other.py": "", "pay/retry.py": ""})
        assert states() == "gone"
        cited.write({"other.py": text})
        assert states() == "moved other.py#L7-L9"
        cited.write({"other.py": ""})
        assert states() == "gone"
        cited.write({"new/file.py": text.replace("2**", "3**")})
        assert states() == "changed new/file.py#L7-L9"
        cited.write({"pay/retry.py": text})
        assert states() == "fresh pay/retry.py#L7-L9"

    def test_unchanged_files_are_not_read_again(self, cited, states, monkeypatch):
        cited.change("2**", "3**")
        expected = states()
        monkeypatch.delattr("gitmem.citations.roots.CodeRoot.read")
        assert cited.states()[0] == expected == "changed pay/retry.py#L7-L9"

    def test_damage_costs_only_time(self, cited, states):
        expected, own = states(), cited.store.path / ".git/gitmem"
        damaged = [*own.rglob("verdicts*"), *own.rglob("sightings.json")]
        assert len(damaged) == 2
        for file in damaged:
            file.write_bytes(b"\xff[" * 500)
        assert states() == expected


def test_the_command_line(cited):
    cli = Cli(cited.folder)
    cited.store.edit("limit", set={"title": "50%: a,b\n::error::x"})
    cited.change("LIMIT = 3", "\nLIMIT = 4")
    shown = cli("verify", status=1).stdout
    assert "moved      fact/key  pay/retry.py#L7-L9 → pay/retry.py#L8-L10" in shown
    assert "+LIMIT = 4" in shown and shown.endswith("2 citations: 1 moved, 1 changed\n")
    error, notice, _ = cli("verify", "--format", "github", status=1).stdout.splitlines()
    assert error.startswith("::error file=pay/retry.py,line=4,endLine=4,title=Memory fact/limit ")
    assert "::50%25: a,b" in error and notice.startswith("::notice file=pay/retry.py,line=8,")
    assert ids(cli.json("review", "--stale")) == ["fact/limit"]
    found = cli.json("verify", "--update", status=1)
    assert [one["state"] for one in found["results"]] == ["fresh", "changed"]
    assert ids(cli.json("why", "pay/retry.py:9")) == ["fact/key"]


def test_a_new_user_can_see_a_memory_of_the_sample_go_stale(tmp_path):
    store = Store.init(tmp_path / "demo", sample=True)
    assert {one.state for one in store.verify().results} == {"fresh", "unchecked"}
    assert "-                key=uuid4()," in store.verify("new-key-per-retry").results[0].diff
    file = store.path / "src/stock/substitute.py"
    file.write_text(file.read_text().replace("min(", "max("))
    assert ids(store.list(stale=True)) == ["fact/substitution-price-rule"]
