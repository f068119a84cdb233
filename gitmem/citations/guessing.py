"""Where code that has changed most likely stands. Nothing here can call code current."""

import posixpath

from gitmem.code.gaps import likeliest_gap, scopes
from gitmem.code.lexing.tokens import Symbol
from gitmem.code.matching import Place, padded, whole_file
from gitmem.code.pins import FILE, SYMBOL, Pin, leaf_of
from gitmem.code.reading import Reading, Span
from gitmem.code.sources import SourceFile


def in_cited_file(pin: Pin, file: SourceFile) -> Place | None:
    """By its symbol, by its neighbours, or by its rare words. None if it is gone from here."""
    if pin.of == FILE:
        return whole_file(file)
    reading = file.reading(pin.language)
    if pin.is_whole:
        return _namesake(pin, reading) or _by_words(pin, reading)
    span = likeliest_gap(pin, reading)
    if span is not None:
        return None if span.start == span.end else _place(reading, padded(pin, reading, span))
    within = [scope for scope in scopes(pin, reading) if scope.start < scope.end]
    if not within:
        return _by_words(pin, reading)
    scope = max(within, key=lambda one: _likeness(pin, reading, one))
    lines = _beside_neighbour(pin, reading, scope)
    if not pin.symbol and not (lines and _densest(pin, file, lines, enough=1)):
        return _by_words(pin, reading)
    lines = lines or _densest(pin, file, reading.lines_of(scope), enough=1)
    return _place(reading, lines or reading.lines_of(scope))


def in_other_files(pin: Pin, path: str, files: list[SourceFile]) -> Place | None:
    """Code that moved and changed at once. `files` come likeliest first."""
    for file in files:
        has_its_name = posixpath.basename(file.path) == posixpath.basename(path)
        if pin.of == FILE:
            found = whole_file(file) if _densest(pin, file, (1, len(file.lines))) else None
        elif pin.symbol:
            found = _in_namesake(pin, file, needs_words=not has_its_name)
        else:
            found = _by_words(pin, file.reading(pin.language)) if not pin.is_short else None
            found = found or (in_cited_file(pin, file) if has_its_name else None)
        if found and not (pin.abroad and not has_its_name):
            return found
    return None


def _in_namesake(pin: Pin, file: SourceFile, needs_words: bool) -> Place | None:
    """A method may have gone to another class, if it took half of its rare words along."""
    reading = file.reading(pin.language)
    if not needs_words and reading.named(pin.symbol):
        return in_cited_file(pin, file)
    kin = [one for one in reading.symbols if leaf_of(one.name) == leaf_of(pin.symbol)]
    best = max(kin, key=lambda one: _likeness(pin, reading, one), default=None)
    if best is None or (pin.copies and best.name != pin.symbol):
        return None
    is_like = 2 * _likeness(pin, reading, best)[0] >= max(len(pin.rare_words), 3)
    return in_cited_file(pin._replace(symbol=best.name), file) if is_like else None


def _namesake(pin: Pin, reading: Reading) -> Place | None:
    symbols = reading.named(pin.symbol)
    edited = [one for one in symbols if reading.digest_of(Span(one.head, one.end)) != pin.code]
    best = max(edited or symbols, key=lambda one: _likeness(pin, reading, one), default=None)
    return best and _place_of(pin, reading, best)


def _likeness(pin: Pin, reading: Reading, symbol: Symbol) -> tuple[int, int]:
    first, last = reading.lines_of(symbol)
    words = set[int]().union(*reading.file.line_words[first - 1 : last])
    return len(words & pin.rare_words), -abs(first - pin.lines[0])


def _by_words(pin: Pin, reading: Reading) -> Place | None:
    """As when a function was renamed. Code that had copies would only find those."""
    file = reading.file
    lines = None if pin.copies else _densest(pin, file, (1, len(file.lines)))
    if lines is None or (span := reading.span_of(*lines)).start == span.end:
        return None
    symbol = reading.around(span)
    if not pin.is_whole:
        return _place(reading, lines)
    is_like = symbol.name and pin.tokens / 2 <= symbol.end - symbol.start <= pin.tokens * 2
    return _place_of(pin, reading, symbol) if is_like else None


def _densest(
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


def _beside_neighbour(pin: Pin, reading: Reading, scope: Symbol) -> tuple[int, int] | None:
    """As many lines as were cited, next to the one neighbour that is left."""
    starts, ends = reading.neighbours(scope, pin.before, pin.after)
    top, bottom = reading.lines_of(scope)
    length = max(pin.length - sum(pin.pad), 1)
    if len(starts) == 1 and (rest := reading.trimmed(starts[0], scope.end)).start < rest.end:
        first, _ = reading.lines_of(rest)
        return first, min(first + length - 1, bottom)
    if len(ends) == 1 and (rest := reading.trimmed(scope.start, ends[0])).start < rest.end:
        _, last = reading.lines_of(rest)
        return max(last - length + 1, top), last
    return None


def _place_of(pin: Pin, reading: Reading, symbol: Symbol) -> Place:
    """Cited lines that began at `def` go on leaving the decorators out."""
    span = Span(symbol.start if pin.of == SYMBOL else symbol.head, symbol.end)
    return Place(reading.file.path, *padded(pin, reading, span), symbol.name)


def _place(reading: Reading, lines: tuple[int, int]) -> Place:
    first, last = (min(line, len(reading.file.lines)) for line in lines)
    return Place(reading.file.path, first, last, reading.around(reading.span_of(*lines)).name)
