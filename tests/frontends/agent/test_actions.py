"""What an agent is told at the moment that it opens a file, searches, or runs a command."""

import json
import time

import pytest
from support import Cli, write

from gitmem import Store

NAMES = ("alpha", "bravo", "charlie", "delta")
CODE = "".join(f"def {name}():\n    return '{name} value'\n\n\n" for name in NAMES)


@pytest.fixture
def after(fire, project):
    """The text told after a tool's call, by default in a session of its own."""
    sessions = iter(range(1000))

    def run(tool, given, response=None, session=None):
        event = {"hook_event_name": "PostToolUse", "cwd": str(project), "tool_name": tool}
        event |= {"session_id": session or f"s{next(sessions)}", "tool_input": given}
        output = fire("claude-code", {**event, "tool_response": response})
        return output["hookSpecificOutput"]["additionalContext"] if output else ""

    return run


def in_full(text):
    return [name for name in NAMES if f"> Reason of {name}" in text]


def test_the_memories_on_the_lines_are_told_and_the_rest_named(store, project, after):
    write(project, {"src/x.py": CODE})
    for name in NAMES:
        store.add(f"Reason of {name}", title=f"On {name}", cite=f"src/x.py::{name}")
    file, edit = str(project / "src/x.py"), "return 'charlie value'"
    patch = f"*** Begin Patch\n*** Update File: src/x.py\n@@\n-    old\n+    {edit}\n*** End Patch"
    shell = [
        "sed -n '9,11p' src/x.py",
        "cd src && nl -ba x.py | sed -n 9,+1p",
        "/bin/bash -lc 'cd src && sed -n 9,11p x.py'",
        "cat src/x.py | awk 'NR>=9 && NR<=10'",
        "head -10 src/x.py | tail -2",
        "tail -n +9 src/x.* | head -n 2",
        "tail -8 src/x.py | head -2",
        "bash -lc 'sed -n 9,11p src/x.py'",
    ]
    for tool, given, *response in [
        ("Read", {"file_path": file, "offset": 9, "limit": 3}),
        ("read_file", {"file_path": "src/x.py", "start_line": 10, "end_line": "12"}),
        ("Edit", {"file_path": file, "old_string": "old", "new_string": edit}),
        ("MultiEdit", {"file_path": file, "edits": [{"new_string": edit}]}),
        ("apply_patch", {"command": patch}),
        *(("Bash", {"command": command}) for command in shell),
        ("Bash", {"command": "grep -n charlie src/x.py"}, {"stdout": f"10:    {edit}"}),
        ("Bash", {"command": "grep value src/x.py | head -3"}, f"    {edit}\n"),
        ("Bash", {"command": "cat src/x.py | grep charlie"}, f"    {edit}\n"),
        ("Grep", {"pattern": "charlie", "path": file}, {"content": "9:def charlie():"}),
    ]:
        text = after(tool, given, *response)
        assert in_full(text) == ["charlie"], given
        assert text.index("charlie") < text.index("On bravo") < text.index("On alpha"), given
    assert in_full(after("Read", {"file_path": file})) == list(NAMES)
    for command in (
        r"Get-Content src\x.py -Head 2",
        r'powershell.exe -NoProfile -Command "Set-Location .\src; gc x.py -Head 2"',
        r"cmd /c type src\x.py | head -2",
        r"Set-Location -Path .\src\; Get-Content x.py | Select-Object -First 2",
        r"cd /d src && type x.py -TotalCount 2",
        r"pushd src; gc ..\src\*.py -Head 3 | select -Skip 1",
        r"gc src\x.py -Head 3 | Select-Object -Last 2",
    ):
        assert in_full(after("PowerShell", {"command": command})) == ["alpha"], command

    after("Read", {"file_path": file, "limit": 2}, session="one")
    assert in_full(after("Read", {"file_path": file, "offset": 12}, session="one")) == ["delta"]


def test_a_search_of_many_files_tells_only_what_it_matched(store, project, after):
    write(project, {"src/x.py": CODE})
    for name in NAMES:
        store.add(f"Reason of {name}", cite=f"src/x.py::{name}")
    store.add("Format with ruff", applies_to="*.py")
    for tool, given, response in [
        ("Bash", {"command": "rg -n bravo"}, "src/x.py:5:def bravo():\nsrc/x.py-7-"),
        ("Bash", {"command": "find . | xargs -r grep -n bravo"}, "./src/x.py:5:def bravo():"),
        ("Bash", {"command": "git grep bravo"}, "src/x.py:def bravo():"),
        ("Bash", {"command": "rg --heading -n bravo src"}, "src/x.py\n5:def bravo():"),
        ("Grep", {"pattern": "bravo"}, {"content": f"{project}/src/x.py:6:  x = {{1:2:3}}"}),
        ("grep_search", {"dir_path": "src"}, {"llmContent": "---\nFile: x.py\nL5: def bravo():"}),
        ("grep_search", {"query": "bravo"}, f'<match path="{project}/src/x.py" line=5>'),
    ]:
        text = after(tool, given, response)
        assert in_full(text) == ["bravo"] and "alpha" not in text and "ruff" not in text, response
    assert after("Bash", {"command": "grep -rl bravo ."}, "./src/x.py") == ""


def test_a_rule_is_told_whole_and_once_on_a_matching_file(store, project, after, days_pass):
    rule = "Handlers never log request bodies.\n\n" + "They may hold card numbers. " * 60 + "Ever."
    memory = store.add(rule, applies_to=["src/**/*.py", "!src/generated"]).id
    Store.open(personal=True).add("Prefer early returns", applies_to="*.py", scope="global")
    for other in ("README.md", "src/generated/a.txt", str(project.parent / "src/a.txt")):
        assert after("Read", {"file_path": other}) == ""
    assert "Handlers" not in after("Read", {"file_path": "src/generated/api.py"})
    days_pass(3000)
    text = after("Write", {"file_path": "src/api/new.py", "content": ""}, session="one")
    assert "Ever." in text and "early returns" in text
    assert after("Read", {"file_path": "src/pay.py"}, session="one") == ""
    write(project, {"src/pay.py": "changed\n"})
    assert not store.show(memory).stale


@pytest.mark.anyio
async def test_remember_takes_globs_and_why_gives_the_rule(store, connected):
    async with connected() as agent:
        await agent("remember", text="No floats for money", applies_to="src/*.py", when="Pricing")
        assert "No floats" in await agent("why", path="src/pay.py::charge")
        assert "No floats" not in await agent("why", path="README.md")
    fields = store.show("no-floats-for-money").fields
    assert (fields["applies_to"], fields["when"]) == (["src/*.py"], "Pricing")


def test_a_procedure_is_named_when_its_command_runs(store, after):
    steps = "Run `npm run build`, then scripts/ship.sh, and git push --tags.\n\n```\npytest -x\n```"
    store.add(f"Release steps\n\n{steps}", type="procedure")
    store.add("`make docs` is slow, and so is `git status`")
    for command in [
        "npm run build",
        "cd src && CI=1 timeout 60 npm run build -- --watch 2>&1 | tail",
        "git add -A\ngit push origin main",
        "./scripts/ship.sh staging",
        ".venv/bin/pytest tests",
        "uv run pytest",
        "python3 -m pytest -q",
        "bash scripts/ship.sh",
        "git -C src push",
    ]:
        text = after("Bash", {"command": command})
        assert "procedure/release-steps: Release steps" in text and "--tags" not in text, command
    for command in [
        "npm run test",
        "npm run build:docs",
        "git -C src status",
        "make docs",
        "echo npm run build",
        "git commit -F - <<'EOF'\nnpm run build\nEOF",
        "grep pytest src/pay.py",
        json.dumps({"not": "a command'"}),
    ]:
        assert after("Bash", {"command": command}) == "", command


def test_a_file_that_held_no_cited_code_is_looked_at_again(store, project, after):
    def told_of(path):
        time.sleep(0.1)  # What is found in files that are newer than this is not kept.
        return in_full(after("Read", {"file_path": path}))

    write(project, {"src/x.py": CODE, "src/y.py": "", "src/z.py": ""})
    assert told_of("src/x.py") == []
    store.add("Reason of alpha", cite="src/x.py::alpha")
    assert (told_of("src/y.py"), told_of("src/x.py")) == ([], ["alpha"])
    write(project, {"src/x.py": "", "src/y.py": CODE})
    assert told_of("src/y.py") == ["alpha"]
    write(project, {"src/y.py": ""})
    assert told_of("src/z.py") == []
    write(project, {"src/z.py": CODE})
    assert told_of("src/z.py") == ["alpha"]


def test_why_gives_a_rule_whose_glob_was_typed_with_the_projects_path(store, project):
    rule = store.add("No floats for money", applies_to=f"{project}/src/*.py").id
    assert [(one.id, one.resource) for one in store.why("src/pay.py:1").rules] == [
        (rule, "/src/*.py")
    ]
    assert Cli(project)("why", "src/pay.py").stdout.split("\n")[1] == "  applies to /src/*.py"
    store.retire(rule, reason="Decimals came")
    assert store.why("src/pay.py").rules == ()
