"""The lines that a citation names, or the reason why it names none."""

from gitmem.code.lexing.languages import TEXT, language_of
from gitmem.code.lexing.tokens import Symbol
from gitmem.code.reading import Reading
from gitmem.code.resources import Target
from gitmem.code.roots import BadCitation
from gitmem.code.sources import SourceFile
from gitmem.errors import some_of
from gitmem.model.printable import counted

_SAVE = "Check the numbers, and that the file is saved."


def lines_named(file: SourceFile, target: Target) -> tuple[int, int]:
    if target.symbol:
        reading = file.reading(language_of(file.path, file.text))
        if reading.tokens.broken and not _called(reading, target.symbol):
            reading = file.reading(TEXT)
        return reading.lines_of(symbol_named(reading, target.symbol))
    if target.lines is None:
        return 1, len(file.lines)
    first, last = target.lines
    if not 0 < first <= last:
        cause = "lines count from 1" if min(first, last) < 1 else "the range runs backwards"
        raise BadCitation(f"{file.path}#L{first}-L{last}: {cause}", "Write it as PATH#L10-L24.")
    if last > len(file.lines):
        has = counted(len(file.lines) if file.text else 0, "line")
        raise BadCitation(f"line {last} is past the end of {file.path}, which has {has}", _SAVE)
    if not "".join(file.lines[first - 1 : last]).replace(",", "").strip():
        raise BadCitation(f"the cited lines of {file.path} are blank", _SAVE)
    return first, last


def symbol_named(reading: Reading, name: str) -> Symbol:
    """By its whole name, or else by its last parts."""
    found, path = _called(reading, name), reading.file.path
    if len(found) == 1:
        return found[0]
    if found:
        places = ["{} (L{}-L{})".format(one.name, *reading.lines_of(one)) for one in found]
        hint = f"Give the whole name, or cite the lines as {path}#L10-L24."
        raise BadCitation(f"'{name}' is ambiguous in {path}: {some_of(places)}", hint)
    from difflib import get_close_matches

    names = {symbol.name.rpartition(".")[2]: symbol.name for symbol in reading.symbols}
    close = [names[leaf] for leaf in get_close_matches(name.rpartition(".")[2], names)]
    hint = f"Did you mean {' or '.join(close)}?" if close else f"Cite its lines: {path}#L10-L24."
    raise BadCitation(f"{path} defines no symbol '{name}'", hint)


def name_for(reading: Reading, symbol: str, as_cited: str) -> str | None:
    """What cites only this symbol: the name that was cited if that still does, or its whole one."""
    names = (as_cited, symbol)
    return next((n for n in names if [one.name for one in _called(reading, n)] == [symbol]), None)


def _called(reading: Reading, name: str) -> list[Symbol]:
    return reading.named(name) or [one for one in reading.symbols if one.name.endswith("." + name)]
