"""A code root's files during one command: each is read and cut into tokens only once."""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from gitmem.citations.digests import word_checksums
from gitmem.citations.lexing.languages import may_hold
from gitmem.citations.pins import Pin
from gitmem.citations.roots import CodeRoot
from gitmem.citations.source_file import SourceFile

MOST_CANDIDATES = 200
"""At most this many files that contain a pin's words are tokenised, the likeliest first."""
_MOST_BYTES_KEPT = 64 << 20


class Checkout:
    def __init__(self, root: CodeRoot, list_paths: Callable[[], list[str]]) -> None:
        self.root = root
        self._list_paths = list_paths
        self._files: dict[str, SourceFile | None] = {}
        self._of_language: dict[str, list[str]] = {}
        self._bytes_kept = 0

    @cached_property
    def paths(self) -> list[str]:
        return self._list_paths()

    def file(self, path: str) -> SourceFile | None:
        if path in self._files:
            return self._files[path]
        data = self.root.read_if_text(path)
        file = None if data is None else SourceFile(path, data)
        if self._bytes_kept < _MOST_BYTES_KEPT:
            self._bytes_kept += len(data or b"")
            self._files[path] = file
        return file

    def files_containing(self, language: str, words: list[bytes], beside: str) -> list[SourceFile]:
        """The language's files, except `beside`, that contain every word as a substring."""
        if language not in self._of_language:
            self._of_language[language] = [one for one in self.paths if may_hold(language, one)]
        files = (self.file(path) for path in self._of_language[language] if path != beside)
        wanted = sorted(words, key=len, reverse=True)
        return [file for file in files if file and all(map(file.data.__contains__, wanted))]

    def candidates(
        self, lost: Sequence[tuple[str, Pin]], among: Iterable[str]
    ) -> list[tuple[list[str], list[str]]]:
        """For each path and pin, two lists of other files that may now hold its code.

        The first is for the same code, the second for an edited form. One pass serves all pins.
        """
        languages = {pin.language for _, pin in lost}
        wanted = set[int]().union(*(pin.rare_words | pin.name_words for _, pin in lost))
        holders: dict[int, set[str]] = {word: set() for word in wanted}
        readable: dict[str, set[str]] = {language: set() for language in languages}
        for path in among:
            fitting = [language for language in languages if may_hold(language, path)]
            if fitting and (file := self.file(path)):
                for language in fitting:
                    readable[language].add(path)
                for word in wanted & word_checksums(file.data):
                    holders[word].add(path)
        return [_candidates(path, pin, readable[pin.language], holders) for path, pin in lost]


def _candidates(
    path: str, pin: Pin, readable: set[str], holders: dict[int, set[str]]
) -> tuple[list[str], list[str]]:
    rare = [holders[word] for word in pin.rare_words]
    named = readable.intersection(*(holders[word] for word in pin.name_words))
    same = (named if pin.is_tied_to_symbol else readable).intersection(*rare)
    enough = len(rare) / 2 if pin.symbol else max(len(rare) - 1, 2)
    name = posixpath.basename(path)
    similar = {other for other in named if sum(other in some for some in rare) >= enough}
    similar.update(other for other in named if posixpath.basename(other) == name)
    return _likeliest(path, same), _likeliest(path, similar)


def _likeliest(path: str, others: Iterable[str]) -> list[str]:
    """The other paths, those that end like this one first, then those that start like it.

    Code that moves tends to keep its file's name or its folder.
    """
    parts = path.split("/")

    def distance(other: str) -> tuple[int, int, str]:
        theirs = other.split("/")
        tail = posixpath.commonprefix([parts[::-1], theirs[::-1]])
        return -len(tail), -len(posixpath.commonprefix([parts, theirs])), other

    return sorted((other for other in others if other != path), key=distance)[:MOST_CANDIDATES]
