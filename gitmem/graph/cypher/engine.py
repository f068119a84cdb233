"""Runs the worker, and turns what goes wrong in it into errors that say what to do."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from gitmem.errors import GitmemError, InvalidInput
from gitmem.extras import needing
from gitmem.graph.cypher.guard import Statement, statement_of
from gitmem.graph.cypher.results import Rows
from gitmem.graph.cypher.tokens import BadQuery, place_of
from gitmem.graph.cypher.vocabulary import KEYWORDS
from gitmem.index.database import Damaged
from gitmem.reads.pages import check_bounds

MEMORY_BYTES = 1 << 30
ANSWER_BYTES = 32 << 20
_LONGEST_SECONDS = 3600
_START_SECONDS = 3
_WORKER = os.path.join(os.path.dirname(__file__), "worker.py")
_OUT_OF_MEMORY = r"std::(bad_alloc|length_error)|out of memory"
_NARROW = "Narrow it with labels and WHERE, bound paths as in *1..3, or return fewer columns."
_SEE_SCHEMA = "`gitmem query --schema` shows the labels and properties."


class CypherQuery:
    """A query that `guard.py` has checked and rewritten, ready to run."""

    def __init__(
        self, query: str, parameters: Mapping[str, object], limit: int, seconds: float
    ) -> None:
        check_bounds(limit, 0)
        if not 0 < seconds <= _LONGEST_SECONDS:
            message = f"the timeout must be above 0 and at most {_LONGEST_SECONDS} seconds"
            raise InvalidInput(message)
        self._query, self._limit, self._seconds = query, limit, seconds
        self._statement = statement_of(query, parameters, limit and limit + 1)
        with needing("cypher"):
            if not find_spec("ladybug"):
                raise ModuleNotFoundError(name="ladybug")

    def ask(self, file: str) -> Rows:
        request = {
            "file": file,
            "statement": self._statement.text,
            "rows": self._limit,
            "seconds": self._seconds,
            "memory": MEMORY_BYTES,
            "size": ANSWER_BYTES,
        }
        try:
            answer = call_worker(request, os.path.dirname(file), self._seconds + _START_SECONDS)
        except subprocess.TimeoutExpired:
            answer = {"error": "Interrupted."}
        if "damage" in answer:
            raise Damaged(answer["damage"])
        if "error" in answer:
            raise self._explained(answer["error"])
        own = self._statement.columns
        columns = own if own and len(own) == len(answer["columns"]) else answer["columns"]
        cut_by = answer["cut_by"]
        return Rows(tuple(columns), tuple(map(tuple, answer["rows"])), bool(cut_by), cut_by)

    def _explained(self, error: str) -> Exception:
        kind, _, detail = error.partition(" exception: ")
        if error.startswith("Interrupted"):
            message = f"the query was stopped after {self._seconds:g} s"
            hint = f"{_NARROW} `--timeout` gives it longer."
            return GitmemError(message, hint, code="query-timeout")
        if kind == "Buffer manager" or re.match(_OUT_OF_MEMORY, error):
            message = "the query was stopped, as it needs too much memory"
            return GitmemError(message, _NARROW, code="query-memory")
        if kind in ("IO", "Storage"):
            return Damaged(error)
        if kind == "Crash":
            hint = f"{_NARROW} If every query fails, run `gitmem reindex`."
            return GitmemError(detail, hint, code="query-failed")
        if kind == "Parser":
            return _syntax_error(self._query, self._statement, detail)
        if missing := re.match(r"Table (.+) does not exist", detail):
            return _unknown_label(self._statement, missing[1])
        return BadQuery((detail or error).partition("\n")[0].replace("`", "")[:500], _SEE_SCHEMA)


def call_worker(
    request: dict[str, Any], folder: str, seconds: float | None = None
) -> dict[str, Any]:
    # Without -P, this package's modules would shadow others of their names.
    command, sent = [sys.executable, "-P", _WORKER], json.dumps(request).encode()
    done = subprocess.run(command, input=sent, capture_output=True, cwd=folder, timeout=seconds)
    if not done.returncode:
        return dict(json.loads(done.stdout))
    said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if re.search(r"bad_alloc|MemoryError|allocate memory", said):
        return {"error": "out of memory"}
    return {"error": f"Crash exception: the engine failed: {said or f'status {done.returncode}'}"}


def _unknown_label(statement: Statement, label: str) -> BadQuery:
    if re.search(rf"-\s*\[[^\]]*`{re.escape(label)}`", statement.text):
        return BadQuery(f"no link has the relation '{label}'", _SEE_SCHEMA)
    typed = f"Memories of a type are (m:Memory {{type: '{label.lower()}'}})."
    return BadQuery(f"there is no label '{label}'", f"{_SEE_SCHEMA} {typed}")


def _syntax_error(query: str, statement: Statement, detail: str) -> BadQuery:
    """The engine's syntax error, with its position mapped back to the query as typed."""
    hint = "A query is MATCH, WHERE, WITH or UNWIND clauses, and then RETURN."
    found = re.search(r"\(line: (\d+), offset: (\d+)\)", detail)
    if found is None:
        return BadQuery(detail.partition("\n")[0][:500], hint)
    offset = sum(len(line) + 1 for line in statement.text.split("\n")[: int(found[1]) - 1])
    offset += int(found[2])
    if offset >= len(statement.text):
        return BadQuery("the query ends too early", hint)
    typed = max((typed for written, typed in statement.places if written <= offset), default=0)
    near = " ".join(query[typed : typed + 30].split())
    if (word := re.split(r"\W", near)[0]).upper() in KEYWORDS:
        hint += f" As a name, the keyword {word} needs backticks."
    return BadQuery(f"the query cannot be read at {place_of(query, typed)}: {near}", hint)
