"""The wheel holds all that the program needs away from the checkout."""

import os
import subprocess
import sys
import zipfile

from support import ROOT


def test_the_wheel_runs_the_sample_by_itself(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={tmp_path}",
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("gitmem_store-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"gitmem/py.typed", "gitmem_lsp/py.typed"} <= set(archive.namelist())
        archive.extractall(tmp_path / "site")

    program = (
        "import gitmem; print(gitmem.__file__);"
        "print(gitmem.Store.init('demo', sample=True).search('idempotency retries').results[0].id)"
    )
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert printed.splitlines() == [
        str(tmp_path / "site/gitmem/__init__.py"),
        "decision/retries-reuse-idempotency-key",
    ]
