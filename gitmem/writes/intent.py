"""Who makes a write, why, and on what conditions."""

import os
from typing import NamedTuple, TypedDict

from gitmem.errors import InvalidInput
from gitmem.model.secrets import refuse_secret

GIT_USER = "human:"
"""An actor that stands for `human:` followed by the name of the git user."""

_LONGEST_NAME = 200
_LONGEST_REASON = 65_536


class WriteOptions(TypedDict, total=False):
    """Keyword arguments that every write takes."""

    reason: str | None
    actor: str | None
    """`human:NAME`, `process:NAME` or `TOOL/VERSION`. Default: `GITMEM_ACTOR`."""
    session: str | None
    """Default: `GITMEM_SESSION`."""
    op_id: str | None
    """Makes a retry safe: the same id returns the first result and writes nothing."""
    if_revision: str | None
    """Refuse unless the memory is still at this revision."""
    allow_secret: bool


class Backdating(NamedTuple):
    """An author and time to record in place of the git user and the present."""

    name: str
    email: str
    time: int


class Intent(NamedTuple):
    reason: str
    actor: str
    origin: str
    session: str
    op_id: str
    if_revision: str | None
    allow_secret: bool
    backdating: Backdating | None = None


def intent_of(options: WriteOptions, origin: str, default_actor: str | None = None) -> Intent:
    if unknown := options.keys() - WriteOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument '{unknown.pop()}'")
    actor = options.get("actor") or os.environ.get("GITMEM_ACTOR") or default_actor
    session = options.get("session") or os.environ.get("GITMEM_SESSION")
    reason = (options.get("reason") or "").strip()
    if len(reason) > _LONGEST_REASON:
        raise InvalidInput("the reason is over 64 KiB", "Put the details in the memory itself.")
    intent = Intent(
        reason=reason,
        actor=_name("actor", actor) or f"process:{origin}",
        origin=_name("origin", origin),
        session=_name("session", session),
        op_id=_name("op id", options.get("op_id")),
        if_revision=options.get("if_revision"),
        allow_secret=options.get("allow_secret", False),
    )
    if not intent.allow_secret:  # Before anything is made, fetched or run.
        texts = (intent.reason, intent.actor, intent.origin, intent.session, intent.op_id)
        refuse_secret("\n".join(texts), "the commit message")
    return intent


def _name(what: str, value: str | None) -> str:
    name = (value or "").strip()
    if not name.isprintable() or len(name) > _LONGEST_NAME:
        hint = f"Give one line of at most {_LONGEST_NAME} characters."
        raise InvalidInput(f"the {what} {name[:_LONGEST_NAME]!r} cannot be recorded", hint)
    return name
