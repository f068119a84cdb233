"""A source file as pins see it: without a byte-order mark, and with plain line ends."""

from collections import Counter
from functools import cached_property

from gitmem.citations.digests import as_bytes, digest, word_checksums, words_in
from gitmem.citations.lexed import LexedFile
from gitmem.citations.pins import Pin
from gitmem.citations.strict.marks import Marks
from gitmem.citations.strict.reading import marks_of
from gitmem.vcs.blobs import blob_id


class SourceFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self._lexed: dict[str, LexedFile] = {}
        self._marks: dict[str, Marks] = {}

    @cached_property
    def text(self) -> str:
        return self.data.decode(errors="surrogateescape")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def blob(self) -> str:
        return blob_id(self.data)

    def shown(self, first: int, last: int) -> list[str]:
        """These lines, fit to print whatever the file's encoding."""
        return [as_bytes(line).decode(errors="replace") for line in self.lines[first - 1 : last]]

    def lexed(self, language: str) -> LexedFile:
        if language not in self._lexed:
            self._lexed[language] = LexedFile(self.path, self.text, self.lines, language)
        return self._lexed[language]

    def marks(self, language: str) -> Marks:
        if language not in self._marks:
            self._marks[language] = marks_of(self.path, self.text, language)
        return self._marks[language]

    def first_as_typed(self, pin: Pin) -> int | None:
        """Where the pinned lines stand exactly as typed, unless they have gained or lost a copy."""
        starts = range(1, len(self.lines) - pin.length + 2)
        firsts = [one for one in starts if self.text_digest(one, pin.length) == pin.text_digest]
        position, count = pin.nth_as_typed
        return firsts[position - 1] if len(firsts) == count >= position > 0 else None

    def starts_of_same_lines(self, first: int, length: int) -> list[int]:
        """The first line of each occurrence of these lines in the file, this one included."""
        lines, run = self.lines, self.lines[first - 1 : first - 1 + length]
        starts = (start for start, line in enumerate(lines) if line == run[0])
        return [start + 1 for start in starts if lines[start : start + length] == run]

    @cached_property
    def word_counts(self) -> Counter[bytes]:
        return Counter(words_in(self.data))

    def text_digest(self, first: int, length: int) -> str:
        return digest(self.lines[first - 1 : first - 1 + length])[:8]

    @cached_property
    def line_words(self) -> list[set[int]]:
        return [word_checksums(line) for line in self.data.split(b"\n")]
