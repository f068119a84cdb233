"""Inputs that trip up tools of this kind, each with a few of its relatives."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import code_repository, git, ids, write

from gitmem import Conflict, GitmemError, Store


def targets(store, name):
    return [link.target for link in store.show(name).links]


def test_a_title_with_a_colon_and_a_hash_reads_back(cli):
    added = cli.json("add", "Evict early.", "--title", "Cache: drop #2 first")
    assert cli.json("show", added["id"])["title"] == "Cache: drop #2 first"


def test_titles_that_look_like_yaml_read_back(store):
    titles = ["- dash", "[a, b]", "{a: b}", "'one'", 'say "hi"', "*star", "null", "a\\b", "%x", "|"]
    for number, title in enumerate(titles):
        assert store.show(store.add(f"Text {number}", title=title).id).title == title


def test_scalars_stay_the_text_that_was_typed(store):
    header = "title: 2031-04-05\ntags: [no, 1.10, 0123]\nport: 0x1F\nat: 12:30\non: off"
    write(store.path, {"a.md": f"---\n{header}\n---\n"})
    memory = store.show("a")
    assert (memory.title, memory.tags) == ("2031-04-05", ("no", "1.10", "0123"))
    assert [memory.fields[key] for key in ("port", "at", "on")] == ["0x1F", "12:30", "off"]


@pytest.mark.parametrize("header", ['title: "open', "tags: [a, b", "title: a: b", "a: *nowhere"])
def test_a_broken_header_refuses_a_tag_but_stays_searchable(store, header):
    text = f"---\n{header}\n---\nwalrus".encode()
    write(store.path, {"a.md": text})
    with pytest.raises(GitmemError, match=r"^a\.md:[23]: "):
        store.edit("a", tag="x")
    assert store.raw("a") == text
    assert ids(store.search("walrus")) == ["a"]


@pytest.mark.parametrize(
    "lines", ["zone: eu  # why\narea: [a, b]\n", "# top\nb: 'x'\n\na: >\n  folded\n  text\n"]
)
def test_setting_a_field_leaves_the_other_lines(store, lines):
    write(store.path, {"a.md": f"---\n{lines}---\nx"})
    store.edit("a", set={"status": "done"})
    assert store.raw("a").decode() == f"---\n{lines}status: done\n---\nx"


def test_an_edit_keeps_the_byte_order_mark_and_crlf(store):
    write(store.path, {"a.md": "\ufeff---\r\ntitle: Kiln\r\n---\r\nx"})
    store.edit("a", set={"status": "hot"}, replace=("x", "y\nz"))
    assert store.raw("a").decode() == "\ufeff---\r\ntitle: Kiln\r\nstatus: hot\r\n---\r\ny\r\nz"


def test_a_new_header_goes_after_the_byte_order_mark(store):
    write(store.path, {"a.md": "\ufeffx\r\n"})
    store.edit("a", set={"status": "hot"})
    assert store.raw("a").decode().startswith("\ufeff---\r\nstatus: hot\r\n---\r\n")
    assert store.show("a").body == "x"


def test_any_title_gets_a_portable_file_inside_the_store(store):
    titles = ["Read/write split", "../up", "Nul", "語" * 120, "🐛", "🔥", "COM1.txt", "a?b*", "..."]
    added = [store.add(f"Text {n}", title=title).id for n, title in enumerate(titles)]
    assert [store.show(name).title for name in added] == titles
    names = os.listdir(store.path / "fact")
    assert len({name.casefold() for name in names}) == len(titles)
    for name in names:
        assert len(name.removesuffix(".md").encode()) <= 80
        assert not re.search(r'(?i)[<>:"/\\|?*]|^\.|^(nul|com1)\.', name)


@pytest.mark.parametrize("title", ["build  Cache", " BUILD CACHE ", "Build\u00a0cache"])
def test_a_taken_title_is_a_conflict_that_names_its_holder(store, title):
    store.add("It is warm.", title="Build cache")
    with pytest.raises(Conflict, match="fact/build-cache"):
        store.add("It is cold.", title=title)
    assert store.show("build-cache").body == "It is warm."
    assert store.list().total == 1


@pytest.mark.parametrize(
    ("file", "link"), [("cafe\u0301", "caf\u00e9"), ("caf\u00e9", "CAFE\u0301")]
)
def test_links_resolve_across_unicode_forms(store, file, link):
    write(store.path, {f"{file}.md": "x", "a.md": f"[[{link}]]"})
    assert targets(store, "a") == ["caf\u00e9"]
    assert [back.source for back in store.show(link).backlinks] == ["a"]


def test_a_name_matches_whole_segments_only(store):
    write(store.path, {"plan.md": "", "backplan.md": "", "plan-old.md": "", "a.md": "[[plan]]"})
    assert targets(store, "a") == ["plan"]
    assert store.check().problems == ()


def test_a_dot_in_a_name_is_not_an_extension(store):
    write(store.path, {"v1.md": "", "v1.2.md": "", "a.md": "[[v1.2]]"})
    assert targets(store, "a") == ["v1.2"]


def test_a_shared_name_resolves_by_path_and_warns_otherwise(store):
    files = {"api/setup.md": "", "web/setup.md": "", "api/a.md": "[s](./setup.md)"}
    write(store.path, {**files, "top.md": "[[setup]]"})
    assert targets(store, "api/a") == ["api/setup"]
    [problem] = store.check().problems
    assert (problem.path, problem.code, problem.severity) == ("top.md", "ambiguous-link", "warning")
    assert "api/setup, web/setup" in problem.message


@pytest.mark.parametrize(
    "body",
    [
        "Open with `[[`, close with `]]`; see [[pool]].",
        "```sh\nif [[ -f x ]]; then :; fi\n```\n[[pool]]",
        "~~~\n[a](b.md)\n~~~\n``a ` [[c]]`` [[pool]]",
    ],
)
def test_code_holds_no_links(store, body):
    write(store.path, {"pool.md": "", "a.md": body})
    assert targets(store, "a") == ["pool"]


def test_headings_are_found_by_slug_and_by_text(store):
    write(store.path, {"a.md": "## Retry budget\n[r](#retry-budget) [[#Retry budget]]\n[[#Nope]]"})
    assert [(one.line, one.code) for one in store.check().problems] == [(3, "broken-link")]


def test_a_rename_keeps_brackets_and_anchor_and_leaves_attachments(store):
    write(store.path, {"old one.md": "# Top", "a.md": "[x](<old one.md#top>) [m](guide.pdf)"})
    store.mv("old one", "new one")
    assert store.raw("a") == b"[x](<new one.md#top>) [m](guide.pdf)"


def test_punctuation_in_a_query_is_only_text(cli, store):
    write(store.path, {"a.md": "OPS-42 std::vec --force don't", "b.md": "Unrelated words"})
    for query in ("OPS-42", "std::vec", "--force", "don't"):
        assert ids(cli.json("search", query)) == ["a"]
    for query in ("vec*", "(vec", 'vec"', "title:vec", "NOT vec", "vec^2~", "\\vec"):
        assert ids(store.search(query)) == ["a"]
    for query in ("*", "", '""', "()", "\0", "%"):
        assert ids(store.search(query)) == []


@pytest.mark.parametrize(
    ("body", "query"),
    [
        ("数据库连接超时", "连接"),
        ("数据库连接超时", "连接失败"),
        ("データベースの接続がタイムアウト", "接続"),
        ("데이터베이스 연결이 끊김", "연결"),
        ("使用Redis缓存", "redis"),
    ],
)
def test_words_are_found_in_scripts_without_spaces(store, body, query):
    write(store.path, {"a.md": body, "b.md": "天气很好"})
    assert ids(store.search(query)) == ["a"]


def test_eight_processes_append_to_one_memory(cli, store):
    name = store.add("Lines", title="Shared").id
    lines = [f"line {number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda line: cli("edit", name, "--append", line), lines))
    assert sorted(filter(None, store.show(name).body.splitlines())) == ["Lines", *lines]
    assert git(store.path, "status", "--porcelain") == ""


def test_gits_lock_is_named_and_left_alone(cli, store):
    lock = store.path / ".git/index.lock"
    lock.touch()
    assert "index.lock" in cli.error("add", "Blocked", status=4)["message"]
    assert lock.exists()
    assert store.list().total == 0
    lock.unlink()
    assert git(store.path, "status", "--porcelain") == ""
    assert git(store.path, "rev-list", "--count", "HEAD") == "1"


def test_outside_edits_are_seen_at_once(store):
    path = store.show(store.add("Plain", title="Note").id).path
    write(store.path, {"save.tmp": "walrus"})
    os.replace(store.path / "save.tmp", store.path / path)
    assert ids(store.search("walrus")) == ["fact/note"]
    git(store.path, "rm", "-qf", path)
    assert ids(store.search("walrus")) == []


def test_reading_a_clone_leaves_nothing_to_commit(store, tmp_path):
    name = store.add("Walrus facts").id
    git(tmp_path, "clone", "-q", store.path, "clone")
    clone = Store.open(tmp_path / "clone")
    assert ids(clone.search("walrus")) == ids(clone.list()) == [clone.show(name).id]
    assert clone.check().ok and clone.diff(name).diff and not clone.status().uncommitted
    assert git(clone.path, "rev-parse", "HEAD") == git(store.path, "rev-parse", "HEAD")
    assert git(clone.path, "status", "--porcelain", "--ignored") == ""


def test_a_worktree_shares_its_projects_scope_and_a_namesake_does_not(tmp_path, monkeypatch):
    git(code_repository(tmp_path / "a/app"), "worktree", "add", "-q", tmp_path / "fix1")
    code_repository(tmp_path / "b/app")
    personal, scopes = Store.open(personal=True), []
    for folder in ("fix1", "a/app", "b/app"):
        monkeypatch.chdir(tmp_path / folder)
        scopes.append(personal.show(personal.add(f"Saved in {folder}").id).scope)
    assert scopes == ["app", "app", "app-2"]


def test_a_newer_fact_shows_the_older_as_similar_and_can_supersede_it(store):
    old = store.add("CI runs Python 3.11").id
    new = store.add("CI runs Python 3.13")
    assert new.similar == (old,)
    store.link(new.id, "supersedes", old)
    assert ids(store.search("python")) == [new.id]


def test_a_misspelt_name_gets_a_suggestion_and_no_write(cli, store):
    write(store.path, {"pool.md": "x"})
    assert cli.error("edit", "pol", "--append", "x", status=3)["hint"] == "Did you mean pool?"
    assert git(store.path, "status", "--porcelain") == "?? pool.md"
    assert store.raw("pool") == b"x"


def test_one_fact_in_five_spellings_is_one_memory(store):
    texts = ["Tabs are wide", "tabs are wide", " TABS  are wide\n", "Tabs\tare\nwide"]
    results = [store.add(text) for text in [*texts, "Tabs are wide\r\n"]]
    assert {result.id for result in results} == {"fact/tabs-are-wide"}
    assert [result.changed for result in results] == [True, False, False, False, False]
