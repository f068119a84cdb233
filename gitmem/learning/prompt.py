"""Words what a model is asked about a session, and the shape of its answer."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gitmem.digests.results import Digest, PastSession
from gitmem.learning.transcripts.boilerplate import OWN_RUN
from gitmem.model.dates import iso

TYPES = ("decision", "preference", "insight", "procedure", "fact")

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_FIELDS = {
    **dict.fromkeys(("title", "text", "type", "quote"), _TEXT),
    "cite": _TEXTS,
    "when": _TEXT,
    "personal": {"type": "boolean"},
    "supersedes": _TEXTS,
}
_MOST_CHARACTERS = 80_000
_OUR_TAGS = r"(?i)<(?=\s*/?\s*(?:session|turn|person|agent|failed|output|passed|edited|known|rej))"


class KnownMemory(NamedTuple):
    id: str
    time: float
    title: str
    text: str


def schema(*, strict: bool) -> dict[str, object]:
    """The answer's JSON schema. OpenAI's strict mode wants every key to be required."""
    closed = {"type": "object", "additionalProperties": False}
    memory = {**closed, "properties": _FIELDS, "required": list(_FIELDS)[: None if strict else 4]}
    memories = {
        "type": "array",
        "items": memory if strict else {"type": "object", "properties": _FIELDS},
    }
    return {**closed, "properties": {"memories": memories}, "required": ["memories"]}


def in_parts(turns: Sequence[Digest]) -> Iterator[list[Digest]]:
    """The turns in as few runs as each fit in one request."""
    part: list[Digest] = []
    size = 0
    for turn in turns:
        if part and size + len(_turn(turn)) > _MOST_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(turn)
        size += len(_turn(turn))
    yield part


def request(
    about: PastSession,
    turns: Sequence[Digest],
    known: Sequence[KnownMemory] = (),
    rejected: Sequence[str] = (),
) -> str:
    memories = (f"- {one.id} ({iso(one.time)[:10]}): {one.title}\n  {one.text}" for one in known)
    parts = [
        f"{OWN_RUN}\n\n{_instructions()}",
        _block("known_memories", "\n".join(memories)),
        _block("rejected_memories", "\n".join(f"- {title}" for title in rejected)),
        f"<session>\nid: {_inert(about.session)}, host: {about.host}",
        *map(_turn, turns),
        '</session>\n\nNow answer with JSON alone: {"memories": [...]}',
    ]
    return "\n".join(filter(None, parts))


def _turn(turn: Digest) -> str:
    blocks = [_block("person", turn.asked)]
    for one in turn.failures:
        blocks += [_block("failed_command", one.command), _block("output", one.error)]
        blocks.append(_block("passed_afterwards", one.passed or ""))
    blocks += [_block("edited_files", "\n".join(turn.files)), _block("agent", turn.answer)]
    return "\n".join([f'<turn date="{iso(turn.started)[:10]}">', *filter(None, blocks), "</turn>"])


def _block(tag: str, text: str) -> str:
    return text and f"<{tag}>\n{_inert(text)}\n</{tag}>"


def _inert(text: str) -> str:
    """With a backslash in whatever could close a block. Quotes are compared without them."""
    return re.sub(_OUR_TAGS, r"<\\", text)


@cache
def _instructions() -> str:
    return files(__package__).joinpath("instructions.txt").read_text("utf-8")
