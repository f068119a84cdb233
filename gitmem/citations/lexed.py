"""A file as one tokeniser reads it: its tokens and symbols, and the searches that pins need."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import compress, takewhile
from typing import NamedTuple

from gitmem.citations.digests import checksum, checksums_of, digest
from gitmem.citations.lexing.tokens import BETWEEN, CLOSERS, DEDENT, END, INDENT, Symbol, Tokens
from gitmem.model.printable import printable

_CONTEXT = 12
_MOST_NEIGHBOURS = 100
_BY_LINE = ("text", "yaml", "shell", "ini", "prose")
_OPERATOR = re.compile(r"[-+*/%&|^<>=?.]+|!==?|and|or|not|in|is|instanceof|as")
_BLOCKS = ("{", INDENT)
_BEFORE_HEADS = frozenset((*_BLOCKS, END, DEDENT, ";", "}"))
_STOPS = frozenset((*BETWEEN, ";", ":", "(", "[", "{"))


class Span(NamedTuple):
    """Positions of tokens; `end` is past the last."""

    start: int
    end: int


class LexedFile:
    def __init__(self, path: str, text: str, lines: list[str], language: str) -> None:
        self.path, self.text, self.lines, self.language = path, text, lines, language
        self.tokens = _tokens_of(text, language)
        self.texts = self.tokens.texts
        self.everything = Symbol("", 0, 0, len(self.texts))
        """The file, as the symbol with no name."""
        self._windows: dict[Symbol, list[str]] = {}

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.texts)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The symbols, outer before inner. Names are made printable, as pins store them."""
        return [one._replace(name=printable(one.name).strip()) for one in self._outline()]

    def _outline(self) -> list[Symbol]:
        from gitmem.citations.lexing import outline_braces, outline_lines, outline_python

        if self.language == "python":
            return outline_python.symbols_of(self.tokens)
        if self.language in (*_BY_LINE, "toml", "lua", "sql"):
            return outline_lines.symbols_of(self.tokens, self.text, self.language)
        return outline_braces.symbols_of(self.tokens, self.language)

    @cached_property
    def blocks(self) -> list[tuple[int, int, str]]:
        """Each block's opener and closer positions and its head's checksum, inner blocks first."""
        pairs = self.tokens.pairs()[0].items()
        return [(*pair, self._head(pair[0])) for pair in pairs if self.texts[pair[0]] in _BLOCKS]

    def block_head(self, span: Span) -> str:
        return next((head for start, end, head in self.blocks if start < span.start < end), "")

    def named(self, name: str) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.name == name]

    @cached_property
    def namesakes(self) -> dict[str, list[Symbol]]:
        """The definitions of each name that has several, as overloads do."""
        counts = Counter(symbol.name for symbol in self.symbols)
        return {name: self.named(name) for name, count in counts.items() if count > 1}

    def digest_of_all(self, symbols: list[Symbol]) -> str:
        return digest(self.digest_of(Span(one.start, one.end)) for one in symbols)

    def around(self, span: Span) -> Symbol:
        """The innermost symbol that holds these tokens, or else the file."""
        for symbol in reversed(self.symbols):
            if symbol.start <= span.start and span.end <= symbol.end:
                return symbol
        return self.everything

    def span_of(self, first: int, last: int) -> Span:
        """The tokens of these lines, widened to more lines where a token runs past either end."""
        tokens = self.tokens
        while True:
            span = self.trimmed(bisect_left(tokens.lasts, first), bisect_right(tokens.firsts, last))
            if span.start == span.end:
                return span
            start, end = self.lines_of(span)
            if first <= start and end <= last:
                return span
            first, last = min(first, start), max(last, end)

    def trimmed(self, start: int, end: int) -> Span:
        return Span(*self.tokens.trimmed(start, end))

    def lines_of(self, span: Span | Symbol) -> tuple[int, int]:
        """A span's first and last line. A block that ends the file closes on its last line."""
        last = min(self.tokens.lasts[span.end - 1], len(self.lines))
        return self.tokens.firsts[span.start], last

    def free_lines(self, span: Span) -> tuple[int, int]:
        """How many lines without tokens lie above and below. -1 if a neighbour shares the line."""
        first, last = self.lines_of(span)
        before, after = self.trimmed(0, span.start), self.trimmed(span.end, len(self.texts))
        above = self.lines_of(before)[1] if before.start < before.end else 0
        below = self.lines_of(after)[0] if after.start < after.end else len(self.lines) + 1
        return first - above - 1, below - last - 1

    def digest_of(self, span: Span) -> str:
        """The digest of these tokens, and of whether an expression runs on past either end."""
        edges = f"{self._runs_on(span.start):d}{self._runs_on(span.end):d}"
        return digest([edges, *self.texts[span.start : span.end]])

    def depth_of(self, span: Span, symbol: Symbol) -> int:
        """How many steps of indentation lie between a symbol and code within it."""
        between = self.texts[symbol.start : span.start]
        return between.count(INDENT) - between.count(DEDENT)

    def surroundings(self, span: Span, symbol: Symbol) -> tuple[str, str]:
        """The checksums of the few tokens before the span and the few after, within the symbol."""
        start = self.trimmed(symbol.start, span.start).end
        end = self.trimmed(span.end, symbol.end).start
        return self._before(start, symbol), self._after(end, symbol)

    def neighbours(self, symbol: Symbol, before: str, after: str) -> tuple[list[int], list[int]]:
        """Where in a symbol code could start and end, given the checksums of its neighbours."""
        positions = range(symbol.start, symbol.end + 1)
        if symbol not in self._windows:
            leading = [self._before(position, symbol) for position in positions[:_CONTEXT]]
            self._windows[symbol] = leading + [self._after(one, symbol) for one in positions]
        checksums = self._windows[symbol]
        starts = compress(positions, map(before.__eq__, checksums))
        ends = compress(positions, map(after.__eq__, checksums[-len(positions) :]))
        return list(starts)[:_MOST_NEIGHBOURS], list(ends)[:_MOST_NEIGHBOURS]

    def positions_of(self, token_checksum: str) -> Iterator[int]:
        wanted = int(token_checksum or "0", 16)
        for text in compress(self.counts, map(wanted.__eq__, self._checksums)):
            position = -1
            with suppress(ValueError):
                while True:
                    yield (position := self.texts.index(text, position + 1))

    @cached_property
    def _checksums(self) -> list[int]:
        return checksums_of(self.counts)

    def _head(self, opener: int) -> str:
        end = self.trimmed(0, opener).end
        backwards = reversed(self.texts[max(end - _CONTEXT, 0) : end])
        return checksum("\0".join(takewhile(lambda text: text not in _BEFORE_HEADS, backwards)))

    def _before(self, position: int, symbol: Symbol) -> str:
        return checksum("\0".join(self.texts[max(position - _CONTEXT, symbol.start) : position]))

    def _after(self, position: int, symbol: Symbol) -> str:
        return checksum("\0".join(self.texts[position : min(position + _CONTEXT, symbol.end)]))

    def _runs_on(self, position: int) -> bool:
        left, right = self.tokens.at(position - 1), self.tokens.at(position)
        if self.language in _BY_LINE or left in _STOPS or left == "}":
            return False
        if right in CLOSERS or right in (END, ",", ";") or position in self.tokens.breaks:
            return False
        return right in ("(", "[", "if", "for") or any(map(_OPERATOR.fullmatch, (left, right)))


def _tokens_of(text: str, language: str) -> Tokens:
    if language == "python":
        from gitmem.citations.lexing import python

        return python.tokens_of(text)
    if language in ("script", "json"):
        from gitmem.citations.lexing import script

        return script.tokens_of(text)
    from gitmem.citations.lexing import braces, lines

    tokens_of = lines.tokens_of if language in _BY_LINE else braces.tokens_of
    return tokens_of(text, language)
