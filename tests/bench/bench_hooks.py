"""Times the hooks, with the session's server and alone, beside `import json, socket`.

One memory in twenty cites a function of the project, and twenty are rules with globs. `--embed`
adds the model, which takes minutes for each thousand memories.
"""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from harness import GITMEM, arguments, compare, importing, make_store, measure, scratch_home

from gitmem import Store

FRAME = "<gitmem-notes>"
FUNCTIONS_A_FILE = 5
FACT = "Refund webhooks arrive twice, so the ledger ignores a repeated refund id"
ASKED = "why does the ledger ignore a repeated refund id from the webhooks?"
COMMON = "after the deploy the queue worker hits a timeout, can you check the retry config and test"


def make_project(project, count):
    (project / "src").mkdir(parents=True)
    cited = []
    for number in range(count // 20 // FUNCTIONS_A_FILE):
        names = [f"job_{number}_{n}" for n in range(FUNCTIONS_A_FILE)]
        code = (f"def {name}(rows):\n    return load(rows, '{name}')\n\n\n" for name in names)
        (project / f"src/m{number}.py").write_text("".join(code))
        cited += [f"src/m{number}.py::{name}" for name in names]
    (project / "src/plain.py").write_text("LIMIT = 1\n")
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        measure(project, "git", *step)
    store = make_store(project / ".gitmem", count)
    (store / "code").mkdir()
    for number, source in enumerate(cited):
        (store / f"code/c{number}.md").write_text(f"---\nsources: ['{source}']\n---\nJob {number}")
    for number in range(20):
        (store / f"code/r{number}.md").write_text(f"---\napplies_to: web{number}/**\n---\nRule")
    for command in (["init"], ["commit"], ["verify", "--update"], ["add", FACT], ["search", "a"]):
        measure(project, GITMEM, *command)


def timed(project, command, event, expected):
    started = time.perf_counter()
    printed = subprocess.check_output(command, cwd=project, input=json.dumps(event), text=True)
    took = time.perf_counter() - started
    assert expected is None or (expected in printed if expected else not printed), printed
    return took


def hooks(project, runs, label, tool_bound=None, prompt_bound=None):
    def tool(name, **given):
        return {"hook_event_name": "PostToolUse", "tool_name": name, "tool_input": given}

    def prompt(text):
        return {"hook_event_name": "UserPromptSubmit", "prompt": text}

    print(label)
    for name, bound, event, expected in (
        ("a file, silent", tool_bound, tool("Read", file_path="src/plain.py"), ""),
        ("a command, silent", tool_bound, tool("Bash", command="npm run lint"), ""),
        ("a file, told", None, tool("Read", file_path="src/m0.py"), FRAME),
        ("a prompt, told", prompt_bound, prompt(ASKED), "efund"),
        ("a prompt of common words", prompt_bound, prompt(COMMON), None),
    ):

        def ours(number, event=event, expected=expected, name=name):
            # Commands share a session, as the first of a session has more to do.
            session = f"{label} {name} {'' if expected == '' else number}"
            event = {**event, "session_id": session, "cwd": str(project)}
            return timed(project, (GITMEM, "hook", "claude-code"), event, expected)

        floor = importing("json, socket")
        compare(f"  {name}", bound, runs, lambda _, f=floor: timed(project, f, {}, ""), ours)


@contextmanager
def serving(project):
    with subprocess.Popen([GITMEM, "mcp"], cwd=project, stdin=subprocess.PIPE):
        time.sleep(5)  # For its first scan.
        yield


def main():
    options = arguments(__doc__, embed=True)
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    with scratch_home() as home:
        make_project(project := home / "project", options.count)
        print(f"{Store.open(project).list().total:,} memories, {options.runs} runs")
        hooks(project, options.runs // 3, "alone")
        with serving(project):
            hooks(project, options.runs, "with the server", 1.5, 2.5)
        if options.embed:
            measure(project, GITMEM, "embed")
            hooks(project, options.runs // 3, "alone, with the model")
            with serving(project):
                hooks(project, options.runs, "with the server and the model", 1.5, 3.5)


if __name__ == "__main__":
    main()
