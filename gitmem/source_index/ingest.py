"""Indexes or forgets one root, as a job and in one transaction."""

import os
import time

from gitmem.errors import InvalidInput, NotFound, some_of
from gitmem.index.cache import View, index_words
from gitmem.index.database import read_state, updating, write_state
from gitmem.model.printable import printable
from gitmem.source_index import survey
from gitmem.source_index.ingest_log import IngestLog
from gitmem.source_index.results import Job
from gitmem.source_index.survey import Root
from gitmem.source_index.tables import folder_of_source
from gitmem.source_index.update import RootUpdate


def roots_in(code: View) -> list[Root]:
    rows = read_state(code.database).get("roots", [])
    return [Root(name, path, tuple(folders), *rest) for name, path, folders, *rest in rows]


def root_named(code: View, name: str) -> Root:
    """Find a root by its name or folder, even one that only the ingest log still has."""
    roots = _all_roots(code)
    folder = os.path.realpath(printable(name))
    named = [one for one in roots if one.name == name]
    if found := named or [one for one in roots if one.path == folder]:
        return found[0]
    names = some_of([root.name for root in roots])
    hint = f"The roots are: {names}." if roots else "`gitmem ingest` indexes the code here."
    raise NotFound(f"no code root is named '{name}'", hint, code="no-code-root")


def ingest(code: View, folder: str | None) -> tuple[Root, Job]:
    return index_root(code, survey.root_for(code.layout, folder, _all_roots(code)))


def index_root(code: View, root: Root) -> tuple[Root, Job]:
    log, root = IngestLog(code.layout), root._replace(ingested=int(time.time()))
    with log.running(root.name) as counts:
        if not os.path.isdir(root.path):
            hint = f"`gitmem ingest --forget {root.name}` drops it."
            raise InvalidInput(f"{root.path} is no longer there", hint, code="no-code-root")
        with updating(code.database):
            counts |= RootUpdate(code, root).run(survey.files_of(root, code.layout))
            has_changed = bool(counts["read"] or counts["removed"])
            _save_root(code, log, root.name, root, has_changed)
        index_words(code.database, folder_of_source(code.cache), code.cache.progress)
    return root, log.jobs[0]


def forget(code: View, name: str) -> None:
    root = root_named(code, name)
    with updating(code.database):
        RootUpdate(code, root).run([])
        _save_root(code, IngestLog(code.layout), root.name, None, has_changed=True)


def _all_roots(code: View) -> list[Root]:
    recorded = IngestLog(code.layout).roots
    return list({root.name: root for root in (*recorded, *roots_in(code))}.values())


def _save_root(code: View, log: IngestLog, name: str, root: Root | None, has_changed: bool) -> None:
    """Record a root in the cache and in the log, or with None remove it from both."""

    def updated(roots: list[Root]) -> list[Root]:
        return sorted([*(one for one in roots if one.name != name), *filter(None, [root])])

    write_state(code.database, roots=updated(roots_in(code)))
    log.keep_roots(updated(_all_roots(code)))
    if has_changed:
        write_state(code.database, generation=time.time_ns())
