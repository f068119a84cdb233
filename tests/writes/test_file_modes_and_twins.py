import os
import stat
from contextlib import nullcontext

import pytest
from support import git, write

from gitmem import Conflict, Store, files

TWINS = {"d/caf\u00e9.md": "First text", "d/cafe\u0301.md": "Second text"}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


@posix
@pytest.mark.parametrize("wanted", [0o600, 0o755])
def test_a_file_takes_its_mode_wherever_it_is_moved(store, tmp_path, wanted):
    write(store.path, {"d/a.md": "A"})
    (store.path / "d/a.md").chmod(wanted)
    store.mv("d/", "e")
    assert mode(store.path / "e/a.md") == wanted
    store.undo()
    assert mode(store.path / "d/a.md") == wanted
    other = Store.init(tmp_path / "other")
    store.mv("d/a", to_store=other.path)
    assert mode(other.path / "d/a.md") == wanted
    assert git(other.path, "status", "--porcelain") == ""


def test_names_that_differ_only_in_unicode_form_are_both_kept(store, tmp_path):
    write(store.path, TWINS)
    if len(os.listdir(store.path / "d")) < 2:
        pytest.skip("this disk takes the two names for one")
    with pytest.raises(Conflict, match="two files"):
        store.mv("d/", "e")
    store.export(tmp_path / "bundle", format="okf")
    for folder in (store.path, tmp_path / "bundle"):
        texts = [file.read_text("utf-8") for file in folder.glob("d/caf*")]
        assert sorted(text.split()[-2] for text in texts) == ["First", "Second"]


@pytest.mark.parametrize(("code", "attempts"), [(32, 3), (None, 1)])
def test_a_file_is_replaced_once_windows_lets_go_of_it(tmp_path, monkeypatch, code, attempts):
    def replace(source, target):
        calls.append(target)
        if len(calls) < 3:
            error = PermissionError(13, "In use")
            error.winerror = code
            raise error
        os.rename(source, target)

    calls, folder = [], tmp_path / "folder"
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(PermissionError) if code is None else nullcontext():
        files.replace_file(str(folder / "a.md"), b"A")
    assert (len(calls), os.listdir(folder)) == (attempts, ["a.md"] if code else [])
