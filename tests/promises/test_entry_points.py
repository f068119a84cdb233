"""Scripts and git configs that earlier releases wrote name two modules, which must not move."""

import subprocess
import sys

from support import write


def python(*arguments):
    return subprocess.run([sys.executable, "-P", *arguments], capture_output=True, text=True)


def test_a_script_that_is_already_installed_still_starts():
    done = python("-c", "from gitmem.cli import main; main()", "--version")
    assert (done.returncode, done.stdout.split()[:1]) == (0, ["gitmem"])


def test_the_merge_driver_in_a_clones_git_config_still_merges(home):
    sides = {"base": "[a]", "ours": "[a, b]", "theirs": "[a, c]"}
    write(home, {name: f"---\ntags: {tags}\n---\nKiln\n" for name, tags in sides.items()})
    done = python("-m", "gitmem.sharing.driver", *sides, "kiln.md")
    assert (done.returncode, done.stderr) == (0, "")
    assert (home / "ours").read_text() == "---\ntags: [a, c, b]\n---\nKiln\n"
