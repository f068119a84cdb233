from support import code_repository, write

from gitmem import Store

NOTE = """\
---
sources:  # where from
  # the loop
  - resource: src/a.py#L1-L2  # see the second line
    title: The loop
  - https://example.com/a  # the ticket
tags:
  - db  # main
  - "Smith, John"
---
Body
"""


def test_a_corrected_source_and_a_new_tag_change_only_their_own_bytes(tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "project"))
    write(".", {"src/a.py": "a = 1\nb = 2\nc = 3\n", "src/b.py": "d = 4\n"})
    store = Store.init()
    write(store.path, {"note.md": NOTE})
    store.edit("note", uncite="src/a.py#L1-L2", cite="src/a.py#L1-L1")
    store.edit("note", uncite="src/a.py#L1-L1", cite="src/a.py#L2-L3")
    store.edit("note", set={"tags": 'db, "Smith, John", ops'})
    lines = store.raw("note").decode().splitlines(keepends=True)
    pin_keys = ("    project:", "    commit:", "    pin:", "    clues:")
    expected = NOTE.replace("L1-L2", "L2-L3").replace('John"\n', 'John"\n  - ops\n')
    assert "".join(line for line in lines if not line.startswith(pin_keys)) == expected
    cited = store.cited_code("note")[0]
    assert (cited.state, cited.now) == ("fresh", "src/a.py#L2-L3")

    store.edit("note", uncite=["src/a.py#L2-L3", "https://example.com/a"], cite="src/b.py")
    text = store.raw("note").decode()
    assert text.startswith("---\nsources:  # where from\n") and "The loop" not in text
    assert [one.resource for one in store.cited_code("note")] == ["src/b.py"]
