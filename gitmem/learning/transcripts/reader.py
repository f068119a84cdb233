"""What each host's reader must do."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeAlias

from gitmem.learning.transcripts.turns import Turns

Row: TypeAlias = dict[str, Any]


class Heading(NamedTuple):
    """What a transcript is of. `folder` is where its session started, or empty if not known."""

    session: str
    folder: str = ""
    is_subagent: bool = False
    branch: str = ""
    commit: str = ""
    """What was checked out when it started, as far as the host records that."""


class Reader(ABC):
    """Reads one transcript, row by row. A row of the wrong shape may raise: it is then skipped."""

    host: ClassVar[str]
    can_resume: ClassVar[bool] = True
    """Whether reading may start at the last turn, as no row changes an earlier one."""

    def __init__(self, path: Path, turns: Turns) -> None:
        self.path, self.turns = path, turns

    @staticmethod
    @abstractmethod
    def transcripts(folders: Sequence[str]) -> Iterator[str]:
        """The host's transcripts that may be of these folders, of one below, or of one now gone."""

    @staticmethod
    @abstractmethod
    def heading(row: Row, path: Path) -> Heading | None:
        """What an early row says of its transcript, or None if it is not clearly this host's."""

    @abstractmethod
    def read(self, row: Row) -> bool:
        """Report a row to `turns`. False if it is of an unknown kind."""

    def finish(self) -> None:
        self.turns.finish()


def is_gone(folder: str) -> bool:
    return os.path.isabs(folder) and not os.path.lexists(folder)


def stem_of(path: Path) -> str:
    return path.name.removesuffix(".gz").removesuffix(".jsonl")
