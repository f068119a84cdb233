"""Finds a pin's own code in a file, and tells it from its copies.

In doubt it finds nothing: code that is wrongly called changed costs a review, but code that is
wrongly called current lets a false memory stand.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.code.gaps import gaps, scopes, seat_of
from gitmem.code.pins import FILE, LINES, SYMBOL, Pin, leaf_of
from gitmem.code.reading import Reading, Span
from gitmem.code.sources import SourceFile


class Place(NamedTuple):
    path: str
    first: int
    last: int
    symbol: str


class Match(NamedTuple):
    """The same tokens. `sides` has `b` and `a` if those before and after are the same too."""

    place: Place
    sides: str
    span: Span = Span(0, 0)


def matches(pin: Pin, file: SourceFile) -> list[Match]:
    reading = file.reading(pin.language)
    if pin.of == FILE:
        is_same = reading.digest_of(reading.trimmed(0, len(reading.texts))) == pin.code
        return [Match(whole_file(file), "")] if is_same else []
    found = (_match(pin, reading, span) for span in _spans(pin, reading))
    return sorted(filter(None, found))


def in_cited_file(pin: Pin, file: SourceFile) -> Place | None:
    if file.blob.startswith(pin.blob):
        return Place(file.path, *pin.lines, pin.symbol)
    reading, found = file.reading(pin.language), matches(pin, file)
    own = [match for match in found if match.place.symbol == pin.symbol]
    if pin.twin[1] > 1:
        best = _twin(pin, reading, own) or _in_its_seat(pin, reading, own)
    elif own:
        best = _likeliest(pin, own)
        is_in_doubt = pin.is_bound and not best.sides
        if is_in_doubt and (was_replaced(pin, reading, own) or _left_its_block(pin, reading, best)):
            best = None
    elif found and not pin.is_bound and not (pin.is_short and reading.named(pin.symbol)):
        best = _likeliest(pin, found)
    else:
        best = None if reading.named(pin.symbol) else _in_renamed_owner(pin, found)
    if best is None and reading.tokens.broken:
        return _as_text(pin, file)
    return best and best.place


def may_have_left(pin: Pin, file: SourceFile | None) -> bool:
    """Short or repeated code is followed out of its file only if no trace of it stayed."""
    if file is None or not (pin.is_short or pin.copies):
        return True
    reading = file.reading(pin.language)
    return not (pin.of == FILE or reading.named(pin.symbol) or was_replaced(pin, reading))


def in_other_files(pin: Pin, files: list[SourceFile]) -> Place | None:
    """`files` come likeliest first."""
    found = [match for file in files for match in matches(pin, file)]
    own = [match for match in found if match.place.symbol == pin.symbol]
    if not pin.is_bound:
        return max(own or found, key=lambda match: len(match.sides)).place if found else None
    if telling := [match for match in own if set(match.sides) - set(pin.alike)]:
        return max(telling, key=lambda match: len(match.sides)).place
    if len(own) < pin.abroad + pin.twin[1]:
        best = _in_renamed_owner(pin, found)
        return best and best.place
    path = max(own, key=lambda match: len(match.sides)).place.path
    beside = [match for match in own if match.place.path == path]
    return beside[pin.twin[0] - 1].place if len(beside) == pin.twin[1] >= pin.twin[0] > 0 else None


def is_kin(pin: Pin, match: Match) -> bool:
    """Whether it has the same neighbours, under another name."""
    return match.sides == "ba" and match.place.symbol != pin.symbol


def whole_file(file: SourceFile) -> Place:
    return Place(file.path, 1, len(file.lines), "")


def padded(pin: Pin, reading: Reading, span: Span) -> tuple[int, int]:
    """The lines of these tokens, with such comments and blank lines as were cited with them."""
    (first, last), (above, below) = reading.lines_of(span), reading.free_lines(span)
    if _is_cut_anew(pin, reading, span):
        return first, last
    return first - min(pin.pad[0], max(above, 0)), last + min(pin.pad[1], max(below, 0))


def _is_cut_anew(pin: Pin, reading: Reading, span: Span) -> bool:
    """Whether the citation began or ended within a token that has since been laid out anew."""
    first, last = reading.lines_of(span)
    is_as_cited = last - first + 1 + sum(pin.pad) == pin.length and -min(pin.pad) <= last - first
    return min(pin.pad) < 0 and not is_as_cited


def _spans(pin: Pin, reading: Reading) -> Iterator[Span]:
    for position in reading.positions_of(pin.anchor):
        span = Span(position - pin.at, position - pin.at + pin.tokens)
        if 0 <= span.start < span.end <= len(reading.texts) and reading.digest_of(span) == pin.code:
            yield span


def _match(pin: Pin, reading: Reading, span: Span) -> Match | None:
    symbol = reading.around(span)
    if pin.is_whole and not (symbol.name and span.end == symbol.end):
        return None  # It has grown.
    if pin.of == SYMBOL and span.start != symbol.start:
        return None
    is_indented_anew = pin.of == LINES and reading.depth_of(span, symbol) != pin.depth
    if is_indented_anew and leaf_of(symbol.name) == leaf_of(pin.symbol):
        return None
    scope = reading.everything if pin.is_whole else symbol
    before, after = reading.surroundings(span, scope)
    sides = "b" * (before == pin.before) + "a" * (after == pin.after)
    above, below = reading.free_lines(span)
    # A formatter may join the code to its neighbours' lines; anything else there is an edit.
    if pin.of != SYMBOL and ((above < 0 and "b" not in sides) or (below < 0 and "a" not in sides)):
        return None
    if "a" not in sides and _is_cut_anew(pin, reading, span):
        return None  # A cited closing bracket may have given way to more code.
    place = Place(reading.file.path, *padded(pin, reading, span), symbol.name)
    return Match(place, "" if is_indented_anew and pin.is_short else sides, span)


def _left_its_block(pin: Pin, reading: Reading, match: Match) -> bool:
    """Whether it stands in another branch or rule, while its own is still there."""
    if not pin.under or reading.head_over(match.span) == pin.under:
        return False
    within = scopes(pin, reading)
    openers = (opener for opener, _, head in reading.blocks if head == pin.under)
    return any(scope.start <= opener < scope.end for opener in openers for scope in within)


def _in_renamed_owner(pin: Pin, found: list[Match]) -> Match | None:
    kin = [match for match in found if is_kin(pin, match)]
    return kin[0] if len(kin) == 1 and "k" not in pin.alike and pin.alike != "ba" else None


def _likeliest(pin: Pin, found: list[Match]) -> Match:
    return max(found, key=lambda match: (len(match.sides), -abs(match.place.first - pin.lines[0])))


def _twin(pin: Pin, reading: Reading, own: list[Match]) -> Match | None:
    """By the neighbours that set it apart or, failing those, by its turn among the copies."""
    in_turn = _in_turn(pin, reading, own)
    telling = [match for match in own if set(match.sides) - set(pin.alike)]
    if in_turn and (in_turn in telling or ((in_turn.sides or pin.apart) and not telling)):
        return in_turn
    if telling:
        best = _likeliest(pin, telling)
        return best if best.sides == "ba" or not was_replaced(pin, reading, own) else None
    # Both its neighbours have changed. If one of them stands elsewhere, so may have its turn.
    traces = (reading.neighbours(scope, pin.before, pin.after) for scope in scopes(pin, reading))
    return None if any(starts or ends for starts, ends in traces) else in_turn


def _in_its_seat(pin: Pin, reading: Reading, own: list[Match]) -> Match | None:
    """Edits within lines, as of a name, alter its neighbours but leave it where it was."""
    seated = [match for match in own if seat_of(pin, reading, match.span) == pin.seat]
    # Other code between its neighbours is its own successor, unless a copy had them too.
    if len(seated) == 1 and (pin.alike.startswith("ba") or not was_replaced(pin, reading, own)):
        return seated[0]
    return None


def _in_turn(pin: Pin, reading: Reading, own: list[Match]) -> Match | None:
    """A copy that has changed keeps its turn, if its symbol or its neighbours still mark it."""
    position, count = pin.twin
    turns: dict[int, Match | None] = {match.span.start: match for match in own}
    if len(own) < count:
        remains = reading.named(pin.symbol) if pin.apart else gaps(pin, reading)
        for one in remains:
            if _holds_none(Span(one.start, one.end), own):
                turns.setdefault(one.start, None)
    return turns[sorted(turns)[position - 1]] if len(turns) == count >= position > 0 else None


def was_replaced(pin: Pin, reading: Reading, found: Sequence[Match] = ()) -> bool:
    """Whether other code stands between its former neighbours."""
    return any(span.start < span.end and _holds_none(span, found) for span in gaps(pin, reading))


def _holds_none(span: Span, found: Sequence[Match]) -> bool:
    return all(span.end <= match.span.start or match.span.end <= span.start for match in found)


def _as_text(pin: Pin, file: SourceFile) -> Place | None:
    """In a file that does not parse, tokens may mislead, but the lines as typed do not."""
    firsts = file.copies(pin.text, pin.length) if pin.of != FILE else []
    position, count = pin.nth
    if not len(firsts) == count >= position > 0:
        return None
    return Place(file.path, firsts[position - 1], firsts[position - 1] + pin.length - 1, pin.symbol)
