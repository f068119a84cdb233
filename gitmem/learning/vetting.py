"""Reads a model's answer, and trusts none of it."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress

from gitmem.digests.lessons import AGENT, PERSON, Candidate
from gitmem.digests.results import Digest
from gitmem.exchange.results import Skips
from gitmem.index.words import words_in
from gitmem.learning.models.base import BadAnswer
from gitmem.model.printable import printable, shortened
from gitmem.model.secrets import REDACTED, redact
from gitmem.model.vocabulary import SUGGESTED_TYPES

_REQUIRED = ("title", "text", "type", "quote")
_MOST_MEMORIES, _MOST_LISTED, _MOST_BRACES = 30, 8, 50
_LONGEST_TITLE, _LONGEST_LINE, _LONGEST_TEXT = 160, 300, 4000
_FEWEST_WORDS, _FEWEST_BYTES = 2, 8
# Two words stand in almost any session, so one of them, and a longish one, must be in the memory.
_BYTES_OF_A_LONGISH_WORD = 4
# An agent may edit on for a while after it has explained the code.
_SAME_SITTING_SECONDS = 3600
# What a model changes in copying: markdown's marks, our backslashes, and the style of punctuation.
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--", "*`\\")


class _Dropped(Exception):
    """Its argument is the reason."""


def candidates_in(answer: str, turns: Sequence[Digest], dropped: Skips) -> list[Candidate]:
    """The memories that these turns bear out. Raises `BadAnswer` if there is no list of them."""
    sources, found = _Sources(turns), []
    for place, item in enumerate(_memories_in(answer)):
        try:
            if place >= _MOST_MEMORIES:
                raise _Dropped(f"it came after the first {_MOST_MEMORIES} of an answer")
            found.append(_candidate(item, sources))
        except _Dropped as reason:
            title = item.get("title") if isinstance(item, dict) else None
            dropped.add(str(reason), shortened(redact(str(title or "")), _LONGEST_TITLE))
    return found


def _memories_in(answer: str) -> list[object]:
    """A model may put its JSON in a code block, after its thoughts, or between remarks."""
    text = answer.rpartition("</think>")[2]
    for brace in list(re.finditer(r'\{\s*"', text))[:_MOST_BRACES]:
        with suppress(ValueError, RecursionError):
            value = json.JSONDecoder(strict=False).raw_decode(text, brace.start())[0]
            if isinstance(memories := value.get("memories"), list):
                return memories
    raise BadAnswer('the answer is not JSON with a list of "memories"')


def _candidate(item: object, sources: "_Sources") -> Candidate:
    if not isinstance(item, dict) or not all(_text(item.get(key)) for key in _REQUIRED):
        raise _Dropped("it lacks a title, text, type or quote")
    title, text, kind, quote, when = (_text(item.get(key)) for key in (*_REQUIRED, "when"))
    cite, supersedes = _texts(item.get("cite")), _texts(item.get("supersedes"))
    if len(text) > _LONGEST_TEXT or len(quote) > _LONGEST_TEXT:
        raise _Dropped("it is too long")
    to_commit = (title, text, when, *cite)
    has_gap = any(REDACTED in one for one in to_commit)
    if has_gap or any(redact(one) != one for one in (*to_commit, kind, quote, *supersedes)):
        raise _Dropped("it holds a secret")
    kind = kind.lower() if kind.lower() in SUGGESTED_TYPES else "fact"
    speaker, turn = sources.of(quote, f"{title} {text}")
    if kind == "preference" and speaker != PERSON:
        raise _Dropped("it is a preference that the person did not state")
    return Candidate(
        title=shortened(" ".join(title.split()), _LONGEST_TITLE),
        text=text,
        type=kind,
        quote=quote,
        speaker=speaker,
        said=turn.started if speaker == PERSON else turn.ended,
        code_as_of=sources.end_of_sitting(turn),
        when=shortened(" ".join(when.split()), _LONGEST_LINE),
        cite=cite,
        personal=item.get("personal") in (True, "true"),
        supersedes=supersedes,
    )


class _Sources:
    def __init__(self, turns: Sequence[Digest]) -> None:
        self._turns = turns
        self._said = [
            *((PERSON, turn, _plain(turn.asked)) for turn in reversed(turns)),
            *((AGENT, turn, _plain(turn.answer)) for turn in reversed(turns)),
        ]
        self._outputs = [_plain(one.error) for turn in turns for one in turn.failures]

    def of(self, quote: str, memory: str) -> tuple[str, Digest]:
        """Who last said these words, and in which turn. The person comes before the agent."""
        wanted = _plain(quote).strip(" .,;:!?\"'")
        is_printed = any(wanted in output for output in self._outputs)
        if _is_too_short(wanted, _plain(memory)):
            raise _Dropped("its quote is too short to show anything")
        for speaker, turn, text in self._said:
            if wanted in text and (speaker == PERSON or not is_printed):
                return speaker, turn
        raise _Dropped("its quote is a tool's output" if is_printed else "its quote was not said")

    def end_of_sitting(self, turn: Digest) -> float:
        ends = (one.ended for one in self._turns)
        return max(end for end in ends if end <= turn.ended + _SAME_SITTING_SECONDS)


def _is_too_short(quote: str, memory: str) -> bool:
    words = re.findall(r"\w+", quote)
    count = len(list(words_in(quote)))
    if len(quote.encode()) < _FEWEST_BYTES or count < _FEWEST_WORDS:
        return True
    longish = (word for word in words if len(word.encode()) >= _BYTES_OF_A_LONGISH_WORD)
    return count == _FEWEST_WORDS and not any(word in memory for word in longish)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN).split())


def _text(value: object) -> str:
    return printable(value, lines=True).strip() if isinstance(value, str) else ""


def _texts(value: object) -> list[str]:
    """A list that a model may also send as one text, or as nothing."""
    items: Iterator[str] = map(_text, value if isinstance(value, list) else [value])
    return list(dict.fromkeys(one for one in items if 0 < len(one) <= _LONGEST_LINE))[:_MOST_LISTED]
