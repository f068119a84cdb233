"""100,000 memories: the first index beside that of 10,000; reads under `watch` beside rg."""

import json
import shutil
import statistics
import subprocess
import sys
import time

from harness import (
    GITMEM,
    arguments,
    compare,
    make_store,
    measure,
    needle_in,
    scratch_home,
    seconds,
    verdict,
)


def first_indexes(small, large):
    """The small one is timed before and after, as a machine's speed drifts."""
    runs = [measure(store, GITMEM, "reindex") for store in (small, small, large, small, small)]
    took, peak = runs.pop(2)
    base = statistics.median(seconds for seconds, _ in runs)
    print(
        f"{'first index':28} {took:5.1f} s    a tenth of it {base:.1f} s   {took / base:.1f} times"
        f" (bound 12: {verdict(took <= 12 * base)})"
        f"   {peak:.0f} MB (bound 1000: {verdict(peak < 1000)})"
    )


def prompt_hook(store, word, number):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": f"s{number}", "cwd": str(store)}
    payload = json.dumps({**event, "prompt": f"what is {word} for?"}).encode()
    started = time.perf_counter()
    told = subprocess.check_output([GITMEM, "hook", "claude-code"], input=payload, cwd=store)
    took = time.perf_counter() - started
    assert b"<gitmem-notes>" in told
    return took


def reads(store, runs):
    word = needle_in(store, "global")
    search = GITMEM, "search", word, "--json"

    def ripgrep(_):
        return seconds(store, ("rg", "-j2", "-l", word, "."))

    print(f"{'search, alone':28} {min(seconds(store, search) for _ in range(3)) * 1000:5.0f} ms")
    with subprocess.Popen([GITMEM, "watch"], cwd=store, stderr=subprocess.DEVNULL) as watch:
        try:
            time.sleep(10)
            compare("search, with watch", 0.25, runs, ripgrep, lambda _: seconds(store, search))
            compare(
                "prompt hook, with watch",
                0.25,
                runs,
                ripgrep,
                lambda n: prompt_hook(store, word, n),
            )
        finally:
            watch.terminate()


def main():
    options = arguments(__doc__, count=100_000, runs=20)
    if not shutil.which("rg"):
        sys.exit("This needs ripgrep.")
    with scratch_home() as home:
        small = make_store(home / "small", options.count // 10)
        large = make_store(home / "large", options.count)
        print(f"{options.count:,} memories, 2,000 edit commits, {options.runs} runs")
        first_indexes(small, large)
        measure(large, GITMEM, "trust")
        reads(large, options.runs)


if __name__ == "__main__":
    main()
