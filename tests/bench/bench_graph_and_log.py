"""Times the full SVG, and `log` in a history of 50,000 commits beside `show`."""

import json
import subprocess

from harness import (
    GITMEM,
    arguments,
    compare,
    make_store,
    measure,
    scratch_home,
    seconds,
    verdict,
)

COMMITS = 50_000
SVG_SECONDS = 30


def ask(store, *command):
    return json.loads(subprocess.check_output([GITMEM, *command, "--json"], cwd=store))


def drawing(store):
    took, peak = measure(store, GITMEM, "graph", "--format", "svg", "--limit", "0")
    summary = ask(store, "graph", "--limit", "0")["summary"]
    print(
        f"{'the full SVG':28} {took:5.1f} s    {summary['nodes']:,} nodes, {summary['edges']:,}"
        f" edges, {peak:.0f} MB (bound {SVG_SECONDS} s: {verdict(took < SVG_SECONDS)})"
    )


def logs(store, runs):
    name = ask(store, "log", "--limit", "1")["results"][0]["ids"][0]

    def show(_):
        return seconds(store, (GITMEM, "show", name, "--json"))

    compare(
        "log ID beside show",
        1.5,
        runs,
        show,
        lambda _: seconds(store, (GITMEM, "log", name, "--json")),
    )
    compare("log beside show", 1.5, runs, show, lambda _: seconds(store, (GITMEM, "log", "--json")))


def main():
    options = arguments(__doc__, runs=15)
    with scratch_home() as home:
        store = make_store(home / "store", options.count, edits=COMMITS)
        print(f"{options.count:,} memories, {COMMITS:,} edit commits, {options.runs} runs")
        print(f"{'first read':28} {seconds(store, (GITMEM, 'list', '--json')):5.1f} s")
        logs(store, options.runs)
        drawing(store)


if __name__ == "__main__":
    main()
