from support import git, ids, write


def test_only_markdown_outside_dot_folders(store):
    paths = ["index.md", "a/log.md", ".obsidian/x.md", "a/.trash/y.md", "z.txt", "dir.md/in.md"]
    write(store.path, dict.fromkeys(paths, "x"))
    assert sorted(ids(store.list())) == ["a/log", "dir.md/in", "index"]


def test_git_ignore_rules_apply_as_soon_as_they_change(store):
    write(store.path, dict.fromkeys(["a.md", "b.md", "sub/c.md", "sub/d.md"], "walrus"))
    assert store.list().total == 4
    write(store.path, {".gitignore": "a.md", "sub/.gitignore": "c*", ".git/info/exclude": "b.md"})
    assert ids(store.search("walrus")) == ["sub/d"]
    (store.path / ".gitignore").unlink()
    assert sorted(ids(store.list())) == ["a", "sub/d"]


def test_the_users_global_ignore_file_applies(store, home):
    write(home, {".config/git/ignore": "*.private.md\n"})
    write(store.path, {"a.private.md": "", "b.md": ""})
    assert ids(store.list()) == ["b"]


def test_a_tracked_file_is_a_memory_whatever_gitignore_says(store):
    write(store.path, {".gitignore": "a.md\n", "a.md": "x"})
    assert ids(store.list()) == []
    git(store.path, "add", "-f", "a.md")
    assert ids(store.list()) == ["a"]


def test_the_ignore_setting_hides_files_without_deleting_them(store):
    write(store.path, {"templates/day.md": "[[{{date}}]]", "x.draw.md": "", "a.md": "[[x.draw]]"})
    store.commit()
    store.config("ignore", "templates/, *.draw.md")
    assert (ids(store.list()), ids(store.list(deleted=True))) == (["a"], [])
    assert (store.check().problems, store.commit().changed) == ((), False)
    store.config("ignore", unset=True)
    assert store.list().total == 3


def test_symbolic_links_are_not_followed(store, tmp_path):
    write(tmp_path, {"outside/x.md": "walrus", "store/real.md": "walrus"})
    links = {"file.md": "../outside/x.md", "folder": "../outside", "loop": ".", "no.md": "none"}
    for name, target in links.items():
        (store.path / name).symlink_to(target)
    assert ids(store.search("walrus")) == ["real"]
    assert store.commit().ids == ("real",)
