"""Reads a shell command line: the programs that it runs, and the lines of files that they show."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gitmem.delivery.actions import END_OF_FILE, Lines

_LONGEST_COMMAND = 4000
_USUAL_COUNT = 10
_SEPARATORS = ";&|()\n"
_HERE_DOCUMENT = r"""(?ms)<<-?\s*(['"]?)(\w+)\1([^\n]*)\n.*?^\s*\2$"""
# Before a name it separates folders, as on Windows. Nobody escapes a letter of a file's name.
_BACKSLASH_IN_A_PATH = r"\\(?=[\w.])"
# What may stand before the program: a keyword, a variable, or a wrapper and its argument.
_BEFORE_THE_PROGRAM = re.compile(r"\w+=.*|if|then|else|do|while|!|\{|sudo|env|time|timeout|\d+s?")
_SEARCHERS = ("grep", "egrep", "rg", "ag", "select-string", "sls", "findstr")
_READERS = ("cat", "sed", "head", "tail", "nl", "less", "bat", "awk", "get-content", "gc", "type")
_CHANGES_FOLDER = ("cd", "set-location", "sl")
_SHELLS = ("sh", "bash", "zsh", "powershell", "pwsh", "cmd")
_RUNS_WHAT_FOLLOWS = re.compile(r"(?i)-l?c|-command|/c")


class Step(NamedTuple):
    """One program of a command line, with its arguments."""

    words: list[str]
    folder: str
    is_piped: bool
    """Whether it reads the output of the step before."""

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2].lower().removesuffix(".exe")

    @property
    def searches(self) -> bool:
        return self.program in _SEARCHERS or self.words[:2] == ["git", "grep"]

    @property
    def reads(self) -> bool:
        return self.program in _READERS

    @property
    def inner_command(self) -> str:
        """The command line that a shell is given to run, as in `pwsh -Command ...`, or ""."""
        flags = (at for at, word in enumerate(self.words) if _RUNS_WHAT_FOLLOWS.fullmatch(word))
        at = next(flags, None) if self.program in _SHELLS else None
        return " ".join(self.words[at + 1 :]) if at else ""

    @property
    def files(self) -> list[str]:
        paths = (os.path.join(self.folder, word) for word in self.words[1:])
        return [os.path.normpath(path) for path in paths if os.path.isfile(path)]


def steps_of(command: str, folder: str, is_inner: bool = False) -> list[Step]:
    steps: list[Step] = []
    for separator, words in _split(command):
        while words and _BEFORE_THE_PROGRAM.fullmatch(words[0]):
            del words[0]
        if not words:
            continue
        step = Step(words, folder, separator.strip() == "|")
        if step.program in _CHANGES_FOLDER:
            moved = os.path.join(folder, *words[1:2])
            folder = moved if os.path.isdir(moved) else folder
        else:
            steps.append(step)
            if step.inner_command and not is_inner:
                steps += steps_of(step.inner_command, folder, is_inner=True)
    return steps


def files_shown(steps: list[Step]) -> Iterator[tuple[str, Lines | None]]:
    """Each file that the steps print, with the lines if only some. Codex reads all files so."""
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        lines = _lines_shown(step)
        if lines is None and following and following.is_piped:
            lines = _lines_shown(following)
        yield from ((file, lines) for file in step.files if step.reads)


def _split(command: str) -> Iterator[tuple[str, list[str]]]:
    """The words of each step, after the separator that came before it, less its redirections."""
    text = re.sub(_HERE_DOCUMENT, r"\3", command[:_LONGEST_COMMAND].replace("\\\n", " "))
    lexer = shlex.shlex(
        re.sub(_BACKSLASH_IN_A_PATH, "/", text), posix=True, punctuation_chars=f"{_SEPARATORS}<>"
    )
    lexer.whitespace_split, lexer.whitespace, lexer.commenters = True, " \t\r", ""
    separator, words = "", list[str]()
    with suppress(ValueError):  # A quote that is never closed.
        for word in lexer:
            if word and not word.strip(_SEPARATORS):
                yield separator, words
                separator, words = word, []
            elif ">" in word and not word.strip("&>"):
                next(lexer, None)
            else:
                words.append(word)
    yield separator, words


def _lines_shown(step: Step) -> Lines | None:
    arguments = " ".join(step.words[1:])
    if step.program == "sed" and "-n" in step.words:
        ranges = re.findall(r"(?:^|[ ;])(\d{1,9})(?:,(\+?)(\d{1,9}|\$))?p\b", arguments)
        return [_sed_range(*one) for one in ranges] or None
    count = re.search(r"(?i)(?:^| )-(?:n ?|-lines[= ]|TotalCount |Head )?(\+?)(\d{1,9})", arguments)
    if step.program == "head" or (count and step.program in ("get-content", "gc")):
        return [(1, int(count[2]) if count else _USUAL_COUNT)]
    if step.program == "tail" and count and count[1]:
        return [(int(count[2]), END_OF_FILE)]
    bounds = re.search(r"NR *>=? *(\d{1,9}) *&& *NR *<=? *(\d{1,9})", arguments)
    return [(int(bounds[1]), int(bounds[2]))] if bounds else None


def _sed_range(first: str, plus: str, last: str) -> tuple[int, int]:
    if last == "$":
        return int(first), END_OF_FILE
    return int(first), int(last or first) + (int(first) if plus else 0)
