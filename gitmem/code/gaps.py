"""What now stands between the tokens that lay before and after pinned code."""

from gitmem.code.lexing.tokens import Symbol
from gitmem.code.pins import Pin
from gitmem.code.reading import Reading, Span


def scopes(pin: Pin, reading: Reading) -> list[Symbol]:
    """The symbols within which the pin's neighbours were taken."""
    return reading.named(pin.symbol) if pin.symbol and not pin.is_whole else [reading.everything]


def seat_of(pin: Pin, reading: Reading, span: Span) -> tuple[int, int]:
    """On which line these tokens start, and of how many, counting those of the scopes with code."""
    firsts = reading.tokens.firsts
    lines = {line for one in scopes(pin, reading) for line in firsts[one.start : one.end]}
    return sum(line <= firsts[span.start] for line in lines), len(lines)


def gaps(pin: Pin, reading: Reading) -> list[Span]:
    """Each that is not far longer than the code was. An empty one is where code was deleted."""
    found = []
    for scope in scopes(pin, reading):
        starts, ends = reading.neighbours(scope, pin.before, pin.after)
        for start in starts:
            fitting = [end for end in ends if 0 <= end - start <= 3 * pin.tokens + 40]
            end = min(fitting, key=lambda end: abs(end - start - pin.tokens), default=None)
            if end is not None:
                found.append(reading.trimmed(start, end))
    return found


def likeliest_gap(pin: Pin, reading: Reading) -> Span | None:
    """Not one that holds a copy of the code, and otherwise the nearest."""

    def unlikeliness(span: Span) -> tuple[bool, int]:
        firsts = reading.tokens.firsts[span.start : span.start + 1] or [0]
        return reading.digest_of(span) == pin.code, abs(firsts[0] - pin.lines[0])

    return min(gaps(pin, reading), key=unlikeliness, default=None)
