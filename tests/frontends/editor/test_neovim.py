import json
import shutil
import subprocess
from pathlib import Path

from frontends.editor.editor import make_store
from frontends.editor.programs import NOTES, environment, program
from support import ROOT


def test_hover_goto_completion_rename_and_actions(tmp_path, home):
    store, _ = make_store(tmp_path / "notes", NOTES)
    (home / ".config/nvim/lsp").mkdir(parents=True)
    shutil.copy(ROOT / "lsp/nvim/gitmem.lua", home / ".config/nvim/lsp")
    command = [program("nvim"), "--headless", "-l", Path(__file__).with_name("session.lua")]
    done = subprocess.run(
        command, cwd=store.path, env=environment(), capture_output=True, timeout=200
    )
    assert done.returncode == 0, done.stderr.decode()
    seen = json.loads(done.stdout)
    assert "The pool" in seen.pop("hover")
    assert seen == {
        "jumped": ["pool.md", "## Limits"],
        "diagnostic": "[[the p]] names no memory",
        "renames_code": False,
        "completed": "語 [[pool]]",
    }
    assert store.show("a").body == "🐛 [[connections#Limits]]\n語 [[connections]]"
    log = store.log("db/connections").results
    assert [(one.action, one.reason) for one in log[:2]] == [
        ("retire", "We use a proxy"),
        ("commit", "We use a proxy"),
    ]
    assert log[-2].subject == "Move pool to db/connections"
