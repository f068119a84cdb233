"""The command lines with which a host starts gitmem."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from gitmem.vcs.layout import is_within

PROGRAM = "gitmem"
REMIND = "--remind"


class Launcher(NamedTuple):
    """This gitmem, and the options that lead it to a store which it would not find itself."""

    program: tuple[str, ...]
    options: tuple[str, ...]

    def words(self, *arguments: str) -> list[str]:
        return [*self.program, *arguments, *self.options]

    def accepts(self, words: Sequence[str], subcommand: str) -> bool:
        """Whether a command that is there will do, with whatever flags its user added."""
        return starts_gitmem(words, subcommand) and all(word in words for word in self.options)


def program(shared: bool) -> tuple[str, ...]:
    """A file that teammates share gets the bare name, unless a host might not find that."""
    found = shutil.which(PROGRAM)
    activated = os.environ.get("VIRTUAL_ENV")
    if shared and found and not (activated and is_within(found, activated)):
        return (PROGRAM,)
    return _this_program()


def starts_gitmem(words: Sequence[str], subcommand: str) -> bool:
    """Whether it is this gitmem or the PATH's. Settings arrive with clones: no other is run."""
    if subcommand not in words:
        return False
    this = _this_program()
    return tuple(words[: len(this)]) == this or (
        words[0] == PROGRAM and shutil.which(PROGRAM) is not None
    )


def is_hook(words: Sequence[str]) -> bool:
    """Whether it is a hook of any gitmem's, wherever that was installed."""
    names = [os.path.basename(word).removesuffix(".exe") for word in words]
    return PROGRAM in names and "hook" in names[names.index(PROGRAM) :]


def as_line(words: Sequence[str]) -> str:
    # Forward slashes need no quoting in any of the shells that hosts use on Windows.
    return shlex.join(word.replace(os.sep, "/") for word in words)


def as_words(line: object) -> list[str]:
    try:
        return shlex.split(line) if isinstance(line, str) else []
    except ValueError:
        return []


def _this_program() -> tuple[str, ...]:
    beside = shutil.which(PROGRAM, path=os.path.dirname(sys.executable))
    words = (beside,) if beside else (sys.executable, "-P", "-m", PROGRAM)
    return tuple(word.replace(os.sep, "/") for word in words)
