"""Replays a project's releases under cited memories, accepts each time, and counts the reviews.

By default it is httpx, with the 35 model-written memories of `httpx_memories.json`. For
`--releases`, such as `flask==2.2.0 flask==2.3.0` or `rxjs@7.0.0 rxjs@7.8.1`, each function of the
first gets a memory that says only its name. Releases are taken with `pip` or `npm`.
"""

import argparse
import ast
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from bench_citations import fetched
from citation_fates import functions
from citation_scoring import commit_version
from harness import scratch_home, verdict

from gitmem import Store

HTTPX = "0.23.0 0.23.1 0.23.2 0.23.3 0.24.0 0.24.1 0.25.0 0.25.1 0.25.2 0.26.0 0.27.0 0.27.1"
HTTPX += " 0.27.2 0.28.0 0.28.1"


def every_function(folder):
    yield from ((one.place, one.name) for one in functions(folder) if one.name)
    for file in sorted(folder.rglob("*.py")):
        for top in ast.parse(file.read_bytes()).body:
            is_class = isinstance(top, ast.ClassDef)
            for one in top.body if is_class else [top]:
                if isinstance(one, ast.FunctionDef | ast.AsyncFunctionDef):
                    name = f"{top.name}.{one.name}" if is_class else one.name
                    yield f"{file.relative_to(folder)}::{name}", name


def replay(project, releases, memories, show_minor):
    commit_version(project, releases[0])
    store, totals = Store.init(project / ".gitmem"), Counter()
    for number, (cite, text) in enumerate(memories.items()):
        (store.path / f"m{number}.md").write_text(f"---\nsources: ['{cite}']\n---\n\n{text}\n")
    store.commit()
    store.verify(update=True, diff=False)
    for release in releases[1:]:
        commit_version(project, release)
        results = store.verify().results
        kinds = Counter("minor" if one.minor else one.state for one in results)
        totals += kinds
        counts = (f"{kinds[kind]:4} {kind}" for kind in ("changed", "gone", "minor"))
        print(f"{release.name:24}", *counts, flush=True)
        for one in results:
            if one.minor and show_minor:
                print(f"{one.resource}\n{one.diff}")
            if one.state == "gone":
                store.retire(one.id, reason="Its code is gone")
            elif one.state == "changed" and not one.minor:
                store.review(one.id, "accept")
        store.accept_minor()
        assert store.verify(diff=False).ok
    return totals["changed"] + totals["gone"], totals["minor"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--releases", nargs="+", metavar="RELEASE")
    parser.add_argument("--show-minor", action="store_true", help="print their diffs, to be read")
    options = parser.parse_args()
    names = options.releases or [f"httpx=={version}" for version in HTTPX.split()]
    with tempfile.TemporaryDirectory() as downloads:
        releases = [fetched(Path(downloads), name) for name in names]
        if options.releases:
            memories = dict(every_function(releases[0]))
        else:
            written = json.loads(Path(__file__).with_name("httpx_memories.json").read_text())
            memories = {f"httpx/{cite}": text for cite, text in written.items()}
        with scratch_home() as scratch:
            os.chdir(scratch)
            reviews, minor = replay(scratch / "project", releases, memories, options.show_minor)
    share = minor / max(reviews + minor, 1)
    print(f"{len(memories)} memories went stale {reviews + minor} times; {reviews} were not minor.")
    print(f"That is {share:.0%} fewer reviews (target a third: {verdict(share >= 1 / 3)}).")


if __name__ == "__main__":
    main()
