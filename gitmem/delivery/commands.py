"""Tells whether a procedure quotes a command that an agent runs."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

# A subcommand or a task's name, and not a flag, a path or a value.
_NAME = r"(?:-m|[a-z][\w:-]*)(?![\w:/=-]|\.\w)"
_MOST_NAMES = 2
_LOOK_BACK = 16
# These only look around, so no procedure is about them.
_LOOKING = re.compile(
    r"(?:ls|echo|printf|pwd|find|wc|sort|which|test|true|sleep|git (?:status|diff|log|show))\b"
)
# What runs another command, which a procedure may quote with it or without.
_RUNNERS = r"npx|bunx|uvx|(?:uv|poetry|pdm|pipenv) run|(?:bundle|pnpm) exec|python[\d.]* -m"
_INTERPRETERS = ("python", "node", "ruby", "bash", "sh", "zsh")
_SCRIPT = r"\w\.[a-z]+$"
# Options that stand before the subcommand and say only where it acts, and how many words each is.
_PLACING = {"-C": 2, "-c": 2, "-n": 2, "-R": 2, "--context": 2, "--filter": 2, "--no-pager": 1}


def commands_in(words: Sequence[str]) -> Iterator["Command"]:
    """A command and, if it only runs another, that one too."""
    program, *rest = words[0].rpartition("/")[2], *words[1:]
    if program.rstrip("0123456789.") in _INTERPRETERS and rest and re.search(_SCRIPT, rest[0]):
        program, *rest = rest
    while rest and rest[0] in _PLACING:
        del rest[: _PLACING[rest[0]]]
    yield Command([program, *rest])
    if runner := re.match(rf"(?:{_RUNNERS}) (?=\w)", " ".join([program, *rest[:2]])):
        yield from commands_in(rest[runner[0].count(" ") - 1 :])


class Command:
    """A program and its subcommands, such as `gh pr view`. Its other arguments do not count."""

    def __init__(self, words: Sequence[str]) -> None:
        self.program = program = words[0].rpartition("/")[2]
        names = takewhile(re.compile(_NAME).fullmatch, words[1 : 1 + _MOST_NAMES])
        self._words = [program, *names]
        self._is_script = bool(re.search(_SCRIPT, program))
        self._argument = words[1] if len(words) > 1 else "-"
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
                before = rf"(?:`|\$ |\n *|\b(?:{_RUNNERS}) )\Z"
                alone = rf"(?= [-.]| {re.escape(self._argument)}(?![\w/.-])|`|\n|\Z)"
                after = alone if len(self._words) == 1 else r"(?= -(?!m ))"
            elif count < len(self._words) and not self._is_script:
                after += f"(?! {_NAME})"
            ways.append((before, re.compile(re.escape(" ".join(self._words[:count])) + after)))
        return ways
