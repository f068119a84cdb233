"""What a source names: a URL, a file, some of its lines, or a symbol in it."""

import re
from typing import NamedTuple

_URL = re.compile(r"[a-z][a-z\d+.-]*://|(mailto|urn|doi|tel|data):(?!:)|www\.", re.IGNORECASE)
# `#L10-L24`, as well as `#L10-24`, the columns of GitHub's links, and a compiler's `:10:5`.
_LINES = re.compile(
    r"(.+?)(?:#\s*L?(\d{1,9})(?:C\d+)?(?:\s*[-–]\s*L?(\d{1,9})(?:C\d+)?)?"
    r"|:(\d{1,9})(?:-(\d{1,9})|:\d+)?)",
    re.IGNORECASE,
)
_RECEIVER = re.compile(r"^\(\*?(\w+)\)(?=\.)")  # Go's `(*Cart).Total`.


class Target(NamedTuple):
    path: str
    lines: tuple[int, int] | None = None
    symbol: str = ""


def is_url(resource: str) -> bool:
    return _URL.match(resource) is not None


def target_of(resource: str) -> Target | None:
    """The path, and the lines or symbol, that a source names. None for a URL."""
    if is_url(resource):
        return None
    resource = resource.strip().replace("\\", "/")
    path, _, symbol = resource.partition("::")
    if symbol.strip():
        name = _RECEIVER.sub(r"\1", symbol.strip().removesuffix("()"))
        return Target(path.strip(), symbol=re.sub(r"::|(?<=\w)#", ".", name))
    if found := _LINES.fullmatch(resource):
        first, *last = (int(number) for number in found.groups()[1:] if number)
        return Target(found[1].rstrip(), (first, last[0] if last else first))
    return Target(resource)


def place(path: str, first: int, last: int) -> str:
    return f"{path}#L{first}-L{last}"
