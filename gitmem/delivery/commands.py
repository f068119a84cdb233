"""Tells whether a procedure quotes a command that an agent runs."""

import re
from collections.abc import Sequence
from itertools import takewhile

# A subcommand or a task's name, and not a flag, a path or a value.
_NAME = r"(?:-m|[a-z][\w:-]*)(?![\w:/=-]|\.\w)"
_MOST_NAMES = 2
# These only look around, so no procedure is about them.
_LOOKING = re.compile(
    r"(?:ls|echo|printf|pwd|find|wc|sort|which|test|true|sleep|git (?:status|diff|log|show))\b"
)


class Command:
    """A program and its subcommands, such as `gh pr view`. Its other arguments do not count."""

    def __init__(self, words: Sequence[str]) -> None:
        program = words[0].rpartition("/")[2]
        names = takewhile(re.compile(_NAME).fullmatch, words[1 : 1 + _MOST_NAMES])
        self._words = [program, *names]
        self._is_script = bool(re.search(r"\w\.[a-z]+$", program))
        self.name = " ".join(self._words)

    @property
    def clues(self) -> list[str]:
        """A text that quotes this command holds one of these. With none, no text does."""
        program = self._words[0]
        if _LOOKING.match(self.name) or not re.fullmatch(r"\w[\w.+-]*", program):
            return []
        if self._is_script:
            return [program]
        alone = [f"{before}{program}" for before in ("`", "\n", "  ", "$ ")]
        return [*alone, " ".join(self._words[:2])] if self._words[1:] else alone

    def is_quoted_in(self, text: str) -> bool:
        """Whether a text has the whole name, or its start with no other subcommand after it."""
        for count in range(len(self._words), 0, -1):
            quoted = re.escape(" ".join(self._words[:count]))
            before, after = r"(?<![\w.-])", r"(?![\w-]|[:.]\w)"
            if count == 1 and not self._is_script:
                # One word is a command only where it is set as code.
                before = r"(?:`|\$ |^ *)"
                after = r"(?= [-.]|`|$)" if len(self._words) == 1 else r"(?= -(?!m ))"
            elif count < len(self._words) and not self._is_script:
                after += f"(?! {_NAME})"
            if re.search(before + quoted + after, text, re.MULTILINE):
                return True
        return False
