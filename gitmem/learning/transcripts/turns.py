"""Gathers what a reader reports into the digests of turns. The rules are the same for each host."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from gitmem.digests.results import Digest
from gitmem.learning.transcripts import boilerplate
from gitmem.learning.transcripts.failures import Failures
from gitmem.learning.transcripts.texts import kept_text

_LONGEST_TEXT = 8000
_MOST_FILES = 200
_MOST_PARTS = 20


@dataclass
class _Turn:
    mark: str
    started: object
    asked: list[str]
    answers: list[str] = field(default_factory=lambda: [""])
    """The last text of each stretch of work. A notice from the host begins another."""
    is_closed: bool = False
    is_reminded: bool = False
    files: dict[str, None] = field(default_factory=dict)
    failures: Failures = field(default_factory=Failures)


class Turns:
    """`keep(digest, is_dated)` gets each finished turn. `place` makes a path the project's."""

    def __init__(
        self,
        keep: Callable[[Digest, bool], None],
        place: Callable[[str], str | None],
        modified: float,
    ) -> None:
        self._keep, self._place, self._modified = keep, place, modified
        self._turn: _Turn | None = None
        self._ended: object = None
        self.time: object = None
        """The time of the row that is being read, as the host wrote it."""
        self.offset = 0
        """Where that row starts in the transcript."""
        self.last_start = 0
        """Where the row that began the latest turn starts."""
        self.rewound: list[str] = []
        """The marks of turns that the person took back."""

    def prompt(self, text: str, mark: object = None) -> None:
        """A message in the person's name. It begins a turn if the person wrote any of it."""
        words = boilerplate.words_of_person(text)
        if not words:
            self.notice(text)
            return
        turn = self._turn
        if turn and turn.asked == [words] and turn.answers == [""] and not turn.files:
            return  # Sent again, or recorded twice.
        self.finish()
        self.last_start, self._ended = self.offset, self.time
        if boilerplate.OWN_RUN not in words[:200]:
            self._turn = _Turn(ascii(mark or (self.time, self.offset)), self.time, [words])

    def interjection(self, text: str) -> None:
        """What the person said while the agent worked."""
        words, turn = boilerplate.words_of_person(text), self._turn
        if words and turn and words not in turn.asked and len(turn.asked) < _MOST_PARTS:
            turn.asked.append(words)

    def notice(self, text: str) -> None:
        """A message from the host. If the agent had answered, what it says next adds to that."""
        if (turn := self._turn) and turn.is_closed and text:
            turn.is_reminded = boilerplate.is_own_reminder(text)
            if turn.answers[-1] and len(turn.answers) < _MOST_PARTS:
                turn.answers.append("")

    def said(self, text: str) -> None:
        if (turn := self._turn) and not turn.is_reminded and text and not text.isspace():
            turn.answers[-1], turn.is_closed, self._ended = text, True, self.time

    def acted(self) -> None:
        if (turn := self._turn) and not turn.is_reminded:
            turn.is_closed, self._ended = False, self.time

    def edited(self, path: object) -> None:
        if (turn := self._turn) and isinstance(path, str) and len(turn.files) < _MOST_FILES:
            turn.files[path], self._ended = None, self.time

    def ran(self, command: object, error: str | None) -> None:
        """A shell command ended. `error` is its output if it failed."""
        if self._turn and isinstance(command, str):
            if error is None:
                self._turn.failures.passed(command)
            else:
                self._turn.failures.failed(command, error)

    def rewind(self, mark: object) -> None:
        self.rewound.append(ascii(mark))

    def finish(self) -> None:
        turn, self._turn = self._turn, None
        if turn is None:
            return
        started = _seconds(turn.started)
        answers = (boilerplate.without_wrappers(one) for one in turn.answers if one)
        digest = Digest(
            turn.mark,
            started or self._modified,
            max(_seconds(self._ended), started) or self._modified,
            turn.is_closed,
            tuple(dict.fromkeys(filter(None, map(self._place, turn.files)))),
            turn.failures.kept(),
            kept_text("\n\n".join(turn.asked), _LONGEST_TEXT),
            kept_text("\n\n".join(answers), _LONGEST_TEXT),
        )
        self._keep(digest, bool(started))


def _seconds(time: object) -> float:
    """An ISO time in seconds since the epoch, or 0 for anything else."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(str(time))
        if 2000 < moment.year < 3000:
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return 0
