"""Tags or aliases as one line that a person types: `db, "Smith, John"`."""

import re
from collections.abc import Callable, Iterable

from gitmem.model.fields import tags_of

_QUOTED = re.compile(r'(?:^|(?<=[,，、;]))\s*"((?:[^"]|"")*)"\s*(?=[,，、;]|$)')


def as_line(words: Iterable[str]) -> str:
    """The line from which `from_line` gives these words back."""

    def spelled(word: str) -> str:
        is_plain = tags_of(word) == (word,) and not word.startswith('"')
        return word if is_plain else '"{}"'.format(word.replace('"', '""'))

    return ", ".join(map(spelled, words))


def from_line(line: str, split: Callable[[str], Iterable[str]] = tags_of) -> list[str]:
    """The distinct words of a line. One in quotes is taken whole, and the rest are `split`."""
    words: list[str] = []
    for position, part in enumerate(_QUOTED.split(line)):
        words += [part.replace('""', '"').strip()] if position % 2 else split(part)
    return list(dict.fromkeys(filter(None, words)))
