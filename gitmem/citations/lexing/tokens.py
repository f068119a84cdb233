"""A file's tokens, each with the lines on which it starts and ends."""

import re
from itertools import compress
from typing import NamedTuple

# Tokens that stand for structure. No text yields them, as text is cut at line ends.
END, INDENT, DEDENT = "\n", "\n>", "\n<"
OPEN_TEXT, CLOSE_TEXT = "\n[", "\n]"
"""The brackets around a template or a JSX element."""
LONE_COMMA = "\n,"
"""The comma of `(a,)`, which makes a tuple."""

CLOSER_OF = {"(": ")", "[": "]", "{": "}", INDENT: DEDENT, OPEN_TEXT: CLOSE_TEXT}
CLOSERS = frozenset(CLOSER_OF.values())
EDGES = frozenset((END, INDENT, DEDENT))
"""The tokens at which one statement ends and the next may start."""
BETWEEN = EDGES | {","}
"""Separators, which are trimmed from the ends of cited code and of its neighbours."""

LETTER = r"[A-Za-z0-9_\x80-\U0010ffff]"  # Not `\w`, which grows with each Python's Unicode.
NUMBER = r"0[xX][\da-fA-F_]+\w*|(?:\d[\d_]*(?:\.(?!\.))?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*"

_BRACKETS = CLOSERS.union(CLOSER_OF)
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)


class Symbol(NamedTuple):
    """A definition, as token positions. `head` is past its decorators, and `end` past its end."""

    name: str
    start: int
    head: int
    end: int


class Tokens:
    """A file's tokens, with lines counted from 1. A dropped token is empty until `compact`."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.firsts: list[int] = []
        self.lasts: list[int] = []
        self.breaks: set[int] = set()
        """The positions at which a statement starts with no `END` token before it."""
        self.broken = False
        """Whether a string, a comment or a bracket is left open, so the tokens may mislead."""
        self._ends: dict[int, int] = {}

    def add(self, text: str, line: int) -> None:
        self.texts.append(text)
        self.firsts.append(line)

    def add_string(self, content: str, line: int, *, joins: bool = False) -> None:
        """Add a token for each line of a string. With `joins`, it continues the one before."""
        first, *rest = content.split("\n")
        if joins:
            self.texts[-1] += first
            self.extend(len(self.texts) - 1, line)
        else:
            self.add('"' + first, line)
        for number, piece in enumerate(rest, start=line + 1):
            self.add('"\n' + piece, number)

    def add_words(self, content: str, line: int) -> None:
        """Add a token for each word of a text whose spacing is only layout."""
        for number, piece in enumerate(content.split("\n"), start=line):
            words = ['"' + word for word in piece.split()]
            self.texts += words
            self.firsts += [number] * len(words)

    def extend(self, position: int, line: int) -> None:
        self._ends[position] = line

    def before(self, position: int) -> int:
        """The position of the nearest earlier token that is not dropped, or -1."""
        position -= 1
        while position >= 0 and not self.texts[position]:
            position -= 1
        return position

    def after(self, position: int) -> int:
        position += 1
        while position < len(self.texts) and not self.texts[position]:
            position += 1
        return position

    def at(self, position: int) -> str:
        """The token at a position, or `END` beyond either end of the file."""
        return self.texts[position] if 0 <= position < len(self.texts) else END

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        """These positions, without the separators at either end."""
        while start < end and self.texts[start] in BETWEEN:
            start += 1
        while start < end and self.texts[end - 1] in BETWEEN:
            end -= 1
        return start, max(start, end)

    def pairs(self) -> tuple[dict[int, int], bool]:
        """The closer of each opening bracket, in order of closing; and whether all pair up."""
        texts, found, is_balanced = self.texts, {}, True
        waiting: list[int] = []
        for position in compress(range(len(texts)), map(_BRACKETS.__contains__, texts)):
            text = texts[position]
            if text in CLOSER_OF:
                waiting.append(position)
            elif waiting and CLOSER_OF[texts[waiting[-1]]] == text:
                found[waiting.pop()] = position
            else:
                is_balanced = False
                if len(waiting) > 1 and CLOSER_OF[texts[waiting[-2]]] == text:
                    del waiting[-1]
                    found[waiting.pop()] = position
        return found, is_balanced and not waiting

    def compact(self) -> "Tokens":
        texts, lasts = self.texts, self.firsts.copy()
        for position, line in self._ends.items():
            lasts[position] = line
        kept = done = 0
        breaks = set()
        for position in sorted(self.breaks):
            kept += position - done - texts[done:position].count("")
            done = position
            breaks.add(kept)
        self.breaks = breaks
        self.firsts, self.lasts = list(compress(self.firsts, texts)), list(compress(lasts, texts))
        self.texts = list(filter(None, texts))
        return self


class Indentation:
    """Turns the widths of lines into steps in and out."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._widths = [0]

    def step_to(self, width: int, line: int) -> None:
        while width < self._widths[-1]:
            self._widths.pop()
            self._tokens.add(DEDENT, line)
        if width > self._widths[-1]:
            self._widths.append(width)
            self._tokens.add(INDENT, line)


def word_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def unquoted(content: str) -> str:
    """A string's content, the same whether it stood in single or double quotes."""
    if "\\" not in content:
        return content
    return _ESCAPED.sub(lambda found: found[1] if found[1] in "'\"" else found[0], content)


def plain_number(text: str) -> str:
    """One spelling of `0XFF`, `.5`, `1.50` and `1E+3`. A point stays: `1.` is not `1`."""
    text = text.lower()
    if text.isdigit() or text.startswith("0x"):
        return text
    text = re.sub(r"(\.\d*?)0+(?![\d_])", r"\1", text.replace("e+", "e"))
    return "0" + text if text.startswith(".") else text
