"""Commit messages: written so that `git log` reads as the audit trail, and read back.

Trailers are the last paragraph, and only gitmem writes there. A line of a reason that any
tool could take for a trailer, or for the end of the message, is indented.
"""

import re
from typing import NamedTuple

from gitmem.model.printable import printable

SYNC_ACTION = "sync"
"""The action of every commit that a sync makes. A move in one frees a name for another memory."""

_MOST_LISTED_IDS = 100
_LOOKALIKE = r" *(?:gitmem-|---|.{0,3}-+ >8 )"
_TRAILERS = ("actor", "origin", "session", "op", "payload", "undoes")


class Message(NamedTuple):
    subject: str
    action: str = ""
    reason: str = ""
    ids: tuple[str, ...] = ()
    former_ids: dict[str, str] = {}  # noqa: RUF012
    actor: str = ""
    origin: str = ""
    session: str = ""
    op: str = ""
    payload: str = ""
    undoes: str = ""


def compose(message: Message) -> str:
    trailers = [("Action", message.action)]
    for position, memory_id in enumerate(message.ids):
        former = message.former_ids.get(memory_id, "")
        if former or position < _MOST_LISTED_IDS:
            trailers += [("Memory", memory_id), ("Former-Id", former)]
    trailers += [(name.title(), getattr(message, name)) for name in _TRAILERS]
    paragraphs = [
        printable(message.subject),
        re.sub(f"(?im)^(?={_LOOKALIKE})", " ", printable(message.reason, lines=True)),
        "\n".join(f"Gitmem-{key}: {printable(value)}" for key, value in trailers if value),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def read(text: str) -> Message:
    """Parse a commit message. One made with plain git has no action, and is all reason."""
    text = text.strip()
    subject = text.partition("\n")[0]
    prose, _, last_paragraph = text.rpartition("\n\n")
    values: dict[str, str] = {}
    ids: list[str] = []
    former_ids = {}
    for key, value in re.findall(r"(?m)^Gitmem-([\w-]+): (.*)$", last_paragraph):
        if key == "Memory":
            ids.append(value)
        elif key == "Former-Id" and ids:
            former_ids[ids[-1]] = value
        else:
            values[key.lower()] = value
    if "action" not in values or not prose:
        return Message(subject, reason=text)
    reason = re.sub(f"(?im)^ (?={_LOOKALIKE})", "", prose.partition("\n\n")[2])
    trailers = (values.get(name, "") for name in _TRAILERS)
    return Message(subject, values["action"], reason, tuple(ids), former_ids, *trailers)
