import pytest
from support import git, write

from gitmem import SecretFound, Store

TOKEN = "ghp_" + "a1" * 18


def history(store):
    return git(store.path, "log", "--all", "-p")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda store: store.add(f"Use {TOKEN}"),
        lambda store: store.add("Key", set={"token": TOKEN}),
        lambda store: store.add("Key", reason=TOKEN),
        lambda store: store.edit("a", append=TOKEN),
        lambda store: store.edit("a", cite=f"https://{TOKEN}@x.example"),
        lambda store: store.mv("a", TOKEN),
        lambda store: store.config("commit_prefix", TOKEN),
        lambda store: store.snapshot(TOKEN),
        lambda store: store.sync(reason=TOKEN),
        lambda store: Store.open(store.path, origin=TOKEN).add("Key"),
        lambda store: Store.init(store.path.parent / "new", session=TOKEN),
    ],
    ids=[
        "body",
        "header",
        "reason",
        "append",
        "source",
        "name",
        "setting",
        "snapshot",
        "sync",
        "origin",
        "init",
    ],
)
def test_no_write_lets_a_token_into_history(store, attempt):
    write(store.path, {"a.md": "A"})
    with pytest.raises(SecretFound) as caught:
        attempt(store)
    assert TOKEN not in caught.value.message + history(store)


def test_talk_about_secrets_is_fine(store):
    assert store.add("password: hunter2 is bad; tokens start with ghp_; sha " + "ab" * 20).changed


def test_an_allowed_secret_does_not_block_later_writes(store):
    store.add(TOKEN, title="Fixture", allow_secret=True)
    store.edit("fixture", append="It is fake.")
    store.mv("fixture", "fake")
    assert store.undo().changed
    with pytest.raises(SecretFound):
        store.edit("fixture", append=TOKEN.replace("1", "2"))


def test_bringing_a_deleted_secret_back_must_be_allowed_again(store):
    store.rm(store.add(TOKEN, title="Fixture", allow_secret=True).id)
    with pytest.raises(SecretFound):
        store.undo()
    assert store.restore("fixture", allow_secret=True).changed


def test_commit_names_and_leaves_a_hand_edit_with_a_secret(store):
    write(store.path, {"bad.md": TOKEN, "good.md": "x"})
    result = store.commit()
    assert (result.ids, result.held) == (("good",), ("bad.md",))
    assert TOKEN not in history(store)
    assert store.commit(allow_secret=True).ids == ("bad",)


def test_init_leaves_a_note_with_a_secret_out_of_the_baseline(tmp_path):
    write(tmp_path / "notes", {"bad.md": TOKEN, "good.md": "x"})
    store = Store.init(tmp_path / "notes")
    assert store.initialized.held == ("bad.md",)
    assert TOKEN not in history(store)


def test_editing_the_secret_out_never_commits_it(store):
    write(store.path, {"a.md": f"Use {TOKEN}"})
    with pytest.raises(SecretFound):
        store.edit("a", tag="x")
    store.edit("a", replace=(TOKEN, "the vault"))
    assert TOKEN not in history(store)


def test_rm_keeps_an_uncommittable_text_locally_and_promises_no_history(store):
    write(store.path, {"a.md": TOKEN})
    notes = " ".join(store.rm("a").notes)
    local = (store.path / ".git/gitmem/local").rglob("*")
    assert TOKEN.encode() in [file.read_bytes() for file in local if file.is_file()]
    assert TOKEN not in history(store)
    assert "History keeps" not in notes


def test_a_move_that_would_commit_another_files_secret_names_that_file(store):
    write(store.path, {"a.md": "", "keys.md": f"[[a]]\n{TOKEN}"})
    with pytest.raises(SecretFound, match=r"line 2 of keys\.md"):
        store.mv("a", "b")


def test_a_token_in_a_utf16_file_is_held_back(store):
    write(store.path, {"key.md": ("ghp_" + "a1" * 18).encode("utf-16")})
    assert store.commit().held == ("key.md",)


def test_a_token_in_a_file_name_reaches_no_commit(store, tmp_path):
    write(store.path, {f"{TOKEN}.md": "A", f"{TOKEN}/b.png": "B", "c.md": "C", "d.md": "D"})
    (store.path / "link").symlink_to(TOKEN)
    assert store.commit().held == (f"{TOKEN}.md",)
    assert len(store.snapshot().held) == len(store.backup(tmp_path / "bundle").held) == 3
    with pytest.raises(SecretFound):
        store.edit(TOKEN, append="More")
    assert TOKEN not in history(store)
    store.commit(allow_secret=True)
    assert store.mv(TOKEN + ".md", "clean").changed


def test_a_setting_that_is_held_back_is_not_committed_as_a_prefix(store):
    write(store.path, {"gitmem.toml": f'format = 1\ncommit_prefix = "{TOKEN}"\n'})
    with pytest.raises(SecretFound):
        store.add("Harmless")
    assert TOKEN not in history(store)
