"""Times the prompt hook beside `search`, the other hooks, and a warm MCP `recall`."""

import json
import os
import statistics
import subprocess
import time

import anyio
from harness import GITMEM, arguments, compare, make_store, measure, needle, scratch_home, verdict
from mcp import Client, StdioServerParameters

from gitmem import Store

RECALL_BOUND_MS = 20
FRAME = "<gitmem-notes>"
QUESTION = "when do we retry the deploy"


def timed(store, command, expected, event=None):
    started = time.perf_counter()
    stdin = json.dumps({**(event or {}), "cwd": str(store)})
    printed = subprocess.check_output((GITMEM, *command), cwd=store, input=stdin, text=True)
    took = time.perf_counter() - started
    assert expected in printed, f"{command} did not print {expected}: {printed}"
    return took


def hook(store, expected, name, session, **fields):
    event = {"hook_event_name": name, "session_id": session, **fields}
    return timed(store, ("hook", "claude-code"), expected, event)


def hooks(store, word, runs):
    prompt = f"what do we know of {word} and {Store.open(store).search(word).results[0].title}?"
    compare(
        "prompt hook, delivering",
        1.2,
        runs,
        lambda _: timed(store, ("search", prompt, "--json"), "results"),
        lambda number: hook(store, FRAME, "UserPromptSubmit", f"s{number}", prompt=prompt),
    )
    read = {"tool_name": "Read", "tool_input": {"file_path": str(store / "app.py")}}
    for label, expected, name, fields in (
        ("session start hook", "remember", "SessionStart", {"source": "startup"}),
        ("file hook, silent", "", "PostToolUse", read),
    ):
        times = [hook(store, expected, name, f"t{n}", **fields) for n in range(runs // 3 + 1)]
        print(f"{label:28} {statistics.median(times) * 1000:5.0f} ms")


async def recalls(store, word, runs):
    server = StdioServerParameters(command=GITMEM, args=["mcp"], cwd=store, env=dict(os.environ))
    started = time.perf_counter()
    async with Client(server) as client:
        await client.list_tools()
        print(f"{'server start, to tool list':28} {(time.perf_counter() - started) * 1000:5.0f} ms")
        await anyio.sleep(3)  # For its first scan.
        for name, query in (("one rare word", word), ("a question", QUESTION)):
            times = []
            for _ in range(runs * 3):
                started = time.perf_counter()
                result = await client.call_tool("recall", {"query": query})
                times.append((time.perf_counter() - started) * 1000)
                assert FRAME in result.content[0].text, result
            median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"{f'warm recall, {name}':28} {median:5.1f} ms   p95 {p95:.1f} ms"
                f"   (bound {RECALL_BOUND_MS}: {verdict(median < RECALL_BOUND_MS)})"
            )


def global_needle(store, first):
    """The word of a memory that an agent in no project may be told."""
    words = map(needle, range(first, first + 100))
    return next(word for word in words if Store.open(store).context(word).results)


def main():
    options = arguments(__doc__)
    with scratch_home() as home:
        store = make_store(home / "store", options.count)
        measure(store, GITMEM, "trust")
        measure(store, GITMEM, "reindex")
        print(f"{options.count:,} memories, trusted, {options.runs} runs; the floor is `search`")
        word = global_needle(store, options.count // 2)
        hooks(store, word, options.runs)
        anyio.run(recalls, store, word, options.runs)


if __name__ == "__main__":
    main()
