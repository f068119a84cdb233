"""Runs the Cypher engine, Ladybug, in a separate process that can be limited and killed.

It reads one JSON request, and writes one JSON answer. It imports nothing of gitmem, and no other
module imports the engine.
"""

import json
import math
import os
import sys
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import ladybug

# The engine reserves this much address space, and uses only what its buffers need.
_RESERVED = 1 << 33
_THREADS = 2


def build(request: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {"buffer_pool_size": 1 << 31, "max_db_size": _RESERVED}
    with ladybug.Database(request["file"], **options) as database:
        connection = ladybug.Connection(database, _THREADS)
        for statement in request["statements"]:
            connection.execute(statement)
        connection.close()
    return {}


def ask(request: dict[str, Any]) -> dict[str, Any]:
    memory, seconds = request["memory"], request["seconds"]
    _confine(_RESERVED + memory, seconds)
    # The buffers must run out first: the engine reports that, but crashes if the system refuses.
    options: dict[str, Any] = {"buffer_pool_size": memory // 3, "max_db_size": _RESERVED}
    try:
        database = ladybug.Database(
            request["file"], read_only=True, max_num_threads=_THREADS, **options
        )
    except RuntimeError as error:
        return {"damage": str(error)}
    connection = ladybug.Connection(database)
    connection.set_query_timeout(math.ceil(seconds * 1000))
    result: Any = connection.execute(request["statement"])
    rows: list[Any] = []
    size, cut_by = 0, None
    while result.has_next() and not cut_by:
        row = plain(result.get_next())
        size += len(json.dumps(row))
        if size > request["size"] or len(rows) == (request["rows"] or -1):
            cut_by = "rows" if size <= request["size"] else "size"
        else:
            rows.append(row)
    return {"columns": result.get_column_names(), "rows": rows, "cut_by": cut_by}


def plain(value: Any) -> Any:
    """A value from the engine, converted to what JSON can hold."""
    match value:
        case {"_NODES": nodes, "_RELS": edges}:
            return {"nodes": plain(nodes), "edges": plain(edges)}
        case {"_SRC": _, "_LABEL": label}:
            return {"edge": label, "source": value.get("source"), "target": value.get("target")}
        case {"_ID": _, "_LABEL": label}:
            held = {key: one for key, one in value.items() if key[0] != "_" and one is not None}
            return {"node": value.get("id"), "label": label, "properties": plain(held)}
        case dict():
            return {str(key): plain(one) for key, one in value.items()}
        case list() | tuple():
            return [plain(one) for one in value]
        case float():
            return value if math.isfinite(value) else None
        case datetime():
            return value.replace(tzinfo=None).isoformat() + "Z"
        case date():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case None | int() | str():
            return value
    return int(value) if str(value).lstrip("-").isdigit() else str(value)


def _confine(data_bytes: int, seconds: float) -> None:
    """On Unix, limit memory, forbid file writes, and cap CPU time in case the caller dies."""
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_DATA: data_bytes,
            resource.RLIMIT_FSIZE: 0,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: math.ceil(seconds + 5) * (_THREADS + 1),
        }
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # It is lower already.
                resource.setrlimit(kind, (most, most))


def main() -> None:
    request = json.load(sys.stdin)
    try:
        answer = (build if "statements" in request else ask)(request)
    except (RuntimeError, MemoryError, ValueError, OverflowError, IndexError) as error:
        answer = {"error": "out of memory" if isinstance(error, MemoryError) else str(error)}
    sys.stdout.write(json.dumps(answer))
    sys.stdout.flush()
    os._exit(0)  # Closing the engine would only take time.


if __name__ == "__main__":
    main()
