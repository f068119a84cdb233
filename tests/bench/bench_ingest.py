"""Times `ingest` and `query`, and scores traced calls against those that a real run makes.

The code is this Python's standard library, without its tests, and gitmem's own.
"""

import inspect
import linecache
import os
import re
import shutil
import statistics
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path

from harness import GITMEM, arguments, make_store, measure, needle, scratch_home, seconds, settle

PARSE_ONLY = """
import pathlib, tree_sitter, tree_sitter_python
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
for file in pathlib.Path().rglob("*.py"):
    parser.parse(file.read_bytes())
"""
OPEN_ONLY = "import ladybug; ladybug.Connection(ladybug.Database()).execute('RETURN 1')"
LEFT_OUT = ("test", "tests", "idle_test", "site-packages", "__pycache__", "*.so", "*.a", "*.whl")


def project(source, folder):
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns(*LEFT_OUT))
    seconds(folder, ("git", "init", "-q"), ("git", "add", "."), ("git", "commit", "-qm", "Start"))
    settle(folder)
    return folder


def report(name, took, floor_name, floor, more=""):
    print(f"{name:34} {took:6.2f} s   {floor_name} {floor:.2f} s   {more}")


def median(runs, folder, *commands):
    return statistics.median(seconds(folder, *commands) for _ in range(runs))


def ingests(home, runs):
    code = project(sysconfig.get_path("stdlib"), home / "library")
    seconds(code, (GITMEM, "init", "--json"))
    lines = sum(file.read_bytes().count(b"\n") for file in code.rglob("*.py"))
    took, peak = measure(code, GITMEM, "ingest", "--json")
    floor = seconds(code, (sys.executable, "-c", PARSE_ONLY))
    size = f"{lines:,} lines, {lines / took:,.0f} a second, {peak:.0f} MB"
    report("first ingest", took, "parsing alone", floor, size)
    ingest, floor = (GITMEM, "ingest", "--json"), median(runs, code, (GITMEM, "list", "--json"))
    report("ingest, nothing changed", median(runs, code, ingest), "`list`", floor)
    for name, line in (("a call added", "main()"), ("a function added", "def added(): ...")):
        with (code / "json/tool.py").open("a") as file:
            file.write(f"{line}\n")
        report(f"ingest, {name}", seconds(code, ingest), "`list`", floor)
    search = GITMEM, "search", "parse a quoted header", "--type", "Function", "--json"
    report("search --type Function", median(runs, code, search), "`list`", floor)


def queries(home, count, runs):
    store = make_store(home / "store", count, edits=0)
    seconds(store, (GITMEM, "search", needle(1), "--json"))
    floor = median(runs, store, (sys.executable, "-c", OPEN_ONLY), (GITMEM, "list", "--json"))
    query = GITMEM, "query", "MATCH (x)-[:depends_on]->(y) RETURN count(*)", "--json"
    floor_name = "the engine's start and `list`"
    took, peak = measure(store, *query)
    report(f"query after a change, at {count:,}", took, floor_name, floor, f"{peak:.0f} MB")
    report("query again", median(runs, store, query), floor_name, floor)


def observed_calls(package, work):
    """From a file and a name called in it, by line, to the files and functions that answered."""
    seen = defaultdict(set)

    def note(frame, event, _):
        callee, caller = frame.f_code, frame.f_back
        if event == "call" and not callee.co_flags & inspect.CO_GENERATOR and caller:
            place = caller.f_code.co_filename, caller.f_lineno, callee.co_name
            if place[0].startswith(package) and callee.co_filename.startswith(package):
                seen[place].add((caller.f_code.co_qualname, callee.co_filename, callee.co_qualname))

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return {
        (file, line, name): answers
        for (file, line, name), answers in seen.items()
        if re.search(rf"\b{re.escape(name)}\(", linecache.getline(file, line))
    }


def accuracy(home):
    import gitmem

    package = os.path.dirname(gitmem.__file__)
    code = project(package, home / "own/gitmem")

    def work():
        store = gitmem.Store.init(home / "sample", sample=True)
        store.edit(store.search("retries").results[0].id, append="See [[deploy]].")
        store.undo(), store.check(), store.status(), store.log(), store.show("deploy")

    calls = observed_calls(package, work)
    store = gitmem.Store.open(home / "sample")
    store.ingest(code)
    rows = store.query("MATCH (a)-[:calls]->(b) RETURN a.id, b.id", limit=0).rows
    traced = defaultdict(set)
    for source, target in rows:
        traced[source, re.split(r"[:.]", target)[-1]].add(target)

    def id_of(file, qualified):
        name = ".".join(step for step in qualified.split(".") if step[0] != "<")
        return f"code:gitmem/{Path(file).relative_to(package)}" + f"::{name}" * bool(name)

    pairs = defaultdict(set)
    for (file, _, name), answers in calls.items():
        for caller, *callee in answers:
            pairs[id_of(file, caller), name].add(id_of(*callee))
    right = sum(bool(traced[site] & ran) for site, ran in pairs.items())
    wrong = sum(bool(traced[site]) for site in pairs) - right
    score = f"{right / len(pairs):.1%} traced, {wrong} traced to another function"
    print(f"{'calls that a run of gitmem makes':34} {len(pairs):6}     {score}")


def main():
    options = arguments(__doc__, runs=5)
    with scratch_home() as home:
        ingests(home, options.runs)
        queries(home, options.count, options.runs)
        accuracy(home)


if __name__ == "__main__":
    main()
