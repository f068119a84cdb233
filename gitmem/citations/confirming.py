"""Confirms that code with a pin's tokens is the pinned code, in what the tokens leave out too."""

import re
from collections.abc import Mapping

from gitmem.citations.digests import digest
from gitmem.citations.lexing.lines import width_of
from gitmem.citations.old_code import old_code_of
from gitmem.citations.pins import FILE, SYMBOL, Pin
from gitmem.citations.roots import CodeRoot
from gitmem.citations.source_file import SourceFile
from gitmem.citations.strict.directives import is_directive
from gitmem.vcs.blobs import blob_id

_DIGITS = 10
_COMMENT = re.compile(r"\s*(?:\#|//|/\*|\*|--)")
_CLOSER = re.compile(r"\s*(?:end\b|\})")
_OPENS_STRING = re.compile(r"""<<[-~]?\s*['"]?[A-Z]|^[^"'#]*+(?:"[^"]*+"[^"'#]*+)*+"[^"]*+$""")
_DIRECTIVES_REACH = ("go", "java", "rust")
"""The languages in which a comment acts on the next definition, even past blank lines."""
_WELL_OUTLINED = ("python", "script", "json", "prose")


def with_strict_digests(pin: Pin, file: SourceFile, first: int, last: int) -> Pin:
    """The pin, with the digests that these lines have."""
    strict, fringe = _strict(pin, file, first, last), _fringe(pin, file, first, last)
    return pin._replace(strict=strict, fringe=fringe)


def is_confirmed(pin: Pin, file: SourceFile, first: int, last: int) -> bool:
    """Whether these lines are the same as typed or in their marks.

    A pin from before there were marks has only the former, unless it is `renewed`.
    """
    if pin.strict and _fringe(pin, file, first, last) != pin.fringe:
        return False
    if pin.kind == FILE:
        body = file.data.rstrip(b"\n")
        is_as_typed = any(blob_id(body + end).startswith(pin.blob) for end in (b"\n", b""))
    else:
        is_as_typed = file.text_digest(first, last - first + 1) == pin.text_digest
    return is_as_typed or (bool(pin.strict) and _strict(pin, file, first, last) == pin.strict)


def renewed(root: CodeRoot, cited: Mapping[int, tuple[str, Pin]]) -> dict[int, Pin]:
    """Those of these pins that lack strict digests, with them, if git has the pinned code."""
    lacking = {key: (path, pin) for key, (path, pin) in cited.items() if not pin.strict}
    found = old_code_of(root, lacking)
    return {key: with_strict_digests(lacking[key][1], *old) for key, old in found.items()}


def _strict(pin: Pin, file: SourceFile, first: int, last: int) -> str:
    while pin.kind == FILE and last > first and not file.lines[last - 1]:
        last -= 1
    marks, parts = file.marks(pin.language), _parts(pin, file, first, last)
    return digest(mark for part in parts for mark in marks.between(*part))[:_DIGITS]


def _fringe(pin: Pin, file: SourceFile, first: int, last: int) -> str:
    """The digest of what belongs to the code but lies outside its lines, if anything does."""
    found: list[str] = []
    for top, bottom in _parts(pin, file, first, last) if pin.kind == SYMBOL else ():
        above = _top_of_comments(file.lines, top, pin.language in _DIRECTIVES_REACH)
        if pin.language == "rust":  # Its comments also hold tests, and the program's help.
            found += file.marks(pin.language).between(above, top - 1) if above < top else ()
        else:
            comments = reversed(file.lines[above - 1 : top - 1])
            found += [line.strip() for line in comments if is_directive(line)]
        if pin.language not in _WELL_OUTLINED:
            end = _true_end(file.lines, top, bottom)
            if pin.language in ("shell", "toml"):  # The marks of their plain lines are empty.
                found += file.lines[bottom:end]
            elif end > bottom:
                found += file.marks(pin.language).between(bottom + 1, end)
    if pin.language == "yaml" and not any(file.lines[last:]):
        found += filter(None, [file.marks(pin.language).ending])
    return digest(found)[:_DIGITS] if found else ""


def _top_of_comments(lines: list[str], top: int, past_blanks: bool) -> int:
    """The first line of the comments that stand just above this one."""
    in_block = False
    for number in range(top - 1, 0, -1):
        line = lines[number - 1]
        in_block = (in_block or line.rstrip().endswith("*/")) and "/*" not in line
        if not in_block and (line.strip() or not past_blanks):
            if not _COMMENT.match(line):
                break
            top = number
    return top


def _parts(pin: Pin, file: SourceFile, first: int, last: int) -> list[tuple[int, int]]:
    """These lines or, for a name with several definitions, those of each."""
    if pin.parts > 1:
        lexed = file.lexed(pin.language)
        for symbols in lexed.namesakes.values():
            lines = list(map(lexed.lines_of, symbols))
            if (lines[0][0], lines[-1][1]) == (first, last):
                return lines
    return [(first, last)]


def _true_end(lines: list[str], first: int, last: int) -> int:
    """A symbol's last line, going by indentation, as a misread string may have cut it short."""
    text, width, end = "\n".join(lines[first - 1 : last]), width_of(lines[first - 1]), last
    awaited = next((quotes for quotes in ('"""', "'''") if text.count(quotes) % 2), None)
    is_open = _OPENS_STRING.search(lines[last - 1])
    for number in range(last + 1, len(lines) + 1):
        line = lines[number - 1]
        if awaited and awaited in line:
            return number
        if not line.strip():
            continue
        if not awaited and width_of(line) <= width and (not is_open or _CLOSER.match(line)):
            return number if is_open else end
        end = number
    return end
