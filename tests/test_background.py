import subprocess
import sys

from support import ids, until

from gitmem.background import run_detached
from gitmem.vcs.locks import exclusive


def test_a_detached_command_outlives_its_starter_and_holds_none_of_its_pipes(store):
    script = "from gitmem.background import run_detached; run_detached(['add', 'Late'], '.')"
    with exclusive(store._gateway.layout.write_lock):  # The command cannot end meanwhile.
        starter = [sys.executable, "-c", script]
        subprocess.run(starter, cwd=store.path, capture_output=True, check=True, timeout=60)
    until(lambda: ids(store.list()) == ["fact/late"])


def test_a_command_that_cannot_start_is_no_error(tmp_path):
    assert not run_detached(["status"], str(tmp_path / "gone"))
