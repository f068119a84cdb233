"""Guesses where code that has changed is now. A guess never makes a citation fresh or moved."""

import posixpath

from gitmem.citations.gaps import likeliest_gap, scopes
from gitmem.citations.lexed import LexedFile, Span
from gitmem.citations.lexing.tokens import Symbol
from gitmem.citations.matching import CodePlace, by_tokens, padded, place_of_all, whole_file
from gitmem.citations.pins import FILE, SYMBOL, Pin, leaf_of
from gitmem.citations.source_file import SourceFile


def in_cited_file(pin: Pin, file: SourceFile) -> CodePlace | None:
    """Find changed code by its symbol, neighbours or rare words. None if it has left the file."""
    if pin.kind == FILE:
        return whole_file(file)
    lexed = file.lexed(pin.language)
    if pin.parts > 1 and (symbols := lexed.named(pin.symbol)):
        return place_of_all(lexed, symbols)
    if place := by_tokens(pin, file):
        return place
    if pin.is_whole_symbol:
        return _by_symbol(pin, file) or _by_words(pin, file)
    span = likeliest_gap(pin, lexed)
    if span is not None:
        return None if span.start == span.end else _place(lexed, padded(pin, lexed, span))
    within = [scope for scope in scopes(pin, lexed) if scope.start < scope.end]
    if not within:
        return _by_words(pin, file)
    scope = max(within, key=lambda one: _likeness(pin, file, one))
    lines = _beside_neighbour(pin, lexed, scope)
    if not pin.symbol and not (lines and _densest_run(pin, file, lines, enough=1)):
        return _by_words(pin, file)
    lines = lines or _densest_run(pin, file, lexed.lines_of(scope), enough=1)
    return _place(lexed, lines or lexed.lines_of(scope))


def in_other_files(pin: Pin, path: str, files: list[SourceFile]) -> CodePlace | None:
    """Find code that moved and changed at once. `files` come likeliest first."""
    for file in files:
        has_its_name = posixpath.basename(file.path) == posixpath.basename(path)
        if pin.kind == FILE:
            found = whole_file(file) if _densest_run(pin, file, (1, len(file.lines))) else None
        elif pin.symbol:
            found = _in_moved_symbol(pin, file, needs_words=not has_its_name)
        else:
            found = None if pin.is_short else _by_words(pin, file)
            found = found or (in_cited_file(pin, file) if has_its_name else None)
        if found and not (pin.copies_elsewhere and not has_its_name):
            return found
    return None


def _in_moved_symbol(pin: Pin, file: SourceFile, needs_words: bool) -> CodePlace | None:
    """Find the pinned symbol in this other file, perhaps in another class.

    It must have half the pin's rare words if `needs_words`, or if its full name differs.
    """
    lexed = file.lexed(pin.language)
    if not needs_words and lexed.named(pin.symbol):
        return in_cited_file(pin, file)
    same_leaf = [one for one in lexed.symbols if leaf_of(one.name) == leaf_of(pin.symbol)]
    best = max(same_leaf, key=lambda one: _likeness(pin, file, one), default=None)
    if best is None or (pin.copies and best.name != pin.symbol):
        return None
    is_similar = 2 * _likeness(pin, file, best)[0] >= max(len(pin.rare_words), 3)
    return in_cited_file(pin._replace(symbol=best.name), file) if is_similar else None


def _by_symbol(pin: Pin, file: SourceFile) -> CodePlace | None:
    lexed = file.lexed(pin.language)
    symbols = lexed.named(pin.symbol)
    edited = [one for one in symbols if lexed.digest_of(Span(one.head, one.end)) != pin.digest]
    best = max(edited or symbols, key=lambda one: _likeness(pin, file, one), default=None)
    return best and _place_of_symbol(pin, lexed, best)


def _likeness(pin: Pin, file: SourceFile, symbol: Symbol) -> tuple[int, int]:
    first, last = file.lexed(pin.language).lines_of(symbol)
    words = set[int]().union(*file.line_words[first - 1 : last])
    return len(words & pin.rare_words), -abs(first - pin.lines[0])


def _by_words(pin: Pin, file: SourceFile) -> CodePlace | None:
    """Find code by its rare words, as after a rename. Not if it had copies, which match too."""
    lexed = file.lexed(pin.language)
    lines = None if pin.copies else _densest_run(pin, file, (1, len(file.lines)))
    if lines is None or (span := lexed.span_of(*lines)).start == span.end:
        return None
    symbol = lexed.around(span)
    if not pin.is_whole_symbol:
        return _place(lexed, lines)
    is_similar = pin.token_count / 2 <= symbol.end - symbol.start <= pin.token_count * 2
    return _place_of_symbol(pin, lexed, symbol) if symbol.name and is_similar else None


def _densest_run(
    pin: Pin, file: SourceFile, within: tuple[int, int], enough: int | None = None
) -> tuple[int, int] | None:
    """The run of lines, about as long as the citation, that has the most of its rare words."""
    rare = pin.rare_words
    numbers = range(within[0], within[1] + 1)
    hits = [(number, held) for number in numbers if (held := file.line_words[number - 1] & rare)]
    runs = []
    for position, (first, _) in enumerate(hits):
        seen, last = set[int](), first
        for number, held in hits[position : position + 50]:
            if number - first < pin.length * 1.5 and not held <= seen:
                seen, last = seen | held, number
        runs.append((len(seen), first - last, -abs(first - pin.lines[0]), first, last))
    most, _, _, first, last = max(runs, default=(0, 0, 0, 0, 0))
    return (first, last) if most >= (enough or max(len(rare) - 1, 2)) else None


def _beside_neighbour(pin: Pin, lexed: LexedFile, scope: Symbol) -> tuple[int, int] | None:
    """As many lines as were cited, starting or ending at a neighbour that is found just once."""
    starts, ends = lexed.neighbours(scope, pin.before, pin.after)
    top, bottom = lexed.lines_of(scope)
    length = max(pin.length - sum(pin.pad), 1)
    if len(starts) == 1 and (rest := lexed.trimmed(starts[0], scope.end)).start < rest.end:
        first, _ = lexed.lines_of(rest)
        return first, min(first + length - 1, bottom)
    if len(ends) == 1 and (rest := lexed.trimmed(scope.start, ends[0])).start < rest.end:
        _, last = lexed.lines_of(rest)
        return max(last - length + 1, top), last
    return None


def _place_of_symbol(pin: Pin, lexed: LexedFile, symbol: Symbol) -> CodePlace:
    """A symbol's place, without its decorators if the cited lines began at `def`."""
    span = Span(symbol.start if pin.kind == SYMBOL else symbol.head, symbol.end)
    return CodePlace(lexed.path, *padded(pin, lexed, span), symbol.name)


def _place(lexed: LexedFile, lines: tuple[int, int]) -> CodePlace:
    first, last = (min(line, len(lexed.lines)) for line in lines)
    return CodePlace(lexed.path, first, last, lexed.around(lexed.span_of(*lines)).name)
