"""The arguments of C and Rust macros. A macro may quote them, which keeps where they have spaces.

Its definition is often in another file, so any macro is taken to, unless it is known not to.
"""

import re
from collections.abc import Iterator
from functools import cache

from gitmem.citations.lexing.braces import DIALECTS
from gitmem.citations.lexing.tokens import word_set

_OPENS = {"c": re.compile(r"[ \t]*\("), "rust": re.compile(r"!\s*(?:\w+\s*)?[(\[{]")}
_DEFINED = re.compile(r"\#[ \t]*define[ \t]+(\w+)\(")
# These take expressions, and show one at most in a message for developers.
_PLAIN_IN_RUST = word_set(
    """assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne cfg concat dbg
    eprint eprintln format format_args matches panic print println todo unimplemented unreachable
    vec write writeln anyhow bail ensure json trace debug info warn error"""
)


class Macros:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        definitions = _DEFINED.finditer(text) if language == "c" else ()
        self._defined_at = {found.start(1): found[1] for found in definitions}
        self._defined = set(self._defined_at.values())

    def arguments_after(self, name: re.Match[str]) -> list[tuple[int, str]]:
        """If this word calls a macro: each run of its arguments between spaces, with its offset."""
        opens = _OPENS.get(self._language)
        opener = opens and opens.match(self._text, name.end())
        if opener and name.start() not in self._defined_at and self._may_quote(name[0]):
            return list(self._runs(opener.end()))
        return []

    def _may_quote(self, name: str) -> bool:
        if self._language == "rust":
            return name not in _PLAIN_IN_RUST
        return name.isupper() or name in self._defined or "stringi" in name

    def _runs(self, start: int) -> Iterator[tuple[int, str]]:
        depth, end = 1, start
        for found in _pattern(self._language).finditer(self._text, start):
            depth += bool(found["opener"]) - bool(found["closer"])
            if found["gap"] or not depth:
                if start < end:
                    yield start, self._text[start:end]
                start = found.end()
            if not depth:
                return
            end = found.end()
        yield start, self._text[start:]


@cache
def _pattern(language: str) -> re.Pattern[str]:
    dialect = DIALECTS[language]
    openers, closers = ("(", ")") if language == "c" else (r"(\[{", r")\]}")
    return re.compile(
        rf"(?P<gap>\s++|{dialect.comments})|{dialect.strings}"
        rf"|(?P<opener>[{openers}])|(?P<closer>[{closers}])|\w++|.",
        re.DOTALL | re.ASCII,
    )
