import json
import time

import pytest

PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "amber"}
READ = {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"path": "a.py"}}


@pytest.mark.parametrize(
    ("command", "event"),
    [
        *((command, None) for command in ("search amber", "list", "show amber", "log")),
        *(("hook claude-code", event) for event in (PROMPT, READ)),
    ],
)
def test_a_read_of_an_unchanged_store_loads_neither_libgit2_nor_yaml(store, cli, command, event):
    store.add("Amber")
    time.sleep(0.1)  # A file that was written within the clock's grain is read again.
    store.search("amber")
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    report = cli(*command.split(), stdin=json.dumps(event), env=env).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert loaded & {"sqlite3", "pygit2", "yaml"} == {"sqlite3"}
