"""Builds and finds the file that the Cypher engine reads.

Its name starts with a digest of the data that it was built from, so an outdated file is never read.
The name ends with a digest of its bytes, as the engine does not notice all damage.
"""

import csv
import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from gitmem.citations.staleness import stale_numbers
from gitmem.errors import GitmemError
from gitmem.files import names_in, rename_over
from gitmem.graph.cypher.engine import call_worker
from gitmem.graph.cypher.tables import EDGE_PROPERTIES, TEXT, TEXTS, GraphTables, tables_of
from gitmem.graph.cypher.tokens import name
from gitmem.index.cache import Cache, View, locked
from gitmem.index.database import VERSION
from gitmem.source_index.cache import read_indexed
from gitmem.source_index.citing import cited

# Raise this with any change to the tables.
_VERSION = 1
_FILE = "graph.lbug"
_SEPARATOR = "\x1f"
_FORMAT = "header=false, parallel=false, auto_detect=false, delim=',', quote='\"', escape='\"'"
_KEPT = 2


def folder_of_graph(cache: Cache) -> str:
    return cache.folder + ".graph"


def current_file(view: View) -> str:
    """The file that holds the graph as it is now, built if need be."""

    def question(code: View) -> str:
        folder, digest = folder_of_graph(view.cache), _digest(view, code)
        if file := _sound_file(folder, digest):
            return file
        with locked(folder):
            return _sound_file(folder, digest) or _build(tables_of(view, code), folder, digest)

    return read_indexed(view, question)


def _sound_file(folder: str, digest: str) -> str | None:
    for found in names_in(folder):
        file = os.path.join(folder, found)
        with suppress(FileNotFoundError):
            if found.startswith(digest) and found == _name_for(file, digest):
                return file
    return None


def _name_for(file: str, digest: str) -> str:
    with open(file, "rb") as opened:
        return f"{digest}.{hashlib.file_digest(opened, 'sha256').hexdigest()[:16]}.lbug"


def _digest(view: View, code: View) -> str:
    held = (
        *(_VERSION, VERSION, view.catalogue.fingerprint()),
        code.catalogue.state().get("generation"),
        sorted(view.catalogue.ids_of(stale_numbers(view)).values()),
        sorted(cited(view, code)),
    )
    return hashlib.sha256(ascii(held).encode()).hexdigest()[:32]


def _build(tables: GraphTables, folder: str, digest: str) -> str:
    scratch = os.path.join(folder, "building")
    shutil.rmtree(scratch, ignore_errors=True)
    os.makedirs(scratch)
    try:
        request = {"file": _FILE, "statements": list(_statements(tables, scratch))}
        if error := call_worker(request, scratch).get("error"):
            hint = f"Check that {folder} can be written and that its disk has room."
            raise GitmemError(f"the graph cannot be built: {error}", hint, code="cache")
        built = os.path.join(scratch, _FILE)
        file = os.path.join(folder, _name_for(built, digest))
        rename_over(built, file)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    # The previous file stays, as another process may be about to open it.
    files = sorted(os.scandir(folder), key=lambda one: (one.path == file, one.stat().st_mtime))
    for old in files[:-_KEPT]:
        os.unlink(old)
    return file


def _statements(tables: GraphTables, folder: str) -> Iterator[str]:
    """The statements that build the graph. Rows go by CSV files, which load far faster."""
    copies = []
    for label, (properties, rows) in tables.nodes.items():
        yield f"CREATE NODE TABLE {label} ({_declared(properties)}, PRIMARY KEY (id))"
        copies.append((label, list(properties.items()), rows, ""))
    for label, by_ends in tables.edges.items():
        ends = ", ".join(f"FROM {source} TO {target}" for source, target in by_ends)
        yield f"CREATE REL TABLE {name(label)} ({ends}, {_declared(EDGE_PROPERTIES)})"
        columns = [("source", TEXT), ("target", TEXT), *EDGE_PROPERTIES.items()]
        for (source, target), rows in by_ends.items():
            copies.append((label, columns, rows, f" (from='{source}', to='{target}')"))
    for number, (label, columns, rows, options) in enumerate(copies):
        if rows:
            _write(os.path.join(folder, f"{number}.csv"), columns, rows)
            yield f"COPY {name(label)} FROM ({_loading(f'{number}.csv', columns)}){options}"


def _declared(properties: dict[str, str]) -> str:
    return ", ".join(f"{name(key)} {kind}" for key, kind in properties.items())


def _write(file: str, columns: Sequence[tuple[str, str]], rows: list[dict[str, Any]]) -> None:
    with open(file, "w", encoding="utf-8", errors="replace", newline="") as opened:
        writer = csv.writer(opened, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows([_cell(row.get(key), kind) for key, kind in columns] for row in rows)


def _cell(value: Any, kind: str) -> str:
    """A value as a CSV cell. An empty cell is null, so text and list items start with `=`."""
    if value is None:
        return ""
    if kind == TEXTS:
        items = [value] if isinstance(value, str) else value
        return "=" + "".join(_SEPARATOR + "=" + item.replace(_SEPARATOR, " ") for item in items)
    return f"={value}" if kind == TEXT else str(value)


def _loading(file: str, columns: Sequence[tuple[str, str]]) -> str:
    """The Cypher that reads a CSV file, undoing what `_cell` did."""
    cells = [f"c{number}" for number in range(len(columns))]
    values = []
    for cell, (_, kind) in zip(cells, columns, strict=True):
        text = f"nullif({cell}, '')"
        items = f"list_transform(string_split({text}, '{_SEPARATOR}')[2:], item -> item[2:])"
        value = {TEXT: f"{text}[2:]", TEXTS: items}.get(kind, f"CAST({text} AS {kind})")
        values.append(f"{value} AS v{cell}")
    headers = ", ".join(f"{cell} {TEXT}" for cell in cells)
    return f"LOAD WITH HEADERS ({headers}) FROM '{file}' ({_FORMAT}) RETURN {', '.join(values)}"
