"""What the index holds of each root, what it lacks, and how far the files have moved on."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from gitmem.errors import GitmemError, InvalidInput
from gitmem.index.cache import View
from gitmem.indexed import survey
from gitmem.indexed.cache import is_being_changed, read_indexed
from gitmem.indexed.ingest import root_named, roots_in
from gitmem.indexed.record import Record, as_ended
from gitmem.indexed.results import Coverage, Gap, IndexedRoot, IndexedSource, Resolution
from gitmem.indexed.survey import Root, Skipped
from gitmem.indexed.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from gitmem.model.dates import iso
from gitmem.model.printable import counted, for_shell
from gitmem.reads.pages import Page, check_bounds, page_of
from gitmem.vcs.files import blob_id

if TYPE_CHECKING:
    from gitmem.reads.status import Fault

GAP_KINDS = ("skipped", "partial", "import", "call")

_GAPS = """
select root, path, null as line, 'skipped' as kind, null as name, skipped as reason, 3 as rank
    from source_files where skipped not null
union all select root, path, error_line, 'partial', null, 'unknown syntax, or not UTF-8', 0
    from source_files where error_line
union all select *, 1 + (kind = 'call') from unresolved
"""


def status_of(present: View) -> IndexedSource:
    jobs = Record(present.layout).jobs
    roots = read_indexed(present, lambda code: [summary(code, root) for root in roots_in(code)])
    is_running = jobs and jobs[0].state == "running" and is_being_changed(present.cache)
    jobs = jobs if is_running else [*map(as_ended, Record(present.layout).jobs)]
    return IndexedSource(tuple(roots), tuple(jobs))


def faults_of(source: IndexedSource) -> Iterator["Fault"]:
    from gitmem.reads.status import Fault

    for root in source.roots:
        if not os.path.isdir(root.path):
            message = f"the code root {root.name} is no longer at {root.path}"
            yield Fault("code-root-gone", message, f"gitmem ingest --forget {root.name}")
        elif root.changed:
            message = f"{counted(root.changed, 'file')} of {root.name} changed after it was indexed"
            folder = os.path.join(root.path, *root.folders[:1])
            yield Fault("code-index-behind", message, f"gitmem ingest {for_shell(folder)}")


def summary(code: View, root: Root, is_fresh: bool = False) -> IndexedRoot:
    def tally(column: str, table: str) -> dict[str, int]:
        query = f"select {column}, count(*) from {table} where root = ? and {column} not null"
        return dict(code.database.execute(f"{query} group by 1 order by 2 desc, 1", (root.name,)))

    kinds, sites = Counter(tally("kind", "places")), Counter[str]()
    for counts, files in tally("counts", "source_files").items():
        sites.update({key: count * files for key, count in json.loads(counts).items()})
    imports, calls = (
        Resolution(*(sites[f"{kind} {end}"] for end in ("resolved", "external", "unresolved")))
        for kind in ("import", "call")
    )
    coverage = Coverage(
        parsed=tally("language", "source_files"),
        partial=sum(tally("error_line", "source_files").values()),
        skipped=tally("skipped", "source_files"),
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
    if kind not in (None, *GAP_KINDS):
        raise InvalidInput(f"'{kind}' is not a kind of gap", f"Use one of {', '.join(GAP_KINDS)}.")
    wanted = f"from ({_GAPS}) where root = coalesce(?, root) and kind = coalesce(?, kind)"
    values = (root and root_named(code, root).name, kind)
    (total,) = code.database.execute(f"select count(*) {wanted}", values).fetchone()
    rows = code.database.execute(
        f"select root, path, line, kind, name, reason {wanted}"
        " order by rank, root, path, line, name limit ? offset ?",
        (*values, limit or -1, offset),
    )
    return page_of([Gap(*row) for row in rows], total, offset)


def has_changed(root: Root, path: str, stamp: str, revision: str) -> bool:
    """Whether a file is no longer as it was indexed."""
    if stamp and stamp == survey.stamp_of(root, path):
        return False
    try:
        return blob_id(survey.read_file(root, path)) != revision
    except Skipped:
        return bool(revision)


def _changed_files(code: View, root: Root) -> int:
    query = "select path, stamp, revision from source_files where root = ?"
    known = {path: rest for path, *rest in code.database.execute(query, (root.name,))}
    paths = set(known)
    with suppress(GitmemError, OSError):
        paths.update(survey.files_of(root, code.layout))
    readable = (path for path in paths if not survey.reason_by_name(root, path))
    return sum(has_changed(root, path, *known.get(path, ("", ""))) for path in readable)
