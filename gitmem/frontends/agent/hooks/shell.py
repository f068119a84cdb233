"""Reads a shell command line: the programs that it runs, and the lines of files that they show."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from gitmem.delivery.actions import END_OF_FILE, Lines
from gitmem.frontends.agent.hooks.lines import line_count

_LONGEST_COMMAND = 4000
_USUAL_COUNT = _MOST_MATCHES = 10
_SEPARATORS = ";&|()\n"
_HERE_DOCUMENT = r"""(?ms)<<-?\s*(['"]?)(\w+)\1([^\n]*)\n.*?^\s*\2$"""
# It separates folders, as on Windows, before a name, or after one and before a glob or a `;`.
# Nobody escapes a letter of a file's name, and the `\;` that ends a `find` follows a space.
_BACKSLASH_IN_A_PATH = r"\\(?=[\w.])|(?<=\w)\\(?=[*;]|$)"
# What may stand before the program: a keyword, a variable, or a wrapper and its argument.
_BEFORE_THE_PROGRAM = re.compile(
    r"\w+=.*|if|then|else|do|while|!|\{|sudo|env|time|timeout|xargs|nohup|\d+s?|-.*"
)
_SEARCHERS = ("grep", "egrep", "rg", "ag", "select-string", "sls", "findstr")
_READERS = ("cat", "sed", "head", "tail", "nl", "less", "bat", "awk", "get-content", "gc", "type")
_SELECTORS = ("select-object", "select")
_CHANGES_FOLDER = ("cd", "chdir", "pushd", "set-location", "sl", "push-location")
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
        return self.program in _READERS or (self.is_piped and self.program in _SELECTORS)

    @property
    def inner_command(self) -> str:
        """The command line that a shell is given to run, as in `pwsh -Command ...`, or ""."""
        flags = (at for at, word in enumerate(self.words) if _RUNS_WHAT_FOLLOWS.fullmatch(word))
        at = next(flags, None) if self.program in _SHELLS else None
        return " ".join(self.words[at + 1 :]) if at else ""

    @property
    def files(self) -> list[str]:
        words = (one for word in self.words[1:] for one in self._expanded(word))
        paths = (os.path.join(self.folder, word) for word in words)
        return [os.path.normpath(path) for path in paths if os.path.isfile(path)]

    def _expanded(self, word: str) -> list[str]:
        """Only a reader's globs count: a search's own pattern often looks like one."""
        if "*" not in word or not self.reads or "\0" in word:
            return [word]
        from glob import iglob

        return sorted(islice(iglob(word, root_dir=self.folder), _MOST_MATCHES))


def steps_of(command: str, folder: str, is_inner: bool = False) -> list[Step]:
    steps: list[Step] = []
    for separator, words in _split(command):
        is_piped = separator.strip() == "|" and words[:1] != ["xargs"]
        while words and _BEFORE_THE_PROGRAM.fullmatch(words[0]):
            del words[0]
        if not words:
            continue
        step = Step(words, folder, is_piped)
        if step.program in _CHANGES_FOLDER:
            # From the end, as flags such as `-Path` and `/d` come first.
            places = (os.path.join(folder, word) for word in words[:0:-1])
            folder = next(filter(os.path.isdir, places), folder)
        elif is_piped and step.searches and steps and steps[-1].program == "cat":
            steps[-1] = Step([*words, *steps[-1].files], folder, False)  # As `grep WORD FILE`.
        else:
            steps.append(step)
            if step.inner_command and not is_inner:
                steps += steps_of(step.inner_command, folder, is_inner=True)
    return steps


def files_shown(steps: list[Step]) -> Iterator[tuple[str, Lines | None]]:
    """Each file that the steps print, with the lines if only some. Codex reads all files so."""
    for place, step in enumerate(steps):
        if step.reads:
            pipe = [step, *takewhile(lambda one: one.is_piped, steps[place + 1 :])]
            yield from ((file, _lines_through(pipe, file)) for file in step.files)


def _lines_through(pipe: list[Step], file: str) -> Lines | None:
    """The lines that are left when each step has taken its part of what the last one gave."""
    lines = whole = [(1, END_OF_FILE)]
    for step in takewhile(lambda one: one.reads, pipe):
        if len(lines) == 1 and (taken := _lines_shown(step)):
            ((start, end),) = lines
            if taken[0][0] < 0:  # Counted from the end.
                lines = [(max(start, min(end, line_count(file)) + taken[0][0] + 1), end)]
            else:
                lines = [(start + first - 1, min(start + last - 1, end)) for first, last in taken]
    return None if lines is whole else lines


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
    if step.program in ("get-content", "gc", "cat", "type", *_SELECTORS):
        return _lines_in_powershell(arguments)
    count = re.search(r"(?i)(?:^| )-(?:n ?|-lines[= ])?(\+?)(\d{1,9})", arguments)
    if step.program == "head":
        return [(1, int(count[2]) if count else _USUAL_COUNT)]
    if step.program == "tail":
        first = int((count[1] or "-") + count[2]) if count else -_USUAL_COUNT
        return [(first, END_OF_FILE)]
    bounds = re.search(r"NR *>=? *(\d{1,9}) *&& *NR *<=? *(\d{1,9})", arguments)
    return [(int(bounds[1]), int(bounds[2]))] if bounds else None


def _lines_in_powershell(arguments: str) -> Lines | None:
    counts = {
        flag: int(count) for flag, count in re.findall(r"-(\w+) (\d{1,9})", arguments.lower())
    }
    if last := counts.get("tail") or counts.get("last"):
        return [(-last, END_OF_FILE)]
    skipped = counts.get("skip", 0)
    count = counts.get("first") or counts.get("head") or counts.get("totalcount")
    return [(skipped + 1, skipped + count if count else END_OF_FILE)] if count or skipped else None


def _sed_range(first: str, plus: str, last: str) -> tuple[int, int]:
    if last == "$":
        return int(first), END_OF_FILE
    return int(first), int(last or first) + (int(first) if plus else 0)
