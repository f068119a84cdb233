"""Cites code in one version of a project, and scores `verify` on the next beside two baselines."""

import json
import random
import re
import runpy
import shutil
import subprocess
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import citation_fates
from harness import SHARED

from gitmem import Store
from gitmem.citations.resources import target_of

CHECKERS = ("gitmem", "file hash", "line hash")


def git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


def commit_version(project, version):
    """Make the project's files those of that folder."""
    project.mkdir(exist_ok=True)
    git(project, "init", "-q")
    git(project, "rm", "-rqf", "--ignore-unmatch", ".")
    shutil.copytree(version, project, dirs_exist_ok=True)
    git(project, "add", "-A")
    git(project, "commit", "-q", "--allow-empty", "-m", Path(version).name)


def truth(scratch, old, new):
    history = scratch / "history"
    shutil.rmtree(history, ignore_errors=True)
    for version in (old, new):
        commit_version(history, version)
    fates = runpy.run_path(SHARED / "tools" / "citation_truth.py")["fates"]
    return [*fates(str(history), "HEAD~", "HEAD"), *citation_fates.fates(old, new)]


def lines_of(folder, cite):
    path, (first, last), _ = target_of(cite)
    file = Path(folder, path)
    return file.read_bytes().split(b"\n")[first - 1 : last] if file.is_file() else None


def single_lines(old, new, rows):
    """A line of each function that is the same, and each line that a changed one has lost."""
    pick = random.Random(4)
    for row in rows:
        path, (first, _), _ = target_of(row["cite"])
        lines = lines_of(old, row["cite"])
        filled = [offset for offset, line in enumerate(lines) if line.strip()]
        if row["fate"] == "same":
            offset = pick.choice(filled)
            now = [moved_by(place, offset) for place in row["now"]]
            yield {"cite": moved_by(row["cite"], offset), "fate": "same", "now": now}
        elif row["fate"] in ("changed", "gone"):
            kept = all_words(new, Path(path).suffix)
            for offset in [one for one in filled if words(lines[one]) not in kept][:3]:
                yield {"cite": f"{path}#L{first + offset}", "fate": row["fate"], "now": []}


@cache
def all_words(folder, suffix):
    return b" ".join(words(file.read_bytes()) for file in Path(folder).rglob(f"*{suffix}"))


def words(data):
    """Without all that might be layout, so that a line counts as lost only if it surely is."""
    data = re.sub(rb"""(?m)(#|//).*$|\b[uf](?=['"])""", b"", data).lower()
    return data.translate(None, b" \t\r\n'\"\\,;()")


def moved_by(place, offset):
    path, (first, _), _ = target_of(place)
    return f"{path}#L{first + offset}-L{first + offset}"


def cited_project(scratch, version, cites, per_memory=20):
    """A repository of that version, with a store that cites these places."""
    project = scratch / "project"
    shutil.rmtree(project, ignore_errors=True)
    commit_version(project, version)
    store = Store.init(project / ".gitmem")
    for start in range(0, len(cites), per_memory):
        sources = json.dumps(cites[start : start + per_memory])
        (store.path / f"m{start}.md").write_text(f"---\nsources: {sources}\n---\n\nNote {start}\n")
    store.commit()
    store.verify(update=True, diff=False)
    return project, store


def verified(scratch, old, new, rows):
    project, store = cited_project(scratch, old, [row["cite"] for row in rows])
    commit_version(project, new)
    return {one.resource: one for one in store.verify(diff=False).results}


class Score:
    def __init__(self):
        self.totals = Counter()
        self.right = defaultdict(Counter)
        self.misses = []

    def add(self, old, new, rows, results):
        for row in rows:
            result, path = results[row["cite"]], target_of(row["cite"]).path
            if result.state == "unpinned":
                raise SystemExit(f"{row['cite']} could not be pinned")
            file = Path(new, path)
            is_current = {
                "gitmem": result.state in ("fresh", "moved"),
                "file hash": file.is_file() and file.read_bytes() == Path(old, path).read_bytes(),
                "line hash": lines_of(old, row["cite"]) == lines_of(new, row["cite"]),
            }
            fate = "stale" if row["fate"] in ("changed", "gone") else row["fate"]
            self.totals[fate] += 1
            for checker in CHECKERS:
                place = result.now if checker == "gitmem" else row["cite"]
                found = is_current[checker] and place in row["now"]
                is_right = not is_current[checker] if fate == "stale" else found
                self.right[checker][fate] += is_right
                if checker == "gitmem" and not is_right:
                    self.misses.append(f"{old}: {row} was {result.state} at {result.now}")

    def line(self, checker):
        right, totals = self.right[checker], self.totals
        passed = totals["stale"] - right["stale"]
        shares = [f"{right[fate]:5}/{totals[fate]:<5}" for fate in ("same", "reformatted")]
        return f"{passed:5}/{totals['stale']:<5}    {shares[0]}    {shares[1]}"

    def is_met(self):
        right, totals = self.right["gitmem"], self.totals
        bounds = {"stale": 1, "same": 0.99, "reformatted": 0.95}
        return all(right[fate] >= bound * totals[fate] for fate, bound in bounds.items())
