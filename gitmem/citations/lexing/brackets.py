"""Drops the trailing commas and the parentheses that change nothing.

Parentheses are redundant if what they hold binds more tightly than the operators beside them.
In doubt they stay: that can only make reformatted code look changed, never the reverse.
"""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from gitmem.citations.lexing.tokens import BETWEEN, CLOSER_OF, Tokens

ANYTHING, SEQUENCE, ITEM, PREFIX, POSTFIX, ATOM = 0, 2, 3, 30, 40, 50
"""How tightly things bind. A language's binary operators lie between `ITEM` and `PREFIX`."""


class Brackets:
    binary: ClassVar[Mapping[str, int]] = {}
    prefix: ClassVar[Mapping[str, int]] = {}
    groups_leftwards: frozenset[int] = frozenset()
    """The precedence levels that are left-associative: `(a - b) - c` is `a - b - c`."""
    no_operands: frozenset[str] = frozenset()
    """Every token after which `(` opens a group and `-` is a sign."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.closers, self.is_balanced = tokens.pairs()
        self.openers = {closer: opener for opener, closer in self.closers.items()}

    def tidy(self) -> None:
        texts = self.tokens.texts
        self.tokens.broken |= not self.is_balanced
        for opener, closer in self.closers.items():
            if texts[closer - 1] == ",":
                self.end_list(opener, closer)
            if texts[opener] == "(" and self.is_group(opener) and self.is_redundant(opener, closer):
                self.drop_pair(opener, closer)

    def end_list(self, opener: int, closer: int) -> None:
        """Drop the comma before this closer. A language may keep one that has a meaning."""
        self.tokens.texts[closer - 1] = ""

    def is_group(self, opener: int) -> bool:
        return self.tokens.at(self.tokens.before(opener)) in self.no_operands

    def is_redundant(self, opener: int, closer: int) -> bool:
        if self.tokens.after(opener) == closer:
            return False
        inside, right = self.binding_inside(opener, closer), self.pull_from_right(closer)
        holds_right = inside > right or (inside == right and inside in self.groups_leftwards)
        return holds_right and inside > self.pull_from_left(opener, closer)

    def binding_inside(self, opener: int, closer: int) -> int:
        loosest, wants_operand = ATOM, True
        for text in self.outermost(opener, closer):
            loosest = min(loosest, (self.prefix if wants_operand else self.binary).get(text, ATOM))
            wants_operand = text in self.no_operands and text not in CLOSER_OF
        return loosest

    def pull_from_left(self, opener: int, closer: int) -> int:
        tokens = self.tokens
        left = tokens.before(opener)
        is_prefix = tokens.at(tokens.before(left)) in self.no_operands
        text = tokens.at(left)
        if text in self.prefix and (is_prefix or text not in self.binary):
            return self.prefix[text] - 1
        return self.binary.get(text, SEQUENCE)

    def pull_from_right(self, closer: int) -> int:
        text = self.tokens.at(self.tokens.after(closer))
        return POSTFIX if text in (".", "(", "[") else self.binary.get(text, ANYTHING - 1)

    def outermost(self, opener: int, closer: int) -> Iterator[str]:
        """The tokens between two brackets, with only the opener of each pair within."""
        texts, position = self.tokens.texts, opener + 1
        while position < closer:
            if text := texts[position]:
                yield text
                position = self.closers.get(position, position)
            position += 1

    def leftwards(self, position: int) -> Iterator[str]:
        """The tokens before this one at its level, then the bracket that is open around it."""
        while (position := self.tokens.before(position)) >= 0:
            yield (text := self.tokens.texts[position])
            if text in CLOSER_OF:
                return
            position = self.openers.get(position, position)

    def drop_pair(self, opener: int, closer: int) -> None:
        self.tokens.texts[opener] = ""
        self.drop_closing(closer)

    def drop_closing(self, position: int) -> None:
        """Drop a closer. If it ended its line, the token before it is extended to that line."""
        tokens = self.tokens
        tokens.texts[position] = ""
        line, following = tokens.firsts[position], position + 1
        if tokens.at(following) in BETWEEN or tokens.firsts[following] > line:
            previous = tokens.before(position)
            if previous >= 0 and tokens.firsts[previous] < line:
                tokens.extend(previous, line)
