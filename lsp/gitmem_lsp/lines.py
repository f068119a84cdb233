"""Converts the protocol's lines and columns to offsets, and back.

Only `\\n`, `\\r\\n` and `\\r` end a line. pygls's own documents also split at U+2028 and form feed,
which would put every later edit in the wrong place.
"""

from bisect import bisect_right

from gitmem.model.document import LINE_END

# For each position encoding: its codec, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    def __init__(self, text: str, encoding: str) -> None:
        breaks = [found.span() for found in LINE_END.finditer(text)]
        self.text = text
        self._starts = [0, *(end for _, end in breaks)]
        self._ends = [*(start for start, _ in breaks), len(text)]
        self._codec, self._unit = _UNITS[encoding]
        self._last = 0, 0

    def offset(self, line: int, column: int) -> int:
        """A column past the line's end, or inside a character, moves back to the nearest offset."""
        if line >= len(self._starts):
            return len(self.text)
        start = self._starts[line]
        head = self.text[start : min(self._ends[line], start + column)]
        if head.isascii():
            return start + len(head)
        fitting = bisect_right(range(len(head) + 1), column, key=lambda n: self._width(head[:n]))
        return start + fitting - 1

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        start, offset = self._starts[line], min(offset, self._ends[line])
        # Positions come in order, so count on from the previous one to keep huge lines fast.
        known, column = self._last if start <= self._last[0] <= offset else (start, 0)
        self._last = offset, column + self._width(self.text[known:offset])
        return line, self._last[1]

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit
