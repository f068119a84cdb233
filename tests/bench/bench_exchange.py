"""Importing a generated store's memories, beside the first index of the same memories."""

import json
import statistics

from harness import GITMEM, arguments, make_store, measure, scratch_home, verdict

BOUND = 2


def as_entities(export, target):
    """The same memories as the MCP memory server would hold them."""
    with export.open() as lines, target.open("w") as file:
        for line in map(json.loads, lines):
            entity = {"type": "entity", "name": line["id"], "entityType": line["type"]}
            print(json.dumps({**entity, "observations": [line["body"]]}), file=file)


def main():
    options = arguments(__doc__, runs=1)
    with scratch_home() as home:
        store = make_store(home / "store", options.count, edits=0)
        floor = statistics.median(measure(store, GITMEM, "reindex")[0] for _ in range(options.runs))
        print(f"first index of {options.count:,} memories   {floor:5.1f} s")
        for target in ("all.jsonl", "bundle"):
            seconds, megabytes = measure(store, GITMEM, "export", home / target)
            print(f"export {target:22} {seconds:5.1f} s {megabytes:4.0f} MB")
        as_entities(home / "all.jsonl", home / "memory.jsonl")
        sources = {"jsonl": "all.jsonl", "markdown": "store", "mcp-memory": "memory.jsonl"}
        for name, source in sources.items():
            rounds = []
            for number in range(options.runs):
                measure(home, GITMEM, "--json", "init", empty := home / f"{name}-{number}")
                rounds.append(measure(empty, GITMEM, "import", home / source))
            seconds, megabytes = map(statistics.median, zip(*rounds, strict=True))
            ratio = seconds / floor
            print(
                f"import {name:22} {seconds:5.1f} s {megabytes:4.0f} MB"
                f"   {ratio:.2f} times (bound {BOUND}: {verdict(ratio <= BOUND)})"
            )
        indexed = measure(empty, GITMEM, "search", "retry")[0]
        again = measure(empty, GITMEM, "import", home / source)[0]
        print(f"  then the first search {indexed:.1f} s, and importing again {again:.1f} s")


if __name__ == "__main__":
    main()
