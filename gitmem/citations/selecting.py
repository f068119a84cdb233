"""The lines that a citation names, or the reason why it names none."""

from difflib import get_close_matches

from gitmem.citations.lexed import LexedFile
from gitmem.citations.lexing.languages import TEXT, language_of
from gitmem.citations.lexing.tokens import Symbol
from gitmem.citations.resources import Target
from gitmem.citations.roots import BadCitation
from gitmem.citations.source_file import SourceFile
from gitmem.errors import some_of
from gitmem.model.printable import counted

_HINT = "Check the numbers, and that the file is saved."


def lines_named(file: SourceFile, target: Target) -> tuple[int, int]:
    if target.symbol:
        lexed = file.lexed(language_of(file.path, file.text))
        if lexed.tokens.broken and not _symbols_called(lexed, target.symbol):
            lexed = file.lexed(TEXT)
        symbols = symbols_named(lexed, target.symbol)
        return lexed.lines_of(symbols[0])[0], lexed.lines_of(symbols[-1])[1]
    if target.lines is None:
        return 1, len(file.lines)
    first, last = target.lines
    if not 0 < first <= last:
        cause = "lines count from 1" if min(first, last) < 1 else "the range runs backwards"
        raise BadCitation(f"{file.path}#L{first}-L{last}: {cause}", "Write it as PATH#L10-L24.")
    if last > len(file.lines):
        has = counted(len(file.lines) if file.text else 0, "line")
        raise BadCitation(f"line {last} is past the end of {file.path}, which has {has}", _HINT)
    if not "".join(file.lines[first - 1 : last]).replace(",", "").strip():
        raise BadCitation(f"the cited lines of {file.path} are blank", _HINT)
    return first, last


def symbols_named(lexed: LexedFile, name: str) -> list[Symbol]:
    """The definitions of the one symbol that has this whole name, or whose name ends with it."""
    found, path = _symbols_called(lexed, name), lexed.path
    if len({one.name for one in found}) == 1:
        return found
    if found:
        places = ["{} (L{}-L{})".format(one.name, *lexed.lines_of(one)) for one in found]
        hint = f"Give the whole name, or cite the lines as {path}#L10-L24."
        raise BadCitation(f"'{name}' is ambiguous in {path}: {some_of(places)}", hint)
    names = {symbol.name.rpartition(".")[2]: symbol.name for symbol in lexed.symbols}
    close = [names[leaf] for leaf in get_close_matches(name.rpartition(".")[2], names)]
    hint = f"Did you mean {' or '.join(close)}?" if close else f"Cite its lines: {path}#L10-L24."
    raise BadCitation(f"{path} defines no symbol '{name}'", hint)


def name_for(lexed: LexedFile, symbol: str, as_cited: str) -> str | None:
    """A name that cites only this symbol: the cited one if it still does, else the whole one."""
    for name in (as_cited, symbol):
        if {one.name for one in _symbols_called(lexed, name)} == {symbol}:
            return name
    return None


def _symbols_called(lexed: LexedFile, name: str) -> list[Symbol]:
    return lexed.named(name) or [one for one in lexed.symbols if one.name.endswith("." + name)]
