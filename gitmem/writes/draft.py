"""What an operation is about to change. Filling a draft touches no file of the store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.errors import Conflict, GitmemError, InvalidInput, StaleRevision
from gitmem.files import read_bytes
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.history import Event
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.editing import EditRefused
from gitmem.model.encoding import encode
from gitmem.model.header import Value
from gitmem.model.parsing import Parsed, parse
from gitmem.model.printable import for_shell
from gitmem.model.problems import Problem
from gitmem.reads.names import find
from gitmem.settings.config import Settings
from gitmem.vcs.blobs import blob_id
from gitmem.writes.intent import Intent

_SHORTEST_REVISION = 7


class Draft:
    def __init__(self, view: View, settings: Settings, intent: Intent, now: int) -> None:
        self.view = view
        self.settings = settings
        self.intent = intent
        self.now = now
        self.before: dict[str, bytes | None] = {}
        """Each file as it was first read. Here and in `after`, None means no file."""
        self.after: dict[str, bytes | None] = {}
        self.adopted: dict[str, bytes | None] = {}
        """Hand edits to commit as they are."""
        self.must_commit = False
        """Whether to commit even if the `commit` setting is manual."""
        self.subject = ""
        self.path: str | None = None
        """The file of the memory that the operation is about."""
        self.former_ids: dict[str, str] = {}  # By new id.
        self.modes: dict[str, int | None] = {}
        """The permissions of files that come from another store."""
        self.undoes: list[Event] = []
        self.similar: list[str] = []
        self.conflicts: list[str] = []
        self.held: list[str] = []  # Hand edits that stay uncommitted.
        self.notes: list[str] = []

    @property
    def changes(self) -> dict[str, bytes | None]:
        return {path: data for path, data in self.after.items() if data != self.before[path]}

    def signature(self) -> dict[str, Value]:
        return {"by": self.intent.actor, "at": iso(self.now)}

    def read(self, path: str) -> bytes | None:
        """A file's bytes with the draft's changes so far, or None if it is absent."""
        if path not in self.before:
            self.before[path] = read_bytes(self.view.layout.file(path))
        return self.after.get(path, self.before[path])

    def put(self, path: str, data: bytes | None) -> None:
        self.read(path)
        self.after[path] = data

    def choose(self, name: str) -> Row:
        """Find the memory that the operation is about, and check its revision."""
        return self.about(find(self.view, name, writing=True))

    def about(self, row: Row) -> Row:
        """Make this memory the one that the operation is about, and check its revision."""
        self.path = row.path
        self.check_revision(row.id, blob_id(self.read(row.path) or b""))
        return row

    def check_revision(self, memory_id: str, revision: str) -> None:
        expected = self.intent.if_revision
        if expected is None or (
            len(expected) >= _SHORTEST_REVISION and revision.startswith(expected)
        ):
            return
        if len(expected) < _SHORTEST_REVISION or expected.strip("0123456789abcdef"):
            message = f"'{expected}' is not a revision; {memory_id} is at {revision}"
            raise StaleRevision(message)
        steps, who = self.view.history.steps(memory_id), "a hand edit"
        if steps and steps[0].after == revision:
            who = self.view.history.event_at(steps[0].position).actor
        raise StaleRevision(f"{who} changed {memory_id} after you read it")

    def load(self, path: str) -> Parsed:
        data = self.read(path)
        if data is None:
            raise Conflict(f"{path} was deleted just now", "Nothing was saved.")
        return parse(path, data)

    @contextmanager
    def editing(self, path: str) -> Iterator[Parsed]:
        """Load a memory to edit. An `EditRefused` inside the block becomes a `GitmemError`."""
        memory = self.load(path)
        if not memory.has_text:
            raise _refusal(memory.problems[0])
        try:
            yield memory
        except EditRefused as error:
            if markers := [one for one in memory.errors if one.code == "conflict-markers"]:
                raise _refusal(markers[0]) from None
            hint = "Nothing was saved."
            if error.code == "frontmatter":
                hint += f" Mend the header by hand: `gitmem edit {for_shell(path)}` opens it."
            raise GitmemError(f"{path}:{error.line}: {error}", hint, code=error.code) from None

    def save(self, path: str, document: Document) -> None:
        """Put an edited memory in the draft, or raise if the edit gave it a new problem."""
        data = encode(document.text)
        earlier = self.read(path)
        problems = parse(path, data).problems if data != earlier else []
        had = parse(path, earlier or b"").problems if problems else []
        known = {(one.code, one.message) for one in had}
        for found in problems:
            if (found.code, found.message) in known:
                continue
            if found.severity == "error":
                raise _refusal(found)
            raise InvalidInput(found.message, "Nothing was saved.", code=found.code)
        self.put(path, data)

    def require_free(self, path: str) -> None:
        if os.path.lexists(self.view.layout.file(path)):
            raise Conflict(f"{path} exists", "Choose another name.", code="name-taken")


def _refusal(found: Problem) -> GitmemError:
    hint = "Nothing was saved."
    if found.code == "conflict-markers":
        hint += " To show such markers in a memory, put them in a code block."
    return GitmemError(f"{found.path}:{found.line}: {found.message}", hint, code=found.code)
