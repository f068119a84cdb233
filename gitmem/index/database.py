"""The catalogue's tables. There are no migrations: a catalogue of another version is rebuilt."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

# Raise this with any change to the tables, or to what parsing or analysis makes of a file.
VERSION = 18

Progress: TypeAlias = Callable[[str, int, int], None]
"""A callback for a long task, given its name, the steps done and the steps in all."""

_TABLES = """
create table state (key text primary key, value text not null) without rowid;
create table folders (
    path blob primary key, own_stamp blob, subfolders blob, files blob, stamps blob
);

create table memories (
    number integer primary key autoincrement,
    id text not null, path text not null unique, revision text not null,
    title text not null, type text not null, scope text not null, tier text not null,
    class text not null, importance integer not null, confidence real not null,
    status text not null, trust text not null, tags text not null,
    stated_created integer, modified integer not null,
    retired integer not null, disputed integer not null, has_successor integer not null,
    stale_after integer, needs_judging integer not null, is_open_task integer not null,
    folder text not null, title_key text not null, text_key text not null, facets text not null,
    session text not null, author text not null, salience integer not null,
    traits integer not null, length integer not null, is_rule integer not null default 0,
    -- Derived from links and history:
    first_id text not null default '',
    -- A file's time of modification is also when this clone first saw it.
    touched integer as (max(updated, modified)),
    inactive text not null default '', in_cycle integer not null default 0,
    uncommitted integer not null default 1, last_change integer not null default 0,
    created integer not null default 0, updated integer not null default 0
);
create index memories_id on memories (id);
create index memories_folder on memories (folder);
create index memories_title on memories (title_key);
create index memories_text on memories (text_key);
create index memories_session on memories (session, created) where session != '';
create index memories_author on memories (author, created);
create index memories_judged on memories (number) where needs_judging;
create index memories_inactive on memories (number) where inactive != '' or in_cycle;
create index memories_uncommitted on memories (number) where uncommitted;

create table contents (number integer primary key, details text not null, body text not null);
create table problems (number integer not null, line integer, code text, message text);
create index problems_number on problems (number);
create table names (
    key text, rule integer, number integer, primary key (key, rule, number)
) without rowid;
create index names_number on names (number);
create table links (
    source integer not null,
    rel text, text text, name text, anchor text, wiki integer, line integer,
    start integer, end integer,
    leaf text not null, optional integer not null, target integer, target_anchor text
);
create index links_source on links (source);
create index links_target on links (target);
create index links_leaf on links (leaf);
create index links_supersession on links (source) where rel in ('supersedes', 'superseded_by');
create table citations (number integer not null, resource text not null, entry text not null);
create index citations_number on citations (number);
create table globs (number integer not null, glob text, expression text, includes integer);
create index globs_number on globs (number);
-- Each command that an agent runs is looked for in all of these texts, so they lie together.
create table procedures (number integer primary key, text text not null);
create table unindexed (number integer primary key);

create table committed (path text primary key, blob text not null) without rowid;
create table commits (
    position integer primary key, id text unique, time integer, author text, email text,
    actor text, action text, origin text, session text, op text, payload text, undoes text,
    subject text, reason text, first_id text
);
create index commits_session on commits (session) where session != '';
create index commits_op on commits (op) where op != '';
create table changes (
    position integer not null, id text, leaf text, path text not null,
    before text, after text, former_path text, former_id text
);
create index changes_position on changes (position);
create index changes_id on changes (id, position);
create index changes_leaf on changes (leaf);
create index changes_former on changes (former_id, position) where former_id is not null;
create index changes_deleted on changes (position) where after is null;
"""


class Damaged(Exception):
    """A cache cannot be used, and must be built again."""


def connect(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, timeout=30)
    try:
        database.execute("pragma synchronous = normal")
    except sqlite3.Error:
        database.close()
        raise
    return database


def connect_current(path: str) -> sqlite3.Connection:
    """Open a catalogue, or raise `Damaged` if it is of another version."""
    database = connect(path)
    if database.execute("pragma user_version").fetchone()[0] != VERSION:
        database.close()
        raise Damaged("the catalogue is of another version")
    return database


def create_tables(database: sqlite3.Connection) -> None:
    database.execute("pragma journal_mode = wal")
    database.executescript(f"begin; {_TABLES} pragma user_version = {VERSION}; commit;")


@contextmanager
def updating(database: sqlite3.Connection) -> Iterator[None]:
    with database:
        database.execute("begin immediate")
        yield


def begin_reading(database: sqlite3.Connection) -> None:
    """Make all later queries see one state, whatever other processes write meanwhile."""
    database.execute("begin")


def read_state(database: sqlite3.Connection) -> dict[str, Any]:
    rows = database.execute("select key, value from state")
    return {key: json.loads(value) for key, value in rows}


def write_state(database: sqlite3.Connection, **values: object) -> None:
    rows = [(key, json.dumps(value)) for key, value in values.items()]
    database.executemany("replace into state values (?, ?)", rows)


def facet(key: str, value: str) -> str:
    """A header key and value as stored in the `facets` column, which filters search."""
    return f"\x1e{key}\x1f{value}\x1e"
