"""Makes a pin of the code that a citation names."""

from collections import Counter

from gitmem.citations.checkout import MOST_CANDIDATES, Checkout
from gitmem.citations.confirming import with_strict_digests
from gitmem.citations.digests import as_bytes, checksum, words_in
from gitmem.citations.gaps import line_in_scope
from gitmem.citations.lexed import LexedFile, Span
from gitmem.citations.lexing.languages import TEXT, language_of
from gitmem.citations.matching import in_same_symbol, is_under_other_name, matches
from gitmem.citations.pins import DEFINITION, FILE, LINES, SYMBOL, Pin, leaf_of
from gitmem.citations.resources import Target
from gitmem.citations.selecting import lines_named, symbols_named
from gitmem.citations.source_file import SourceFile

_RARE_WORDS = 4
_BLOB_DIGITS = 12
_UNCOUNTED = 9999


def pin_for(checkout: Checkout, file: SourceFile, target: Target) -> Pin:
    first, last = lines_named(file, target)
    lexed = file.lexed(language_of(file.path, file.text))
    span, symbols = lexed.span_of(first, last), []
    if lexed.tokens.broken or span.start == span.end:  # It does not parse, or is all comment.
        lexed = file.lexed(TEXT)
        span = lexed.span_of(first, last)
    elif target.symbol:
        symbols = symbols_named(lexed, target.symbol)
        span = Span(symbols[0].start, symbols[0].end)
    words = _rarest_words(file, lexed, span)
    pin = Pin(
        lexed.language,
        digest=lexed.digest_of(span),
        token_count=span.end - span.start,
        lines=(first, last),
        kind=LINES if target.lines or target.symbol else FILE,
        blob=file.blob[:_BLOB_DIGITS],
        words="".join(checksum(word.decode(errors="surrogateescape")) for word in words),
    )
    if pin.kind != FILE:
        pin = _with_position(pin, file, span, by_name=bool(target.symbol))
    if len(symbols) > 1:
        pin = pin._replace(
            kind=SYMBOL,
            symbol=symbols[0].name,
            parts=len(symbols),
            digest=lexed.digest_of_all(symbols),
            token_count=sum(one.end - one.start for one in symbols),
            pad=(0, 0),
        )
    return _with_copies_noted(with_strict_digests(pin, file, first, last), checkout, file, words)


def _with_position(pin: Pin, file: SourceFile, span: Span, by_name: bool) -> Pin:
    lexed = file.lexed(pin.language)
    symbol = lexed.around(span)
    if symbol.name and span.start <= symbol.head and span.end == symbol.end:
        has_all = by_name or span.start < symbol.head
        pin = pin._replace(kind=SYMBOL if has_all and span.start == symbol.start else DEFINITION)
    scope = lexed.everything if pin.is_whole_symbol else symbol
    before, after = lexed.surroundings(span, scope)
    texts = lexed.texts[span.start : span.end]
    anchor = min(texts, key=lexed.counts.__getitem__)
    first, last = lexed.lines_of(span)
    as_typed = file.starts_of_same_lines(pin.lines[0], pin.length)
    return pin._replace(
        symbol=symbol.name,
        pad=(first - pin.lines[0], pin.lines[1] - last),
        depth=0 if pin.is_whole_symbol else lexed.depth_of(span, symbol),
        text_digest=file.text_digest(pin.lines[0], pin.length),
        nth_as_typed=(as_typed.index(pin.lines[0]) + 1, len(as_typed)),
        anchor=checksum(anchor),
        anchor_offset=texts.index(anchor),
        before=before,
        after=after,
        block_head=lexed.block_head(span) if pin.is_tied_to_symbol else "",
    )


def _rarest_words(file: SourceFile, lexed: LexedFile, span: Span) -> list[bytes]:
    """Words of this code that are rare in its file and, being long, likely rare in the project."""
    if span.start == span.end:
        return []
    first, last = lexed.lines_of(span)
    inside = Counter(words_in(as_bytes("\n".join(file.lines[first - 1 : last]))))

    def commonness(word: bytes) -> tuple[float, bytes]:
        return (1 + file.word_counts[word] - inside[word]) / min(len(word), 20) ** 2, word

    # Only words that are in both the text and the tokens are sure to survive reformatting.
    in_tokens = words_in(as_bytes(" ".join(lexed.texts[span.start : span.end])))
    words = (word for word in inside.keys() & in_tokens if not word[:1].isdigit())
    return sorted(words, key=commonness)[:_RARE_WORDS]


def _with_copies_noted(pin: Pin, checkout: Checkout, file: SourceFile, words: list[bytes]) -> Pin:
    """Note the copies that exist now, so that none of them can later pass for this code."""
    here = matches(pin, file)
    needed = [*words, *(words_in(as_bytes(leaf_of(pin.symbol))) if pin.is_tied_to_symbol else ())]
    others = checkout.files_containing(pin.language, needed, beside=file.path)
    elsewhere = [match for other in others[:MOST_CANDIDATES] for match in matches(pin, other)]
    own_here, own_elsewhere = in_same_symbol(pin, here), in_same_symbol(pin, elsewhere)
    cited = min(own_here, key=lambda match: abs(match.place.first - pin.lines[0]))
    sides = "".join(match.sides for match in (*own_here, *own_elsewhere) if match is not cited)
    if any(is_under_other_name(pin, match) for match in (*here, *elsewhere)):
        sides += "k"
    if len(own_here) > 1:
        lexed = file.lexed(pin.language)
        symbols = [lexed.around(match.span) for match in own_here]
        pin = pin._replace(
            nth_copy=(own_here.index(cited) + 1, len(own_here)),
            line_in_scope=line_in_scope(pin, lexed, cited.span),
            one_per_symbol=int(symbols == lexed.named(pin.symbol)),
        )
    if len(others) > MOST_CANDIDATES:
        return pin._replace(copies=_UNCOUNTED, copies_elsewhere=_UNCOUNTED, shared_sides="bak")
    return pin._replace(
        copies=len(here) + len(elsewhere) - 1,
        copies_elsewhere=len(own_elsewhere),
        shared_sides="".join(side for side in "bak" if side in sides),
    )
