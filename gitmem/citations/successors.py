"""Guesses which symbol took over from cited code that is gone, as after a move with a rename.

It is only ever a suggestion. Just the files that differ from the pin's commit are searched.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from gitmem.citations.cache_file import keep_findings, kept_findings
from gitmem.citations.checkout import Checkout
from gitmem.citations.digests import as_bytes, digest, word_checksums, words_in
from gitmem.citations.lexing.languages import may_hold
from gitmem.citations.old_code import blobs_at_hand, old_code_of
from gitmem.citations.pins import Pin, pin_of
from gitmem.citations.roots import CodeRoot
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdicts import CitationVerdict, cited_path
from gitmem.files import file_stamp
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.vcs.file_versions import paths_changed_since
from gitmem.vcs.program import Git

_ALIKE = 0.6
_MOST_FILES, _MOST_WORDS = 300, 2000


class _Candidate(NamedTuple):
    likeness: float
    path: str
    symbol: str


def successors_of(
    view: View, judged: Sequence[tuple[Citation, CitationVerdict]]
) -> list[str | None]:
    """For each citation that is `gone` from a symbol, its likely successor as `PATH::symbol`."""
    found: list[str | None] = [None] * len(judged)
    searches: dict[tuple[CodeRoot, str], _Search] = {}
    for position, (citation, verdict) in enumerate(judged):
        if verdict.state == "gone" and verdict.root and citation.entry.get("symbol"):
            pin = pin_of(citation.entry)
            if (key := (verdict.root, pin.commit)) not in searches:
                searches[key] = _Search(view, *key)
            found[position] = searches[key].successor(cited_path(citation), pin)
    return found


class _Search:
    """Looks for the successors of code that was pinned at one commit."""

    def __init__(self, view: View, root: CodeRoot, commit: str) -> None:
        self._view, self._root = view, root
        self._commit = commit if re.fullmatch(r"[0-9a-f]{7,64}", commit) else ""
        self._checkout = Checkout(root, partial(root.files_but_memories, view.layout.root))
        changed = paths_changed_since(Git(root.folder), commit) if self._commit else None
        self._paths = self._checkout.paths if changed is None else changed
        self._stamp = digest(file_stamp(root.file(path)) for path in self._paths)

    def successor(self, path: str, pin: Pin) -> str | None:
        key = f"successor {self._root.folder} {path} {pin.commit} {pin.digest}"
        stamp, name = kept_findings(self._view, [key]).get(key, (None, None))
        if stamp != self._stamp:
            ranked = sorted(self._candidates(path, pin), reverse=True)
            best = next((one for one in ranked if self._is_new(one, pin)), None)
            name = best and f"{best.path}::{best.symbol}"
            keep_findings(self._view, {key: (self._stamp, name)})
        return str(name) if name else None

    def _candidates(self, path: str, pin: Pin) -> Iterator[_Candidate]:
        rare = pin.rare_words - pin.name_words
        old = old_code_of(self._root, {0: (path, pin)}).get(0)
        was = _words(old.file, old.first, old.last) if old else None
        paths = [one for one in self._paths if may_hold(pin.language, one)][:_MOST_FILES]
        for file in filter(None, map(self._checkout.file, paths)):
            if 2 * len(rare & word_checksums(file.data)) < len(rare):
                continue
            lexed = file.lexed(pin.language)
            for symbol in (one for one in lexed.symbols if one.name and one.start < one.end):
                first, last = lexed.lines_of(symbol)
                held = len(rare & set[int]().union(*file.line_words[first - 1 : last]))
                size = (symbol.end - symbol.start) / max(pin.token_count, 1)
                if 2 * held < len(rare) or (pin.is_whole_symbol and not 0.5 <= size <= 2):
                    continue
                if was:
                    likeness = _likeness(was, _words(file, first, last), pin.is_whole_symbol)
                else:  # Only the pin is left to go by.
                    likeness = held / len(rare) if held > 1 else 0
                if likeness >= _ALIKE:  # Of a class and its method, the method is meant.
                    yield _Candidate(likeness - abs(size - 1) / 1000, file.path, symbol.name)

    def _is_new(self, candidate: _Candidate, pin: Pin) -> bool:
        """A symbol that stood there all along only looks like the code."""
        name = f"{self._commit}:./{candidate.path}"
        then = blobs_at_hand(self._root, [name] if self._commit else []).get(name)
        lexed = SourceFile(candidate.path, then or b"").lexed(pin.language)
        return not lexed.named(candidate.symbol)


def _words(file: SourceFile, first: int, last: int) -> list[bytes]:
    return words_in(as_bytes("\n".join(file.lines[first - 1 : last])))[:_MOST_WORDS]


def _likeness(old: list[bytes], new: list[bytes], is_whole: bool) -> float:
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    kept = sum(block.size for block in matcher.get_matching_blocks())
    return matcher.ratio() if is_whole else kept / len(old)
