"""A small SQLite cache of what was found about citations. Losing it costs only time."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from gitmem.index.cache import View

_MOST_BYTES = 64 << 20
# The number rises with any change to what is kept, or to how it is found.
_FINDINGS_FILE = "findings-4.db"
_FINDINGS = "create table if not exists findings (key text primary key, value text) without rowid"


@contextmanager
def cache_file(view: View, name: str, table: str) -> Iterator[sqlite3.Connection]:
    """Open a cache. It is deleted after an error, or once outdated rows make it too large."""
    path = os.path.join(view.cache.folder, name)
    try:
        database = sqlite3.connect(path, timeout=1)
    except sqlite3.Error:
        database = sqlite3.connect(":memory:")
    try:
        with closing(database):
            with suppress(sqlite3.Error):
                database.execute(table)
            yield database
        should_delete = os.path.getsize(path) > _MOST_BYTES
    except (sqlite3.Error, OSError, UnicodeError) as error:
        should_delete = "locked" not in str(error)
    if should_delete:
        with suppress(OSError):
            os.unlink(path)


def kept_findings(view: View, keys: Iterable[str]) -> dict[str, Any]:
    """What `keep_findings` was given for each of these keys, if it is still there."""
    found: dict[str, Any] = {}
    if wanted := list(keys):
        with cache_file(view, _FINDINGS_FILE, _FINDINGS) as database:
            query = "select * from findings where key in (select value from json_each(?))"
            rows = database.execute(query, (json.dumps(wanted),))
            found = {key: json.loads(value) for key, value in rows}
    return found


def keep_findings(view: View, findings: Mapping[str, Any]) -> None:
    if findings:
        with cache_file(view, _FINDINGS_FILE, _FINDINGS) as database, database:
            rows = [(key, json.dumps(value)) for key, value in findings.items()]
            database.executemany("replace into findings values (?, ?)", rows)
