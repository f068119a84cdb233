"""How the cost of reading, checking and moving links grows when there are ten times as many.

The figures are seconds of this process's CPU time, without that of git. Each starts with no cache.
"""

import time

from harness import arguments, scratch_home, verdict

from gitmem import Store

BOUND = 15


def repeated(count):
    return {"a.md": "A", "big.md": "[[a]] " * 40 * count}


def broken(count):
    return {"a.md": "A", "big.md": "[[gone]]\n" * 20 * count}


def ambiguous(count):
    files = {f"f{number}/index.md": "An index." for number in range(count)}
    return {"a.md": "A"} | files | {f"n{number}.md": "[[index]] [[a]]" for number in range(count)}


def anchored(count):
    headings = "".join(f"## Part {number}\n" for number in range(5 * count))
    return {"a.md": headings, "big.md": "".join(f"[[a#Part {n}]]\n" for n in range(5 * count))}


def misspelt(count):
    return {"a.md": "A"} | {f"note-{n}.md": f"[[noto-{n + 1}]]" for n in range(count)}


def costs(folder, files):
    store = Store.init(folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    for work in (store.check, store.tidy, lambda: store.mv("a", "b")):
        started = time.process_time()
        work()
        yield time.process_time() - started


def main():
    count = arguments(__doc__, count=300).count
    with scratch_home() as home:
        list(costs(home / "warm", repeated(1)))
        for make in (repeated, broken, ambiguous, anchored, misspelt):
            small, large = (
                list(costs(home / f"{make.__name__}{n}", make(n))) for n in (count, 10 * count)
            )
            for name, one, ten in zip(("check", "tidy", "mv"), small, large, strict=True):
                ratio = ten / one
                print(
                    f"{make.__name__:10} {name:6} {one:6.2f} s {ten:6.2f} s {ratio:5.1f} times"
                    f" (bound {BOUND}: {verdict(ratio <= BOUND)})",
                    flush=True,
                )


if __name__ == "__main__":
    main()
