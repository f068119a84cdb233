"""Compares the symbol around the cited lines. With what may differ erased, only layout may."""

from gitmem.citations.lexed import LexedFile, Span
from gitmem.citations.matching import CodePlace, padded, whole_file
from gitmem.citations.minor.change import FOR_ANNOTATIONS, WORD, MinorChange, differing
from gitmem.citations.minor.script.erasing import erased
from gitmem.citations.old_code import OldCode
from gitmem.citations.pins import FILE, Pin
from gitmem.citations.source_file import SourceFile


def minor_change(pin: Pin, old: OldCode, file: SourceFile) -> MinorChange | None:
    before, after = old.file.lexed(pin.language), file.lexed(pin.language)
    symbols = before.named(pin.symbol), after.named(pin.symbol)
    if pin.kind == FILE:
        lines = (1, len(before.lines)), (1, len(after.lines))
    elif len(symbols[0]) == len(symbols[1]) == 1:
        lines = before.lines_of(symbols[0][0]), after.lines_of(symbols[1][0])
    else:
        return None
    was, now = erased(old.file, *lines[0]), erased(file, *lines[1])
    if was is None or now is None:
        return None
    before, after = was.file.lexed(pin.language), now.file.lexed(pin.language)
    spans = before.span_of(*lines[0]), after.span_of(*lines[1])
    marks = (
        one.file.marks(pin.language).between(*own)
        for one, own in zip((was, now), lines, strict=True)
    )
    if before.digest_of(spans[0]) != after.digest_of(spans[1]) or next(marks) != next(marks):
        return None
    words = {
        name
        for pair in zip(was.names, now.names, strict=False)
        if len({*pair}) > 1
        for name in pair
    }
    if annotations := list(differing(was.annotations, now.annotations)):
        words.update(
            FOR_ANNOTATIONS, WORD.findall(" ".join(one.partition(":")[2] for one in annotations))
        )
    place = whole_file(file) if pin.kind == FILE else _place(pin, old, before, after, spans)
    return MinorChange(place, words) if place and words else None


def _place(
    pin: Pin, old: OldCode, before: LexedFile, after: LexedFile, spans: tuple[Span, Span]
) -> CodePlace | None:
    """The lines of the cited tokens, which are as far into the symbol as they were."""
    cited, shift = before.span_of(old.first, old.last), spans[1].start - spans[0].start
    if not spans[0].start <= cited.start < cited.end <= spans[0].end:
        return None
    lines = padded(pin, after, Span(cited.start + shift, cited.end + shift))
    return CodePlace(after.path, *lines, pin.symbol)
