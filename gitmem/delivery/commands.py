"""Tells whether a procedure quotes a command that an agent runs."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

# A subcommand or a task's name, and not a flag, a path or a value.
_NAME = r"(?:-m|[a-z][\w:-]*)(?![\w:/=-]|\.\w)"
_MOST_NAMES = 2
_LOOK_BACK = 12
# These only look around, so no procedure is about them.
_LOOKING = re.compile(
    r"(?:ls|echo|printf|pwd|find|wc|sort|which|test|true|sleep|git (?:status|diff|log|show))\b"
)


class Command:
    """A program and its subcommands, such as `gh pr view`. Its other arguments do not count."""

    def __init__(self, words: Sequence[str]) -> None:
        self.program = program = words[0].rpartition("/")[2]
        names = takewhile(re.compile(_NAME).fullmatch, words[1 : 1 + _MOST_NAMES])
        self._words = [program, *names]
        self._is_script = bool(re.search(r"\w\.[a-z]+$", program))
        self.name = " ".join(self._words)

    @property
    def may_be_quoted(self) -> bool:
        return not _LOOKING.match(self.name) and bool(re.fullmatch(r"\w[\w.+-]*", self.program))

    def is_quoted_in(self, text: str) -> bool:
        """Whether a text has the whole name, or its start with no other subcommand after it."""
        return any(
            re.search(before, text[max(found.start() - _LOOK_BACK, 0) : found.start()])
            for before, quoted in self._ways_to_quote
            for found in quoted.finditer(text)
        )

    @cached_property
    def _ways_to_quote(self) -> list[tuple[str, re.Pattern[str]]]:
        """What stands before each, and the rest: a search that starts with a word is quick."""
        ways = []
        for count in range(len(self._words), 0, -1):
            before, after = r"(?<![\w.-])\Z", r"(?![\w-]|[:.]\w)"
            if count == 1 and not self._is_script:
                # One word is a command only where it is set as code.
                before = r"(?:`|\$ |\n *)\Z"
                after = r"(?= [-.]|`|\n|\Z)" if len(self._words) == 1 else r"(?= -(?!m ))"
            elif count < len(self._words) and not self._is_script:
                after += f"(?! {_NAME})"
            ways.append((before, re.compile(re.escape(" ".join(self._words[:count])) + after)))
        return ways
