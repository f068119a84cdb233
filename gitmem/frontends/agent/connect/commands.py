"""The command lines with which a host starts gitmem."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from gitmem.files import is_within

PROGRAM = "gitmem"
REMIND = "--remind"


class Launcher(NamedTuple):
    """The command that starts gitmem, and `--store` or `--personal` if it needs one."""

    program: tuple[str, ...]
    options: tuple[str, ...]

    def words(self, *arguments: str) -> list[str]:
        return [*self.program, *arguments, *self.options]

    def accepts(self, words: Sequence[str], subcommand: str) -> bool:
        """Whether a command in the settings starts gitmem with these options, and maybe more."""
        return starts_gitmem(words, subcommand) and all(word in words for word in self.options)


def program(shared: bool) -> tuple[str, ...]:
    """Plain `gitmem` for a file that a team shares, if hosts will find it; else its full path."""
    found = shutil.which(PROGRAM)
    activated = os.environ.get("VIRTUAL_ENV")
    if shared and found and not (activated and is_within(found, activated)):
        return (PROGRAM,)
    return _this_program()


def starts_gitmem(words: Sequence[str], subcommand: str) -> bool:
    """Whether a command runs this gitmem or the one on the PATH.

    `connect --check` runs nothing else, as the settings may have come with a clone.
    """
    if subcommand not in words:
        return False
    this = _this_program()
    return tuple(words[: len(this)]) == this or (
        words[0] == PROGRAM and shutil.which(PROGRAM) is not None
    )


def is_hook(words: Sequence[str]) -> bool:
    """Whether a command runs `gitmem hook`, wherever that gitmem is installed."""
    names = [os.path.basename(word).removesuffix(".exe") for word in words]
    return PROGRAM in names and "hook" in names[names.index(PROGRAM) :]


def as_line(words: Sequence[str], in_powershell: bool = False) -> str:
    # Forward slashes need no quoting in any of the shells that hosts use on Windows.
    words = [word.replace(os.sep, "/") for word in words]
    if not in_powershell:
        return shlex.join(words)
    line = " ".join(
        word if re.fullmatch(r"[\w./:-]+", word) else "'" + re.sub("(['‘’])", r"\1\1", word) + "'"
        for word in words
    )
    return f"& {line}" if line.startswith("'") else line  # Without `&` it is only a string.


def as_words(line: object) -> list[str]:
    try:
        if isinstance(line, str) and line.startswith("& "):
            line = line[2:].replace("''", "'\\''")
        return shlex.split(line) if isinstance(line, str) else []
    except ValueError:
        return []


def _this_program() -> tuple[str, ...]:
    beside = shutil.which(PROGRAM, path=os.path.dirname(sys.executable))
    words = (beside,) if beside else (sys.executable, "-P", "-m", PROGRAM)
    return tuple(word.replace(os.sep, "/") for word in words)
