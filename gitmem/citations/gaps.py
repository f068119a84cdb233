"""Finds gaps: what now lies between a pin's neighbours, the tokens before and after its code."""

from gitmem.citations.lexed import LexedFile, Span
from gitmem.citations.lexing.tokens import Symbol
from gitmem.citations.pins import Pin


def scopes(pin: Pin, lexed: LexedFile) -> list[Symbol]:
    """The symbols named like the one around the pinned code, or else the whole file."""
    return lexed.named(pin.symbol) if pin.symbol and not pin.is_whole_symbol else [lexed.everything]


def line_in_scope(pin: Pin, lexed: LexedFile, span: Span) -> tuple[int, int]:
    """The span's line number, counting only code lines in the pin's scopes, and their total."""
    firsts = lexed.tokens.firsts
    lines = {line for one in scopes(pin, lexed) for line in firsts[one.start : one.end]}
    return sum(line <= firsts[span.start] for line in lines), len(lines)


def gaps(pin: Pin, lexed: LexedFile) -> list[Span]:
    """The spans between the neighbours, unless far too long. An empty span is deleted code."""
    found = []
    for scope in scopes(pin, lexed):
        starts, ends = lexed.neighbours(scope, pin.before, pin.after)
        for start in starts:
            fitting = [end for end in ends if 0 <= end - start <= 3 * pin.token_count + 40]
            end = min(fitting, key=lambda end: abs(end - start - pin.token_count), default=None)
            if end is not None:
                found.append(lexed.trimmed(start, end))
    return found


def likeliest_gap(pin: Pin, lexed: LexedFile) -> Span | None:
    """The gap nearest to the cited lines, preferring one that holds no copy of the code."""

    def unlikeliness(span: Span) -> tuple[bool, int]:
        firsts = lexed.tokens.firsts[span.start : span.start + 1] or [0]
        return lexed.digest_of(span) == pin.digest, abs(firsts[0] - pin.lines[0])

    return min(gaps(pin, lexed), key=unlikeliness, default=None)
