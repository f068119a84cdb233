"""The examples in the README and the docs run, and the reference names all that is public."""

import os
import pty
import re
import subprocess
import sys

import click
import pytest
from support import PROGRAM, ROOT

import gitmem
from gitmem.frontends.cli.root import gitmem as root_command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES[1:])
END = "-- end of command --"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text("utf-8"))


def on_a_terminal(commands):
    """What each command shows, when one shell runs them in turn, 100 columns wide."""
    script = "\n".join(["set -e", "stty cols 100", *(f"{line}\necho {END}" for line in commands)])
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "NO_COLOR": "1", "GIT_PAGER": "cat"}
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(["bash", "-c", script], env=env, **streams) as shell:
        os.close(terminal)
        shown = b""
        while chunk := read_some(screen):
            shown += chunk
    os.close(screen)
    assert shell.returncode == 0, shown.decode()
    # A progress bar is drawn over, and then erased.
    text = re.sub(r"[^\n]*\r\x1b\[K\x1b\[\?25h", "", shown.decode()).replace("\r\n", "\n")
    return text.split(f"{END}\n")[:-1]


def read_some(descriptor):
    try:
        return os.read(descriptor, 4096)
    except OSError:
        return b""


def steady(output):
    """Without what differs from run to run: hashes, times, and the name of the git user."""
    output = re.sub(r"\b[0-9a-f]{7,40}\b", "HASH", output)
    output = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "TIME", output)
    output = re.sub(r"\d+ \w+ old", "AGE", output)
    return re.sub(r"human:Ada( Tester)?", "USER", output).split()


def test_the_readme_shows_what_its_commands_print_and_its_python_runs():
    (transcript,) = blocks("README.md", "console")
    steps = [step.partition("\n") for step in re.split(r"(?m)^\$ ", transcript)[1:]]
    shown = on_a_terminal([command for command, _, _ in steps])
    assert [steady(output) for output in shown] == [steady(output) for _, _, output in steps]

    (program,) = blocks("README.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.startswith("decision/retries-reuse-idempotency-key Checkout retries reuse")


def test_the_python_page_example_runs():
    (program,) = blocks("docs/python.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.startswith("fact/the-carrier-allows-10-requests-a-second ")


@pytest.mark.parametrize("name", root_command.list_commands(click.Context(root_command)))
def test_the_reference_has_each_command_and_its_flags(name):
    command = root_command.get_command(click.Context(root_command), name)
    flags = [flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"]
    assert [word for word in (f"`{name}", *flags) if word not in MANUAL] == []


def test_the_manual_has_each_public_name_and_method():
    methods = [name for name in dir(gitmem.Store) if not name.startswith("_")]
    assert [
        name for name in (*gitmem.__all__, *methods) if not re.search(rf"\b{name}\b", MANUAL)
    ] == []
    assert [getattr(gitmem, name).__name__ for name in gitmem.__all__] == gitmem.__all__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
    for path, heading in re.findall(r"\]\(([\w/.-]+)#?([\w-]*)\)", prose):
        assert (target := page.parent / path).exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}" in target.read_text("utf-8").lower()
