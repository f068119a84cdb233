"""Scores `verify` on real projects beside two baselines, and times `verify` and `why`.

It takes two releases of each project with `pip` and `npm`, and Prettier with `npm`. Other
projects can be scored with `--pair OLD NEW`, two folders. Other languages than Python need the
`code` extra, whose grammars are the judge.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
from pathlib import Path

import citation_fates
import citation_mutants
from citation_scoring import CHECKERS, Score, cited_project, single_lines, truth, verified
from harness import GITMEM, compare, scratch_home, seconds, settle, verdict

PAIRS = [
    ("requests==2.27.1", "requests==2.32.3"),
    ("click==8.0.0", "click==8.1.7"),
    ("express@4.17.1", "express@4.21.2"),
    ("rxjs@7.0.0", "rxjs@7.8.1"),
]
CITATIONS = 1000
MOST_MUTATED = 300_000
"""Bytes. The judge parses a file again for each edit, so larger projects are not mutated."""


def run(*command, folder=None):
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def fetched(folder, release):
    """A folder of the release's source."""
    target = folder / release
    if "==" in release:
        run(
            sys.executable,
            "-m",
            "pip",
            "install",
            "--no-deps",
            "--no-compile",
            "-t",
            target,
            release,
        )
    else:
        run("npm", "pack", release, folder=folder)
        with tarfile.open(folder / f"{release.replace('@', '-')}.tgz") as archive:
            archive.extractall(folder / "unpacked", filter="data")
        package = folder / "unpacked" / "package"
        shutil.move(package / ("src" if (package / "src").is_dir() else "lib"), target)
        shutil.rmtree(package)
    return target


def reformatted(version, scratch, prettier):
    """Narrower, with the other quotes, and for Prettier without semicolons."""
    target = Path(shutil.copytree(version, scratch / "formatted" / version.name))
    if any(target.rglob("*.py")):
        style = "--line-length=60", "--config=format.quote-style='single'"
        run(sys.executable, "-m", "ruff", "format", "--isolated", "--no-cache", *style, target)
        return target, truth(scratch, version, target)
    run(prettier, "--write", "--print-width=60", "--no-semi", target)
    return target, list(citation_fates.formatted(version, target))


def score_all(scratch, pairs, prettier, mutants):
    scores = {}

    def score(old, new, **kinds):
        rows = {row["cite"]: row for rows in kinds.values() for row in rows}
        results = verified(scratch, old, new, list(rows.values()))
        for kind, some in kinds.items():
            language = "Python" if any(old.rglob("*.py")) else "others"
            scores.setdefault(f"{kind.replace('_', ' ')}, {language}", Score()).add(
                old, new, some, results
            )

    for old, new in pairs:
        rows = truth(scratch, old, new)
        score(old, new, releases=rows, single_lines=list(single_lines(old, new, rows)))
        if prettier:
            target, rows = reformatted(old, scratch, prettier)
            score(old, target, formatter=rows)
        if sum(file.stat().st_size for file in citation_mutants.sources(new)) > MOST_MUTATED:
            continue
        target = scratch / "mutant"
        score(new, target, mutants=citation_mutants.mutated(new, target, mutants))
        twice = citation_mutants.doubled(new, scratch / "twice")
        score(twice, target, mutants_of_copies=citation_mutants.mutated(twice, target, mutants))
    return scores


def print_scores(scores, show_misses):
    print(f"{'':39}stale, called    unchanged,     reformatted,")
    print(f"{'':39}current (0)      found (99%)    followed (95%)")
    for name, score in sorted(scores.items()):
        for checker in CHECKERS:
            is_ours = checker == "gitmem"
            ending = verdict(score.is_met()) if is_ours else ""
            print(f"{name * is_ours:28}{checker:11}{score.line(checker)}  {ending}")
        for miss in score.misses if show_misses else ():
            print("   ", miss)


def time_verify(scratch, runs):
    """Five functions in each of 200 files of the standard library; then every file changes."""
    version, cites = scratch / "library", []
    for file in sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py")):
        if len(cites) < CITATIONS and not {"test", "tests", "site-packages"} & set(file.parts):
            path = file.relative_to(sysconfig.get_path("stdlib"))
            if len(spans := citation_fates.python_functions(file)) >= 5:
                (version / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, version / path)
                cites += [f"{path}#L{a}-L{b}" for a, b in spans[:: len(spans) // 5][:5]]
    project, _ = cited_project(scratch, version, cites, per_memory=1)
    status = "git", "status", "--short"

    def verify(_=0):
        started = time.perf_counter()
        subprocess.run((GITMEM, "verify"), cwd=project, capture_output=True)
        return time.perf_counter() - started

    def report(state):
        shutil.rmtree(project / ".gitmem" / ".git" / "gitmem" / "cache")
        seconds(project, (GITMEM, "--json", "search", "note"))
        taken = verify()
        print(f"verify, {state:20} {taken:5.2f} s    (bound 5: {verdict(taken < 5)})")
        settle(project, project / ".gitmem")

        def floor(_):
            return seconds(project, status, (GITMEM, "verify", "--help"))

        compare("  again", 2, runs, floor, verify)
        why, search = (
            (GITMEM, "--json", "why", cites[0].partition("#")[0]),
            (GITMEM, "--json", "search", "note"),
        )
        compare(
            "  why, beside search",
            1,
            runs,
            lambda _: seconds(project, search),
            lambda _: seconds(project, why),
        )

    print(f"\n{len(cites):,} citations. The floor of `again` is `git status` plus `verify --help`.")
    report("no file changed")
    for number, file in enumerate(sorted(project.rglob("*.py"))):
        data = file.read_bytes()
        file.write_bytes(
            b"\n" + (data.replace(b"return ", b"return 1, ") if number % 4 == 0 else data)
        )
    run(
        "git",
        "commit",
        "-qam",
        "Shift every line, and change a quarter of the files",
        folder=project,
    )
    report("every file changed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", nargs=2, action="append", type=Path, metavar=("OLD", "NEW"))
    parser.add_argument("--only", choices=("scores", "speed"))
    parser.add_argument("--mutants", type=int, default=200, help="for each project")
    parser.add_argument("--misses", action="store_true", help="list them")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as downloads:
        pairs, prettier = [[one.resolve() for one in pair] for pair in options.pair or ()], None
        if not pairs and options.only != "speed":
            try:
                pairs = [[fetched(Path(downloads), one) for one in pair] for pair in PAIRS]
                run("npm", "install", "--prefix", downloads, "prettier@3")
                prettier = Path(downloads, "node_modules", ".bin", "prettier")
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"Skipped what could not be fetched: {error}")
        with scratch_home() as scratch:
            os.chdir(scratch)
            if pairs:
                print_scores(score_all(scratch, pairs, prettier, options.mutants), options.misses)
            if options.only != "scores":
                time_verify(scratch, options.runs)


if __name__ == "__main__":
    main()
