"""Which changed code each person or agent was shown. To vouch for a memory covers only that."""

from collections.abc import Collection, Iterable
from zlib import crc32

from gitmem.citations.verdicts import CitationVerdict
from gitmem.index.catalogue import Citation
from gitmem.local_state.notebook import read_note, write_note
from gitmem.model.vocabulary import STALE
from gitmem.vcs.layout import Layout

_PEOPLE = ("cli", "editor", "web")
_AGENTS = ("hook", "mcp")
_MOST_KEPT = 5000


def digests_of(judged: Iterable[tuple[Citation, CitationVerdict]]) -> list[str | None]:
    """For each stale citation, a name for its pin and for the code that now stands in its place."""
    return [_digest(*pair) if pair[1].state in STALE else None for pair in judged]


def _digest(citation: Citation, verdict: CitationVerdict) -> str:
    pin = f"{verdict.root and verdict.root.folder} {citation.resource} {citation.entry['pin']}"
    return f"{crc32(pin.encode(errors='replace')):08x}-{verdict.code or verdict.state}"


class Shown:
    """The latest change to each pin that one front end showed, to a person or in a session.

    A program that calls the library is shown nothing: it says itself what it has seen.
    """

    def __init__(self, layout: Layout, origin: str, session: str | None = None) -> None:
        self._layout = layout
        self._notes = [f"shown {origin}"] if origin in _PEOPLE else []
        if origin.startswith(_AGENTS):
            # A host's hooks and server do not always agree on the session.
            self._notes = [f"shown to agent {session}", "shown to agents"]

    def record(self, digests: Iterable[str | None]) -> None:
        new = {digest.partition("-")[0]: digest for digest in digests if digest}
        for name in self._notes if new else ():
            note = read_note(self._layout, name)
            if not new.items() <= note.items():
                write_note(self._layout, name, dict([*(note | new).items()][-_MOST_KEPT:]))

    def covers(self, digest: str, stated: Collection[str] | None) -> bool:
        """False if this code is not among the `stated`, or other code was shown for its pin."""
        if stated is not None and digest not in stated:
            return False
        pin = digest.partition("-")[0]
        seen = (read_note(self._layout, name).get(pin) for name in self._notes)
        return next(filter(None, seen), digest) == digest
