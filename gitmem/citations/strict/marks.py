"""A file's marks, by line."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from gitmem.citations.strict.directives import is_directive

_GOES_ON = re.compile(r"""/\*|`|"{3}|'{3}|\\$""")
_NEXT_WORD = re.compile(r"\W{0,80}(\w*)")


class Marks:
    """Readers give places as offsets in `text`."""

    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self.ending = ""
        """The file's last line ends, if they are part of a value and are not just one."""
        self._by_line: dict[int, list[str]] = defaultdict(list)
        self._text_from = len(self.lines) + 1
        self._doubted: set[int] = set()

    def between(self, first: int, last: int) -> list[str]:
        """The marks of these lines, which count from 1."""
        numbers = range(first, min(last + 1, self._text_from))
        found = [mark for number in numbers for mark in self._by_line.get(number, ())]
        return found + self.lines[max(first, self._text_from) - 1 : last]

    def add(self, offset: int, mark: str) -> None:
        self.add_to_line(self._line(offset), mark)

    def add_to_line(self, number: int, mark: str) -> None:
        self._by_line[number].append(mark)

    def add_lines(self, offset: int, marks: list[str]) -> None:
        """Add a mark to each line from this one on."""
        for number, mark in enumerate(marks, start=self._line(offset)):
            self._by_line[number].append(mark)

    def as_text(self, start: int, end: int) -> None:
        self.add_lines(start, self.lines[self._line(start) - 1 : self._line(end)])

    def give_up(self, offset: int) -> None:
        """Take all as text from this line on."""
        self._text_from = min(self._text_from, self._line(offset))

    def doubt(self, offset: int) -> None:
        """Take a line that may be misread as text, and the rest too if the error could spread."""
        if (number := self._line(offset)) not in self._doubted:
            self._doubted.add(number)
            self.as_text(offset, offset)
            if _GOES_ON.search(self.lines[number - 1]):
                self.give_up(offset)

    def comment(self, start: int, end: int) -> None:
        """Mark a comment if it has a directive, with the word that follows and that it is for."""
        lines = self.text[start:end].split("\n")
        if not any(map(is_directive, lines)):
            return
        self.add_lines(start, [" ".join(line.split()) for line in lines])
        if lines[0][0] == "#" and self._line(start) <= 2:  # `#!` and `coding:` act only there.
            self.add(start, str(self._line(start)))
        starts_line = not self.text[self._starts[self._line(start) - 1] : start].strip()
        is_inline = self.text[end : end + 1] not in ("\n", "")
        if (starts_line or is_inline) and (following := _NEXT_WORD.match(self.text, end)):
            self.add(start, following[1])

    def _line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))
