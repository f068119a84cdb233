"""Times the first index, `search`, `context`, `tidy` and `add` beside their floors."""

import shutil
import subprocess

from harness import (
    GITMEM,
    arguments,
    compare,
    importing,
    make_store,
    measure,
    needle,
    needle_in,
    scratch_home,
    seconds,
    settle,
    verdict,
)


def first_index(store, count):
    took, peak = measure(store, GITMEM, "reindex")
    print(
        f"{'first index':28} {took:5.1f} s    {count / took:,.0f} memories a second"
        f"   {peak:.0f} MB (bound 300: {verdict(peak < 300)})"
    )


def searches(store, word, runs):
    def floor(_):
        return seconds(store, importing("click, json, sqlite3, tantivy"), ("git", "status"))

    for name, query in (("one rare word", word), ("a question", "when do we retry the deploy")):
        command = GITMEM, "search", query, "--json"
        compare(f"search, {name}", 1.7, runs, floor, lambda _, it=command: seconds(store, it))


def recalls(store, word, runs):
    measure(store, GITMEM, "trust")
    for name, prompt in (("told", f"what is {word} for?"), ("silent", "thanks, continue")):
        told = subprocess.check_output([GITMEM, "context", prompt, "--scope", "shop"], cwd=store)
        assert bool(told) == (name == "told")
        search, context = ((GITMEM, verb, prompt, "--json") for verb in ("search", "context"))
        compare(
            f"context, {name}",
            1.2,
            runs,
            lambda _, it=search: seconds(store, it),
            lambda _, it=context: seconds(store, (*it, "--scope", "shop")),
        )
    took, peak = measure(store, GITMEM, "tidy", "--json")
    print(f"{'tidy':28} {took:5.1f} s    {peak:.0f} MB")


def adds(store, plain, runs):
    def text(number):
        return f"The webhook worker {number} needs a longer timeout after release {number * 7919}."

    def floor(number):
        (plain / "fact" / f"new-{number}.md").write_text(text(number))
        git = ("git", "add", f"fact/new-{number}.md"), ("git", "commit", "-qm", "Add")
        return seconds(plain, importing("click, pygit2"), *git)

    compare("add", 2, runs, floor, lambda n: seconds(store, (GITMEM, "add", text(n), "--json")))


def main():
    options = arguments(__doc__)
    with scratch_home() as home:
        store = make_store(home / "store", options.count)
        plain = shutil.copytree(store, home / "plain")
        settle(plain)
        print(f"{options.count:,} memories, 2,000 edit commits, {options.runs} runs")
        first_index(store, options.count)
        searches(store, needle(options.count // 2), options.runs)
        recalls(store, needle_in(store, "shop"), options.runs)
        adds(store, plain, options.runs)


if __name__ == "__main__":
    main()
