"""Indexes or forgets one root, as a job and in one transaction."""

import os
import time
from collections.abc import Iterable, Sequence
from typing import Any

from gitmem.errors import InvalidInput, NotFound, some_of
from gitmem.index.cache import View, index_words
from gitmem.index.database import read_state, updating, write_state
from gitmem.indexed import survey
from gitmem.indexed.cache import folder_of_source
from gitmem.indexed.record import Record
from gitmem.indexed.results import Job
from gitmem.indexed.survey import Root
from gitmem.indexed.update import Update
from gitmem.model.printable import printable


def roots_from(rows: Iterable[Sequence[Any]]) -> list[Root]:
    return [Root(name, path, tuple(folders), *rest) for name, path, folders, *rest in rows]


def roots_in(code: View) -> list[Root]:
    return roots_from(read_state(code.database).get("roots", []))


def root_named(code: View, name: str) -> Root:
    """By its name or its folder. One that could not be indexed again counts too."""
    roots = _all_roots(code)
    folder = os.path.realpath(printable(name))
    if found := [one for one in roots if one.name == name] or [
        o for o in roots if o.path == folder
    ]:
        return found[0]
    names = some_of([root.name for root in roots])
    hint = f"The roots are: {names}." if roots else "`gitmem ingest` indexes the code here."
    raise NotFound(f"no code root is named '{name}'", hint, code="no-code-root")


def ingest(code: View, folder: str | None) -> tuple[Root, Job]:
    return index_root(code, survey.root_for(code.layout, folder, _all_roots(code)))


def index_root(code: View, root: Root) -> tuple[Root, Job]:
    record, root = Record(code.layout), root._replace(ingested=int(time.time()))
    with record.running(root.name) as counts:
        if not os.path.isdir(root.path):
            hint = f"`gitmem ingest --forget {root.name}` drops it."
            raise InvalidInput(f"{root.path} is no longer there", hint, code="no-code-root")
        with updating(code.database):
            counts |= Update(code, root).run(survey.files_of(root, code.layout))
            _note(
                code, record, root.name, root, has_changed=bool(counts["read"] or counts["removed"])
            )
        index_words(code.database, folder_of_source(code.cache), code.cache.progress)
    return root, record.jobs[0]


def forget(code: View, name: str) -> None:
    root = root_named(code, name)
    with updating(code.database):
        Update(code, root).run([])
        _note(code, Record(code.layout), root.name, None, has_changed=True)


def _all_roots(code: View) -> list[Root]:
    recorded = roots_from(Record(code.layout).roots)
    return list({root.name: root for root in (*recorded, *roots_in(code))}.values())


def _note(code: View, record: Record, name: str, root: Root | None, has_changed: bool) -> None:
    def updated(roots: list[Root]) -> list[Root]:
        return sorted([*(one for one in roots if one.name != name), *filter(None, [root])])

    write_state(code.database, roots=updated(roots_in(code)))
    record.keep_roots(updated(_all_roots(code)))
    if has_changed:
        write_state(code.database, generation=time.time_ns())
