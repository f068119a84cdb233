"""Prints for people. Text goes through `say_lines`, which escapes its control characters."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, TextIO, TypeAlias

import click

from gitmem.errors import CodeChanged, GitmemError
from gitmem.model.printable import printable, to_json
from gitmem.settings.locations import short_path as short_path

_STYLES: dict[str, dict[str, Any]] = {
    "": {},
    "strong": {"bold": True},
    "faint": {"dim": True},
    "id": {"fg": "cyan"},
    "commit": {"fg": "yellow"},
    "match": {"fg": "yellow", "bold": True},
    "good": {"fg": "green"},
    "warning": {"fg": "yellow"},
    "error": {"fg": "red", "bold": True},
    "removed": {"fg": "red"},
}
DIFF_STYLES = {"+": "good", "-": "removed", "@": "faint"}
_PROGRESS_AFTER_SECONDS = 0.4
_NARROWEST_LAST_COLUMN = 16
_WIDEST_COLUMN = 0.45

Piece: TypeAlias = str | tuple[str, str]
"""Plain text, or text and the name of its style."""


def say(*pieces: Piece, err: bool = False) -> None:
    """Print one line."""
    say_lines([pieces], err)


def say_lines(lines: Iterable[Sequence[Piece]], err: bool = False) -> None:
    """Print many lines at once, which is much quicker than one by one."""
    stream = sys.stderr if err else sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    painted = ("".join([_paint(piece, colour) for piece in line]).rstrip(" ") for line in lines)
    click.echo("".join(f"{line}\n" for line in painted), file=stream, nl=False, color=colour)


def say_text(text: str, style: str = "", wrap: bool = False) -> None:
    """Print a text of several lines."""
    for line in printable(text, lines=True).expandtabs(4).split("\n"):
        for part in _wrapped(line, columns()) if wrap else [line]:
            say((part, style))


def hint(*texts: str) -> None:
    for text in texts:
        _say_on_stderr("", text, "faint")


def warn(*texts: str) -> None:
    for text in texts:
        _say_on_stderr("", text, "warning")


def print_error(error: GitmemError) -> None:
    _say_on_stderr(("error: ", "error"), error.message)
    if isinstance(error, CodeChanged):
        _say_on_stderr(("hint: ", "faint"), error.advice)
        lines = error.diff.expandtabs(4).split("\n")
        say_lines(([(line, DIFF_STYLES.get(line[:1], ""))] for line in lines), err=True)
    elif error.hint:
        _say_on_stderr(("hint: ", "faint"), error.hint)


def print_json(result: object) -> None:
    click.echo(to_json(result))


def table(rows: Sequence[Sequence[Piece]], indent: str = "", clip: bool = False) -> None:
    """Print aligned columns. On a terminal the last wraps or, with `clip`, is cut to fit."""
    cells = [[(printable(text), style) for text, style in map(_styled, row)] for row in rows]
    widths = [max(width_of(text) for text, _ in column) for column in zip(*cells, strict=True)]
    on_terminal = sys.stdout.isatty()
    if on_terminal:
        # Cap the widths, so that one long id shifts only its own row.
        widths = [min(width, int(columns() * _WIDEST_COLUMN)) for width in widths]
    for *row, (last, last_style) in cells:
        padded = [
            (text + " " * max(width - width_of(text), 0) + "  ", style)
            for (text, style), width in zip(row, widths, strict=False)
            if width
        ]
        used = len(indent) + sum(width_of(text) for text, _ in padded)
        room = max(columns() - used, _NARROWEST_LAST_COLUMN)
        first, *rest = [clipped(last, room)] if clip and on_terminal else _wrapped(last, room)
        say(indent, *padded, (first, last_style))
        for line in rest:
            say(" " * used, (line, last_style))


def labelled_table(rows: Iterable[tuple[str, Piece]], indent: str = "  ") -> None:
    table([[(label, "faint"), value] for label, value in rows], indent)


def heading(text: str) -> None:
    say()
    say((text, "strong"))


def _say_on_stderr(label: Piece, text: str, style: str = "") -> None:
    margin = len(_styled(label)[0])
    lines = _wrapped(printable(text), columns() - margin) if sys.stderr.isatty() else [text]
    for position, line in enumerate(lines):
        say(" " * margin if position else label, (line, style), err=True)


def _wrapped(line: str, width: int) -> list[str]:
    """Wrap a line on a terminal, only at spaces so that a path or an id can be copied."""
    if not sys.stdout.isatty() or width_of(line) <= width:
        return [line]
    from wcwidth import wrap

    margin = " " * min(len(line) - len(line.lstrip(" ")), width // 2)
    options: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
    return wrap(line, width, subsequent_indent=margin, **options) or [""]


def columns() -> int:
    return (os.get_terminal_size().columns or 80) if sys.stdout.isatty() else 100


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def clipped(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    text = text[: width - 1]
    while text and width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def highlighted(text: str, spans: Iterable[tuple[int, int]], style: str = "") -> list[Piece]:
    pieces: list[Piece] = []
    done = 0
    for start, end in spans:
        pieces += [(text[done:start], style), (text[start:end], "match")]
        done = end
    return [*pieces, (text[done:], style)]


def is_terminal(*streams: TextIO) -> bool:
    return all(stream is not None and stream.isatty() for stream in streams)


class ProgressBar:
    """A bar that appears on standard error once a task has taken a noticeable time."""

    def __init__(self) -> None:
        self._started: dict[str, float] = {}
        self._bar: Any = None
        self._shown = 0

    def __call__(self, task: str, done: int, total: int) -> None:
        waited = time.monotonic() - self._started.setdefault(task, time.monotonic())
        if self._bar is None and waited > _PROGRESS_AFTER_SECONDS and done < total:
            steps = max(1, total // 200)
            self._bar = click.progressbar(
                length=total, label=task, file=sys.stderr, show_pos=True, update_min_steps=steps
            )
            self._shown = 0
        if self._bar is not None and self._bar.label == task:
            self._bar.update(done - self._shown)
            self._shown = done
            if done >= total:
                self.close()
        if done >= total:
            del self._started[task]

    def close(self) -> None:
        if self._bar is not None:
            click.echo("\r\x1b[K\x1b[?25h", nl=False, err=True)  # Erase it; show the cursor again.
            self._bar = None


def _styled(piece: Piece) -> tuple[str, str]:
    return (piece, "") if isinstance(piece, str) else piece


def _paint(piece: Piece, colour: bool) -> str:
    text, style = _styled(piece)
    text = printable(text)
    return click.style(text, **_STYLES[style]) if colour and style and text else text
