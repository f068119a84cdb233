"""Finds a pin's own code in a file, and tells it from its copies.

In doubt it finds nothing: code that is wrongly called changed costs a review, but code that is
wrongly called current lets a false memory stand.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.citations.confirming import is_confirmed
from gitmem.citations.gaps import gaps, line_in_scope, scopes
from gitmem.citations.lexed import LexedFile, Span
from gitmem.citations.lexing.tokens import Symbol
from gitmem.citations.pins import FILE, LINES, SYMBOL, Pin, leaf_of
from gitmem.citations.source_file import SourceFile


class CodePlace(NamedTuple):
    path: str
    first: int
    last: int
    symbol: str


class Match(NamedTuple):
    """A place with the pin's tokens. `sides` has `b` if those before match, `a` if those after."""

    place: CodePlace
    sides: str
    span: Span = Span(0, 0)


def matches(pin: Pin, file: SourceFile) -> list[Match]:
    lexed = file.lexed(pin.language)
    if pin.kind == FILE:
        is_same = lexed.digest_of(lexed.trimmed(0, len(lexed.texts))) == pin.digest
        return [Match(whole_file(file), "")] if is_same else []
    if pin.parts > 1:
        same = (one for one in lexed.namesakes.values() if lexed.digest_of_all(one) == pin.digest)
        return [Match(place_of_all(lexed, symbols), "") for symbols in same]
    found = (_match(pin, lexed, span) for span in _spans(pin, lexed))
    return sorted(filter(None, found))


def in_cited_file(pin: Pin, file: SourceFile) -> CodePlace | None:
    if file.blob.startswith(pin.blob):
        return CodePlace(file.path, *pin.lines, pin.symbol)
    place = by_tokens(pin, file)
    if place and is_confirmed(pin, file, place.first, place.last):
        return place
    return _as_text(pin, file) if file.lexed(pin.language).tokens.broken else None


def by_tokens(pin: Pin, file: SourceFile) -> CodePlace | None:
    """Where the pin's tokens stand in the cited file. The code may differ in what they omit."""
    lexed, found = file.lexed(pin.language), matches(pin, file)
    own = in_same_symbol(pin, found)
    if pin.nth_copy[1] > 1:
        best = _among_copies(pin, lexed, own) or _on_its_line(pin, lexed, own)
    elif own:
        best = _likeliest(pin, own)
        is_in_doubt = pin.is_tied_to_symbol and not best.sides
        if is_in_doubt and (was_replaced(pin, lexed, own) or _left_its_block(pin, lexed, best)):
            best = None
    elif found and not pin.is_tied_to_symbol and not (pin.is_short and lexed.named(pin.symbol)):
        best = _likeliest(pin, found)
    else:
        best = None if lexed.named(pin.symbol) else _in_renamed_owner(pin, found)
    return best and best.place


def may_have_left(pin: Pin, file: SourceFile | None) -> bool:
    """Whether to look in other files for the pinned code.

    For short or repeated code, only if its symbol is gone and no other code took its place.
    """
    if file is None or not (pin.is_short or pin.copies):
        return True
    lexed = file.lexed(pin.language)
    return not (pin.kind == FILE or lexed.named(pin.symbol) or was_replaced(pin, lexed))


def in_other_files(pin: Pin, files: list[SourceFile]) -> CodePlace | None:
    """Where the pinned code stands unchanged in one of `files`, which come likeliest first."""
    place = _likeliest_of(pin, [match for file in files for match in matches(pin, file)])
    file = next((one for one in files if place and one.path == place.path), None)
    return place if place and file and is_confirmed(pin, file, place.first, place.last) else None


def _likeliest_of(pin: Pin, found: list[Match]) -> CodePlace | None:
    own = in_same_symbol(pin, found)
    if not pin.is_tied_to_symbol:
        return max(own or found, key=lambda match: len(match.sides)).place if found else None
    if telling := [match for match in own if set(match.sides) - set(pin.shared_sides)]:
        return max(telling, key=lambda match: len(match.sides)).place
    position, count = pin.nth_copy
    if len(own) < pin.copies_elsewhere + count:
        best = _in_renamed_owner(pin, found)
        return best and best.place
    path = max(own, key=lambda match: len(match.sides)).place.path
    beside = [match for match in own if match.place.path == path]
    return beside[position - 1].place if len(beside) == count >= position > 0 else None


def in_same_symbol(pin: Pin, found: list[Match]) -> list[Match]:
    return [match for match in found if match.place.symbol == pin.symbol]


def is_under_other_name(pin: Pin, match: Match) -> bool:
    """Whether a match has both of the pin's neighbours, in a symbol of another name."""
    return match.sides == "ba" and match.place.symbol != pin.symbol


def whole_file(file: SourceFile) -> CodePlace:
    return CodePlace(file.path, 1, len(file.lines), "")


def place_of_all(lexed: LexedFile, symbols: list[Symbol]) -> CodePlace:
    """From the first definition of a name to its last."""
    span = Span(symbols[0].start, symbols[-1].end)
    return CodePlace(lexed.path, *lexed.lines_of(span), symbols[0].name)


def padded(pin: Pin, lexed: LexedFile, span: Span) -> tuple[int, int]:
    """The lines of these tokens, plus the comments and blank lines that were cited around them."""
    (first, last), (above, below) = lexed.lines_of(span), lexed.free_lines(span)
    if _cut_token_was_reflowed(pin, lexed, span):
        return first, last
    return first - min(pin.pad[0], max(above, 0)), last + min(pin.pad[1], max(below, 0))


def _cut_token_was_reflowed(pin: Pin, lexed: LexedFile, span: Span) -> bool:
    """Whether the cited lines cut through a multi-line token whose line count has changed."""
    first, last = lexed.lines_of(span)
    is_as_cited = last - first + 1 + sum(pin.pad) == pin.length and -min(pin.pad) <= last - first
    return min(pin.pad) < 0 and not is_as_cited


def _spans(pin: Pin, lexed: LexedFile) -> Iterator[Span]:
    for position in lexed.positions_of(pin.anchor):
        span = Span(position - pin.anchor_offset, position - pin.anchor_offset + pin.token_count)
        if 0 <= span.start < span.end <= len(lexed.texts) and lexed.digest_of(span) == pin.digest:
            yield span


def _match(pin: Pin, lexed: LexedFile, span: Span) -> Match | None:
    symbol = lexed.around(span)
    if pin.is_whole_symbol and not (symbol.name and span.end == symbol.end):
        return None  # The symbol has grown.
    if pin.kind == SYMBOL and span.start != symbol.start:
        return None
    is_reindented = pin.kind == LINES and lexed.depth_of(span, symbol) != pin.depth
    if is_reindented and leaf_of(symbol.name) == leaf_of(pin.symbol):
        return None
    scope = lexed.everything if pin.is_whole_symbol else symbol
    before, after = lexed.surroundings(span, scope)
    sides = ("b" if before == pin.before else "") + ("a" if after == pin.after else "")
    above, below = lexed.free_lines(span)
    # A formatter may join the code to its neighbours' lines; anything else there is an edit.
    shares_a_line = (above < 0 and "b" not in sides) or (below < 0 and "a" not in sides)
    if shares_a_line and pin.kind != SYMBOL:
        return None
    if "a" not in sides and _cut_token_was_reflowed(pin, lexed, span):
        return None  # More code may now stand where a cited closing bracket was.
    place = CodePlace(lexed.path, *padded(pin, lexed, span), symbol.name)
    return Match(place, "" if is_reindented and pin.is_short else sides, span)


def _left_its_block(pin: Pin, lexed: LexedFile, match: Match) -> bool:
    """Whether a match is in another block, such as an `else`, while the cited block remains."""
    if not pin.block_head or lexed.block_head(match.span) == pin.block_head:
        return False
    within = scopes(pin, lexed)
    openers = (opener for opener, _, head in lexed.blocks if head == pin.block_head)
    return any(scope.start <= opener < scope.end for opener in openers for scope in within)


def _in_renamed_owner(pin: Pin, found: list[Match]) -> Match | None:
    renamed = [match for match in found if is_under_other_name(pin, match)]
    could_be_a_copy = "k" in pin.shared_sides or pin.shared_sides == "ba"
    return renamed[0] if len(renamed) == 1 and not could_be_a_copy else None


def _likeliest(pin: Pin, found: list[Match]) -> Match:
    return max(found, key=lambda match: (len(match.sides), -abs(match.place.first - pin.lines[0])))


def _among_copies(pin: Pin, lexed: LexedFile, own: list[Match]) -> Match | None:
    """Pick the cited copy by a neighbour that no other copy had, or else by its order."""
    by_order = _by_order(pin, lexed, own)
    telling = [match for match in own if set(match.sides) - set(pin.shared_sides)]
    if by_order and (by_order in telling if telling else by_order.sides or pin.one_per_symbol):
        return by_order
    if telling:
        best = _likeliest(pin, telling)
        return best if best.sides == "ba" or not was_replaced(pin, lexed, own) else None
    # Both its neighbours have changed. If one of them stands elsewhere, the order may have changed.
    traces = (lexed.neighbours(scope, pin.before, pin.after) for scope in scopes(pin, lexed))
    return None if any(starts or ends for starts, ends in traces) else by_order


def _on_its_line(pin: Pin, lexed: LexedFile, own: list[Match]) -> Match | None:
    """Pick the copy on the same line of its scope, as a rename alters neighbours but not lines."""
    on_line = [match for match in own if line_in_scope(pin, lexed, match.span) == pin.line_in_scope]
    # Other code between its neighbours means that it was edited, unless a copy had both too.
    shared_both = pin.shared_sides.startswith("ba")
    if len(on_line) == 1 and (shared_both or not was_replaced(pin, lexed, own)):
        return on_line[0]
    return None


def _by_order(pin: Pin, lexed: LexedFile, own: list[Match]) -> Match | None:
    """Pick the nth copy. Edited copies are counted too, if their symbol or neighbours remain."""
    position, count = pin.nth_copy
    slots: dict[int, Match | None] = {match.span.start: match for match in own}
    if len(own) < count:
        remains = lexed.named(pin.symbol) if pin.one_per_symbol else gaps(pin, lexed)
        for one in remains:
            if _holds_none(Span(one.start, one.end), own):
                slots.setdefault(one.start, None)
    return slots[sorted(slots)[position - 1]] if len(slots) == count >= position > 0 else None


def was_replaced(pin: Pin, lexed: LexedFile, found: Sequence[Match] = ()) -> bool:
    """Whether other code stands between the pin's former neighbours."""
    return any(span.start < span.end and _holds_none(span, found) for span in gaps(pin, lexed))


def _holds_none(span: Span, found: Sequence[Match]) -> bool:
    return all(span.end <= match.span.start or match.span.end <= span.start for match in found)


def _as_text(pin: Pin, file: SourceFile) -> CodePlace | None:
    """Find the cited lines as typed, since the tokens of a file that does not parse mislead."""
    first = None if pin.kind == FILE else file.first_as_typed(pin)
    if first is None or not is_confirmed(pin, file, first, last := first + pin.length - 1):
        return None
    return CodePlace(file.path, first, last, pin.symbol)
