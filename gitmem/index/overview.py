"""Every memory at once, in only the columns that a browser needs, as whole rows cost too much."""

import sqlite3

_FLAWED = "number in (select number from problems)"


def outlines(database: sqlite3.Connection) -> list[tuple[str, str, str, str, int, str, int]]:
    """Newest first: id, title, type, scope, created, inactive, and whether it has a problem."""
    columns = f"id, title, type, scope, created, inactive, {_FLAWED}"
    order = "created desc, last_change desc, id"
    return database.execute(f"select {columns} from memories order by {order}").fetchall()


def bodies(database: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """Each memory's id, its tags, aliases and description as lines, and its body."""
    words = (
        "select group_concat(value, char(10)) from (select value from json_each(tags)"
        " union all select value from json_each(details, '$.aliases')"
        " union all select json_extract(details, '$.summary'))"
    )
    query = f"select id, ({words}), body from memories join contents using (number)"
    return database.execute(query).fetchall()
