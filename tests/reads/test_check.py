import pytest
from support import ids, write


@pytest.mark.parametrize(
    ("content", "line", "code", "severity"),
    [
        ("---\na: 1\nb: c: d\n---\n", 3, "frontmatter", "error"),
        ("café".encode("latin-1"), 1, "encoding", "error"),
        ("text".encode("utf-16"), 1, "encoding", "error"),
        ("x" * (2**20 + 1), 1, "too-large", "error"),
        ("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n", 2, "conflict-markers", "error"),
        ("---\ncreated: 03/04/2026\n---\n", 2, "bad-value", "warning"),
        ("---\nconfidence: 7\n---\n", 2, "bad-value", "warning"),
        ("one\n\n[[nowhere]]", 3, "broken-link", "warning"),
        ("[x](nowhere.md)", 1, "broken-link", "warning"),
        ("[[good#Nowhere]]", 1, "broken-link", "warning"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_file_is_one_problem_and_spoils_no_other(store, content, line, code, severity):
    write(store.path, {"bad.md": content, "good.md": "walrus"})
    report = store.check()
    found = [(one.path, one.line, one.code, one.severity) for one in report.problems]
    assert found == [("bad.md", line, code, severity)]
    assert (report.ok, store.check(strict=True).ok) == (severity == "warning", False)
    assert ids(store.search("walrus")) == ["good"]


def test_attachments_urls_and_blocks_are_no_problem(store):
    text = "![[pic.png]] ![p](img/pic.png) [w](https://x.example/a.md) [m](mailto:a@b.c) [[b#^k]]"
    write(store.path, {"a.md": text, "b.md": "Said once. ^k", "img/pic.png": b"\x89"})
    assert store.check().problems == ()


def test_a_cycle_of_supersedes_warns_and_hides_nothing(store):
    write(store.path, {"a.md": "- supersedes [[b]]", "b.md": "- supersedes [[a]]"})
    assert [one.path for one in store.check().problems] == ["a.md", "b.md"]
    assert store.list().total == 2


def test_a_link_to_a_deleted_memory_says_so(store):
    store.rm(store.add("Pool").id)
    write(store.path, {"a.md": "[[pool]]"})
    assert store.check().problems[0].message == "[[pool]] names fact/pool, which was deleted"
