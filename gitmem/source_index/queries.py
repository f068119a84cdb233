"""The SQL that reads indexed source, apart from the general queries of `Catalogue`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gitmem.index.cache import View
from gitmem.model.indexed import PREFIX
from gitmem.source_index.results import Gap

_GAPS = """
select root, path, null as line, 'skipped' as kind, null as name, skipped as reason, 3 as rank
    from source_files where skipped not null
union all select root, path, error_line, 'partial', null, 'unknown syntax, or not UTF-8', 0
    from source_files where error_line
union all select *, 1 + (kind = 'call') from unresolved
"""


class IndexedFile(NamedTuple):
    """A file as the last ingest found it. The defaults stand for a file that it did not find."""

    stamp: str = ""
    revision: str = ""
    interface: str | None = None
    skipped: str | None = None


def files_in(code: View, root: str) -> dict[str, IndexedFile]:
    query = "select path, stamp, revision, interface, skipped from source_files where root = ?"
    return {path: IndexedFile(*rest) for path, *rest in code.database.execute(query, (root,))}


def stamp_and_revision(code: View, root: str, path: str) -> tuple[str, str] | None:
    query = "select stamp, revision from source_files where root = ? and path = ?"
    return next(code.database.execute(query, (root, path)), None)


def outlines_in(code: View, root: str) -> Iterator[tuple[str, str, Any]]:
    """Each path with its language and its packed outline, or with a manifest's text."""
    query = "select path, language, outline from source_files where root = ? and outline not null"
    return code.database.execute(f"{query} order by path", (root,))


def items_in(code: View, root: str, path: str) -> list[tuple[int, str, str, int, int]]:
    """The number, kind, title, and first and last line of each item of a file."""
    query = (
        "select number, kind, title, start, end from places join memories using (number)"
        " where root = ? and places.path = ?"
    )
    return code.database.execute(query, (root, path)).fetchall()


def files_with_item(code: View, item_id: str) -> Iterator[tuple[str, str, str, str]]:
    """The root, path, stamp and revision of the file that holds an item."""
    query = (
        "select root, places.path, stamp, source_files.revision from memories"
        " join places using (number) join source_files using (root)"
        " where id = ? and source_files.path = places.path"
    )
    return code.database.execute(query, (item_id,))


def ids_ending_in(code: View, ending: str) -> list[str]:
    """The ids with this ending, and the id that is `PREFIX` plus all but its first character."""
    query = "select id from memories where substr(id, -length(?1)) = ?1 or id = ?2 order by id"
    return [one for (one,) in code.database.execute(query, (ending, PREFIX + ending[1:]))]


def tally(code: View, root: str, column: str, table: str = "source_files") -> dict[str, int]:
    """How many of a root's rows have each value in a column, the commonest first."""
    query = f"select {column}, count(*) from {table} where root = ? and {column} not null"
    return dict(code.database.execute(f"{query} group by 1 order by 2 desc, 1", (root,)))


def gaps_and_total(
    code: View, root: str | None, kind: str | None, limit: int, offset: int
) -> tuple[list[Gap], int]:
    wanted = f"from ({_GAPS}) where root = coalesce(?, root) and kind = coalesce(?, kind)"
    (total,) = code.database.execute(f"select count(*) {wanted}", (root, kind)).fetchone()
    rows = code.database.execute(
        f"select root, path, line, kind, name, reason {wanted}"
        " order by rank, root, path, line, name limit ? offset ?",
        (root, kind, limit or -1, offset),
    )
    return [Gap(*row) for row in rows], total
