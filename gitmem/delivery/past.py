"""Words past sessions for an agent that asked. They are never told unasked."""

from collections.abc import Sequence

from gitmem.delivery.framing import QuotedNote, fitted, framed, quoted, tokens_in
from gitmem.digests.results import Digest, PastSession
from gitmem.model.printable import day, printable

SESSION_PREFIX = "session:"
"""Before a session's id, it makes the id that `read` opens."""

_CAVEAT = "They may be outdated, and no one has checked them."


def offered(heading: str, sessions: Sequence[PastSession], budget: int) -> str:
    """A frame with a snippet of each session that fits in the budget, or nothing."""
    notes = [
        QuotedNote(f"{_facts(one)}: {one.title}", f"{_facts(one)}: {one.title}", [one.snippet])
        for one in sessions
    ]
    heading = f"Past conversations {heading}. {_CAVEAT} `read` opens one."
    text = fitted(heading, notes, len(notes), budget - tokens_in(framed(""))).text
    return text and framed(text)


def conversation(turns: Sequence[Digest]) -> str:
    """The turns as one text, in which only our labels start a line without a `>`."""
    lines = []
    for number, turn in enumerate(turns, start=1):
        lines += [f"Turn {number}. The person:", quoted(turn.asked)]
        for one in turn.failures:
            lines += ["This failed:", quoted(f"{one.command}\n{one.error}")]
            lines += ["Then this passed:", quoted(one.passed)] if one.passed else []
        lines += ["Edited:", quoted(", ".join(turn.files))] if turn.files else []
        lines += ["The agent:", quoted(turn.answer)] if turn.answer else []
    return "\n".join(lines)


def framed_conversation(about: PastSession, part: str) -> str:
    """A part of `conversation`. It may start anywhere, so its first line is marked again."""
    heading = (
        f"{_facts(about)}. A past conversation: it may be outdated, and no one has checked it."
    )
    is_midway = not part.startswith((">", "Turn 1. The person:\n"))
    return framed(f"{heading}\n{'> ' if is_midway else ''}{part}")


def _facts(one: PastSession) -> str:
    turn = f", turn {one.turn}" if one.turn else ""
    return printable(f"{SESSION_PREFIX}{one.session} ({one.host}, {day(one.time)}{turn})")
