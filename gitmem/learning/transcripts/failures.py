"""Pairs the commands that failed in a turn with those that then passed."""

import re
from dataclasses import replace

from gitmem.digests.results import CommandFailure
from gitmem.learning.transcripts.texts import kept_text

_MOST = 6
_LONGEST_COMMAND, _LONGEST_ERROR, _LONGEST_LINE = 400, 600, 240
_MOST_LINES = 5
_ENOUGH_SHARED = 0.5
_SEARCHED_CHARACTERS = 30_000
_TELLING = re.compile(r"error|fail|fatal|panic|exception|cannot|not found|denied|no such|undefined")
# These only look around, so their passing says nothing of what mended a failure.
_LOOKING = re.compile(
    r"(?:cd \S+ && )?(?:ls|cat|head|tail|sed|grep|rg|find|pwd|echo|which|wc"
    r"|git (?:status|diff|log|show))\b"
)


class Failures:
    def __init__(self) -> None:
        self._found: dict[str, CommandFailure] = {}
        self._likeness: dict[str, float] = {}
        """For each failed command, how like it the one that passed is."""
        self._last = ""

    def failed(self, command: str, output: str) -> None:
        """Only a command's first failure is kept: that is the error that a later session meets."""
        if command not in self._found and len(self._found) < 10 * _MOST:
            self._found[command] = CommandFailure(
                kept_text(command, _LONGEST_COMMAND), excerpt_of(output)
            )
        if command in self._found:
            self._found[command] = replace(self._found[command], passed=None)
            self._likeness[command], self._last = 0, command

    def passed(self, command: str) -> None:
        for failed, best in self._likeness.items():
            likeness = _likeness(failed, command)
            if failed == self._last and not _LOOKING.match(command):
                likeness = max(likeness, _ENOUGH_SHARED)  # Another way to the same end.
            if likeness >= _ENOUGH_SHARED and likeness > best:
                passed = kept_text(command, _LONGEST_COMMAND)
                self._found[failed] = replace(self._found[failed], passed=passed)
                self._likeness[failed] = likeness
        if not _LOOKING.match(command):
            self._last = ""

    def kept(self) -> tuple[CommandFailure, ...]:
        """A few of them, those that were mended first."""
        return tuple(sorted(self._found.values(), key=lambda one: not one.passed)[:_MOST])


def _likeness(one: str, other: str) -> float:
    ours, theirs = (set(command[:_LONGEST_COMMAND].split()) for command in (one, other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def excerpt_of(output: str) -> str:
    """The first and last lines that speak of an error; or else, or if it is short, its end."""
    text = kept_text(output, _SEARCHED_CHARACTERS)
    if len(text) <= _LONGEST_ERROR:
        return text
    lines = list(dict.fromkeys(filter(None, map(str.strip, text.split("\n")))))
    telling = [line for line in lines if _TELLING.search(line.lower())] or lines[-_MOST_LINES:]
    if len(telling) > _MOST_LINES:
        telling[_MOST_LINES - 2 : -2] = []
    return "\n".join(line[:_LONGEST_LINE] for line in telling)
