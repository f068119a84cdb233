"""A store that the first release wrote opens whole. Never write these two files anew.

`format-1.export` is its repository, and `format-1.json` is what that release read from it.
"""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest
from support import git, ids

from gitmem import Store

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "format-1.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    git(tmp_path, "init", "-q", "old")
    stream = (HERE / "format-1.export").read_bytes()
    subprocess.run(
        ["git", "-C", tmp_path / "old", "fast-import", "--quiet"], input=stream, check=True
    )
    git(tmp_path / "old", "reset", "-q", "--hard")
    return Store.open(tmp_path / "old")


def within(recorded, now):
    """What is read now, without the keys that later releases have added."""
    if isinstance(recorded, dict):
        return {key: within(value, now[key]) for key, value in recorded.items()}
    if isinstance(recorded, list):
        return [within(*pair) for pair in zip(recorded, now, strict=True)]
    return now


def test_every_memory_and_its_history_read_as_they_did(old):
    now = {
        "memories": [asdict(old.show(one)) for one in ids(old.list(inactive=True, sort="title"))],
        "log": [asdict(entry) for entry in old.log().results],
    }
    assert within(RECORDED, now) == RECORDED
    assert git(old.path, "status", "--short") == ""


def test_it_can_be_searched_written_and_restored(old):
    assert ids(old.search("釉薬", inactive=True)) == [old.show("glaze").id]
    assert old.restore("a-passing-thought").changed
    assert git(old.path, "log", "-1", "--format=%s").startswith("memory: Restore")


def test_an_op_id_of_that_release_is_still_answered_without_a_write(old):
    again = old.add("CI runs Python 3.11", tag=("ci",), op_id="first")
    assert again.commit in [one["commit"] for one in RECORDED["log"]]
    assert git(old.path, "rev-parse", "HEAD") == RECORDED["log"][0]["commit"]
