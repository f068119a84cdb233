import pytest
from support import git, write

from gitmem import GitmemError, InvalidInput, Store


def test_a_shared_setting_is_a_commit_that_keeps_comments(store):
    write(store.path, {"gitmem.toml": "\ufeff# Ours\r\nformat = 1  # keep\r\n"})
    result = store.config("commit-prefix", "docs:")
    text = (store.path / "gitmem.toml").read_bytes().decode()
    assert text == '\ufeff# Ours\r\nformat = 1  # keep\r\ncommit_prefix = "docs:"\r\n'
    assert (result.value, result.commit) == ("docs:", git(store.path, "rev-parse", "HEAD"))
    assert not store.config("commit_prefix", "docs:").changed
    store.add("Pool")
    assert git(store.path, "log", "-1", "--format=%s") == "docs: Add fact/pool"


def test_a_local_setting_stays_out_of_git_and_of_clones(store, tmp_path):
    git(tmp_path, "clone", "-q", store.path, "clone")
    clone = Store.open(tmp_path / "clone")
    assert (store.config("trusted").value, clone.config("trusted").value) == (True, False)
    result = clone.config("trusted", "true")
    assert (result.value, result.commit, result.settings[0].where) == (True, None, "local")
    assert git(clone.path, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("colour", "x"),
        ("commit", "never"),
        ("format", "2"),
        ("code_root", "/"),
        ("code_root", ".."),
        ("ignore", "!"),
        ("ignore", "templates\\"),
    ],
)
def test_a_bad_setting_is_refused(store, key, value):
    with pytest.raises(InvalidInput):
        store.config(key, value)
    assert (store.path / "gitmem.toml").read_text() == "format = 1\n"


def test_a_glob_with_brackets_is_kept_as_typed(store):
    for glob in ("[Tt]emplates/", "[Tt]mp[0-9]"):
        assert store.config("ignore", glob).value == (glob,)


def test_a_hand_typed_glob_that_cannot_be_read_is_named(store):
    write(store.path, {"gitmem.toml": "format = 1\nignore = ['templates\\']\n"})
    with pytest.raises(GitmemError, match="templates"):
        store.list()


def test_settings_are_read_in_any_case(store):
    write(store.path, {"gitmem.toml": 'Format = "1"\nCOMMIT = "Manual"\n'})
    assert store.add("Pool").commit is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "format 2"),
        ("commit = manual", "not valid TOML"),
        ('code_root = "../.."', "outside the work tree"),
        ("format = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_an_unusable_settings_file_names_the_cause(store, text, cause):
    write(store.path, {"gitmem.toml": text})
    with pytest.raises(GitmemError, match=cause):
        Store.open(store.path)


def test_going_back_to_auto_commits_what_waited(store):
    store.config("commit", "manual")
    store.add("Pool")
    store.config("commit", "auto")
    assert git(store.path, "status", "--porcelain") == ""
    assert store.log("pool").results[0].action == "add"
