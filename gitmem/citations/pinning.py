"""Makes a pin of the code that a citation names."""

from collections import Counter

from gitmem.code.checkout import MOST_CANDIDATES, Checkout
from gitmem.code.digests import as_bytes, mark, words_in
from gitmem.code.gaps import seat_of
from gitmem.code.lexing.languages import TEXT, language_of
from gitmem.code.matching import Match, is_kin, matches
from gitmem.code.pins import DEFINITION, FILE, LINES, SYMBOL, Pin, leaf_of
from gitmem.code.reading import Reading, Span
from gitmem.code.resources import Target
from gitmem.code.selecting import lines_named, symbol_named
from gitmem.code.sources import SourceFile

_RARE_WORDS = 4
_BLOB_DIGITS = 12
_UNCOUNTED = 9999


def pin_for(checkout: Checkout, file: SourceFile, target: Target) -> Pin:
    first, last = lines_named(file, target)
    reading = file.reading(language_of(file.path, file.text))
    span = reading.span_of(first, last)
    if reading.tokens.broken or span.start == span.end:  # It does not parse, or is all comment.
        reading = file.reading(TEXT)
        span = reading.span_of(first, last)
    elif target.symbol:
        symbol = symbol_named(reading, target.symbol)
        span = Span(symbol.start, symbol.end)
    pin = Pin(
        reading.language,
        code=reading.digest_of(span),
        tokens=span.end - span.start,
        lines=(first, last),
        of=LINES if target.lines or target.symbol else FILE,
        blob=file.blob[:_BLOB_DIGITS],
    )
    words = _rarest_words(reading, span)
    pin = pin._replace(words="".join(mark(word.decode(errors="surrogateescape")) for word in words))
    if pin.of != FILE:
        pin = _placed(pin, reading, span, by_name=bool(target.symbol))
    return _told_from_copies(pin, checkout, file, words)


def _placed(pin: Pin, reading: Reading, span: Span, by_name: bool) -> Pin:
    symbol, file = reading.around(span), reading.file
    if symbol.name and span.start <= symbol.head and span.end == symbol.end:
        has_all = by_name or span.start < symbol.head
        pin = pin._replace(of=SYMBOL if has_all and span.start == symbol.start else DEFINITION)
    scope = reading.everything if pin.is_whole else symbol
    before, after = reading.surroundings(span, scope)
    texts = reading.texts[span.start : span.end]
    anchor = min(texts, key=reading.counts.__getitem__)
    (first, last), text = reading.lines_of(span), file.text_digest(pin.lines[0], pin.length)
    as_typed = file.runs_like(pin.lines[0], pin.length)
    return pin._replace(
        symbol=symbol.name,
        pad=(first - pin.lines[0], pin.lines[1] - last),
        depth=0 if pin.is_whole else reading.depth_of(span, symbol),
        text=text,
        nth=(as_typed.index(pin.lines[0]) + 1, len(as_typed)),
        anchor=mark(anchor),
        at=texts.index(anchor),
        before=before,
        after=after,
        under=reading.head_over(span) if pin.is_bound else "",
    )


def _rarest_words(reading: Reading, span: Span) -> list[bytes]:
    """Rare in the file and, being long, likely to be rare in the project."""
    if span.start == span.end:
        return []
    first, last = reading.lines_of(span)
    inside = Counter(words_in(as_bytes("\n".join(reading.file.lines[first - 1 : last]))))
    everywhere = reading.file.word_counts

    def commonness(word: bytes) -> tuple[float, bytes]:
        return (1 + everywhere[word] - inside[word]) / min(len(word), 20) ** 2, word

    words = (word for word in reading.words_of(span) if not word[:1].isdigit())
    return sorted(words, key=commonness)[:_RARE_WORDS]


def _told_from_copies(pin: Pin, checkout: Checkout, file: SourceFile, words: list[bytes]) -> Pin:
    """Note the copies that exist now, so that none of them can later pass for this code."""
    here = matches(pin, file)
    needed = [*words, *(words_in(as_bytes(leaf_of(pin.symbol))) if pin.is_bound else ())]
    others = checkout.holding(pin.language, needed, beside=file.path)
    elsewhere = [match for other in others[:MOST_CANDIDATES] for match in matches(pin, other)]

    def namesakes(found: list[Match]) -> list[Match]:
        return [match for match in found if match.place.symbol == pin.symbol]

    twins, abroad = namesakes(here), namesakes(elsewhere)
    own = min(twins, key=lambda match: abs(match.place.first - pin.lines[0]))
    sides = "".join(match.sides for match in (*twins, *abroad) if match is not own)
    sides += "k" * any(is_kin(pin, match) for match in (*here, *elsewhere))
    if len(twins) > 1:
        reading = file.reading(pin.language)
        is_apart = [reading.around(match.span) for match in twins] == reading.named(pin.symbol)
        turn, seat = (twins.index(own) + 1, len(twins)), seat_of(pin, reading, own.span)
        pin = pin._replace(twin=turn, seat=seat, apart=int(is_apart))
    if len(others) > MOST_CANDIDATES:
        return pin._replace(copies=_UNCOUNTED, abroad=_UNCOUNTED, alike="bak")
    return pin._replace(
        copies=len(here) + len(elsewhere) - 1,
        abroad=len(abroad),
        alike="".join(side for side in "bak" if side in sides),
    )
