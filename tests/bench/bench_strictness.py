"""Edits real files at random, and counts the changes of meaning that pass as current.

The files are those under the folders given, or else under this Python and the page's
`node_modules`. Each language has an independent reader: see `citation_readers.py`.
"""

import argparse
import random
import sysconfig
from collections import defaultdict
from pathlib import Path

from citation_readers import READERS, trials
from harness import verdict

FOLDERS = [*{sysconfig.get_path(one) for one in ("stdlib", "purelib", "include")}]
FOLDERS.append(Path(__file__).parents[2] / "web" / "node_modules")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", default=FOLDERS)
    parser.add_argument("--files", type=int, default=20, help="of each language")
    parser.add_argument("--edits", type=int, default=50, help="for each file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=READERS, metavar="SUFFIX")
    options = parser.parse_args()
    pick, found = random.Random(options.seed), defaultdict(list)
    for file in sorted(one for folder in options.folders for one in Path(folder).rglob("*.*")):
        if file.suffix in options.only and file.is_file() and 300 < file.stat().st_size < 8000:
            found[file.suffix].append(file)
    for suffix, files in sorted(found.items()):
        chosen, changes, missed = pick.sample(files, min(options.files, len(files))), 0, 0
        for file in chosen:
            text = file.read_text("utf-8-sig", "replace")
            for edit, passed in trials(suffix, text, options.edits, pick):
                changes += 1
                missed += bool(passed)
                if passed:
                    print(f"    {file.name} {passed}\n      {edit[0]!r}\n      {edit[1]!r}")
        counts = f"{len(chosen):3} files {changes:5} changes {missed:3} called current"
        print(f"{suffix:6} {counts}  {verdict(not missed)}", flush=True)


if __name__ == "__main__":
    main()
