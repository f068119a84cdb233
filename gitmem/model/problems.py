"""What is wrong with a file. Parsing reports problems and never raises."""

from dataclasses import dataclass

_ERRORS = ("frontmatter", "encoding", "too-large", "conflict-markers", "unreadable")


@dataclass(frozen=True)
class Problem:
    """One finding of `check`. `line` counts from 1."""

    path: str
    line: int
    code: str
    severity: str
    message: str


def problem(path: str, line: int, code: str, message: str) -> Problem:
    return Problem(path, line, code, "error" if code in _ERRORS else "warning", message)
