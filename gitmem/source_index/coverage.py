"""What the index holds of each root, what it lacks, and how many files have changed since."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from gitmem.errors import GitmemError, require_one_of
from gitmem.index.cache import View
from gitmem.model.dates import iso
from gitmem.model.printable import counted, for_shell
from gitmem.reads.pages import Page, check_bounds, page_of
from gitmem.reads.status import Fault
from gitmem.source_index import queries, survey
from gitmem.source_index.cache import is_being_changed, read_indexed
from gitmem.source_index.ingest import root_named, roots_in
from gitmem.source_index.ingest_log import IngestLog, as_ended
from gitmem.source_index.results import Coverage, Gap, IndexedRoot, IndexedSource, Resolution
from gitmem.source_index.survey import Root
from gitmem.source_index.syntax.outline import CALLABLE_KINDS, TYPE_KINDS

GAP_KINDS = ("skipped", "partial", "import", "call")


def status_of(view: View) -> IndexedSource:
    jobs = IngestLog(view.layout).jobs
    roots = read_indexed(view, lambda code: [summary(code, root) for root in roots_in(code)])
    is_running = jobs and jobs[0].state == "running" and is_being_changed(view.cache)
    jobs = jobs if is_running else [*map(as_ended, IngestLog(view.layout).jobs)]
    return IndexedSource(tuple(roots), tuple(jobs))


def faults_of(source: IndexedSource) -> Iterator[Fault]:
    for root in source.roots:
        if not os.path.isdir(root.path):
            message = f"the code root {root.name} is no longer at {root.path}"
            yield Fault("code-root-gone", message, f"gitmem ingest --forget {root.name}")
        elif root.changed:
            message = f"{counted(root.changed, 'file')} of {root.name} changed after it was indexed"
            folder = os.path.join(root.path, *root.folders[:1])
            yield Fault("code-index-behind", message, f"gitmem ingest {for_shell(folder)}")


def summary(code: View, root: Root, is_fresh: bool = False) -> IndexedRoot:
    """A root's coverage. `is_fresh` skips the search for changed files."""
    tally = partial(queries.tally, code, root.name)
    kinds, sites = Counter(tally("kind", "places")), Counter[str]()
    for counts, files in tally("counts").items():
        sites.update({key: count * files for key, count in json.loads(counts).items()})
    imports, calls = (
        Resolution(*(sites[f"{kind} {end}"] for end in ("resolved", "external", "unresolved")))
        for kind in ("import", "call")
    )
    coverage = Coverage(
        parsed=tally("language"),
        partial=sum(tally("error_line").values()),
        skipped=tally("skipped"),
        modules=kinds["module"],
        classes=sum(kinds[kind] for kind in TYPE_KINDS),
        functions=sum(kinds[kind] for kind in CALLABLE_KINDS),
        chunks=kinds["chunk"],
        imports=imports,
        calls=calls,
    )
    changed = 0 if is_fresh else _changed_files(code, root)
    return IndexedRoot(root.name, root.path, root.folders, iso(root.ingested), changed, coverage)


def gaps(code: View, root: str | None, kind: str | None, limit: int, offset: int) -> Page[Gap]:
    check_bounds(limit, offset)
    if kind is not None:
        require_one_of(GAP_KINDS, kind, "a kind of gap")
    name = root and root_named(code, root).name
    return page_of(*queries.gaps_and_total(code, name, kind, limit, offset), offset)


def _changed_files(code: View, root: Root) -> int:
    known, new = queries.files_in(code, root.name), queries.IndexedFile()
    paths = set(known)
    with suppress(GitmemError, OSError):
        paths.update(survey.files_of(root, code.layout))
    readable = (path for path in paths if not survey.skip_reason(root, path))
    return sum(survey.has_changed(root, path, *known.get(path, new)[:2]) for path in readable)
