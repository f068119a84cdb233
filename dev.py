"""Sets up a fresh clone and runs something in it. Needs only Python 3.11 and git.

python3 dev.py setup    only install
python3 dev.py demo     search, correct and trace a memory of the sample store
python3 dev.py test     run the tests; further arguments go to pytest
python3 dev.py lint     run ruff, mypy, import-linter and deptry
python3 dev.py bench    run the benchmarks, or those named, such as `speed`
"""

import hashlib
import os
import shlex
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"

DEMO = (
    'search "how are retries made safe?" --limit 1',
    'edit provider-dedup-window --replace "24 hours" "12 hours" -m "Tillwren shortened it"',
    "log provider-dedup-window",
    "undo",
)


def run(program: str, *arguments: str | Path, folder: Path = ROOT) -> None:
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=folder):
        sys.exit(status)


def set_up() -> None:
    """Install the locked dependencies and gitmem into .venv, unless they are there."""
    sources = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    wanted, stamp = hashlib.sha256(sources).hexdigest(), ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv ...", file=sys.stderr, flush=True)
    venv.create(ENVIRONMENT, with_pip=True, clear=True)
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    run("python", *install, "--requirement", LOCK)
    run("python", *install, "--no-deps", "--no-build-isolation", "--editable", ROOT)
    stamp.write_text(wanted)


def setup(arguments: Sequence[str]) -> None:
    print(f"gitmem is {PROGRAMS / 'gitmem'}")


def demo(arguments: Sequence[str]) -> None:
    (ROOT / ".demo").mkdir(exist_ok=True)
    store = Path(tempfile.mkdtemp(prefix="larder-", dir=ROOT / ".demo"))
    for line in ("init --sample .", *DEMO):
        print(f"\n$ gitmem {line}", flush=True)
        run("gitmem", "--store", store, *shlex.split(line), folder=store)
    print(f"\nTo go on: cd {os.path.relpath(store)} && {PROGRAMS / 'gitmem'} list")


def test(arguments: Sequence[str]) -> None:
    run("python", "-m", "pytest", "--numprocesses=auto", *arguments)


def lint(arguments: Sequence[str]) -> None:
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports")
    run("deptry", "gitmem", "lsp/gitmem_lsp")


def bench(arguments: Sequence[str]) -> None:
    scripts = {path.stem: path for path in sorted((ROOT / "tests" / "bench").glob("bench_*.py"))}
    named = [name for name in arguments if f"bench_{name}" in scripts]
    for stem in [f"bench_{name}" for name in named] or scripts:
        print(f"\n## {stem.removeprefix('bench_')}", flush=True)
        run("python", scripts[stem], *(word for word in arguments if word not in named))


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (setup, demo, test, lint, bench)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("gitmem needs Python 3.11 or later.")
    set_up()
    tasks[sys.argv[1]](sys.argv[2:])
