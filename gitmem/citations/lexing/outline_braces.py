"""Finds symbols in languages with braces, by reading the start of each statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.citations.lexing.heads import FUNCTION, SCOPE, VALUE, DefinedName, defined_by
from gitmem.citations.lexing.tokens import END, OPEN_TEXT, Symbol, Tokens

_CARRY_ON = frozenset((*".,;()=?:|&>[", END, "&&", "||", "??", "=>", "as", "else", "from"))
_ANGLES = {"<": 1, ">": -1}
_LABELS = ("public", "private", "protected")
_LONGEST_HEAD = 60


class _Block(NamedTuple):
    start: int
    end: int
    scope: str
    in_function: bool


def symbols_of(tokens: Tokens, language: str) -> list[Symbol]:
    return sorted(_Outline(tokens, language).symbols(), key=lambda one: (one.start, -one.end))


class _Outline:
    """Finds the symbols. Here a statement is a list of the positions of its outermost tokens."""

    def __init__(self, tokens: Tokens, language: str) -> None:
        self.tokens, self.texts, self.language = tokens, tokens.texts, language
        self.closers, _ = tokens.pairs()

    def symbols(self) -> Iterator[Symbol]:
        blocks = [_Block(0, len(self.texts), "", False)]
        while blocks:
            block = blocks.pop()
            for statement in self._statements(block):
                head = self._past_decorators(statement)
                scope, in_function = block.scope, block.in_function
                if defined := self._defined(head, block):
                    if defined.kind != SCOPE:
                        end = self.closers.get(statement[-1], statement[-1]) + 1
                        yield Symbol(scope + defined.name, statement[0], head[0], end)
                    scope += defined.name + "."
                    in_function |= defined.kind == FUNCTION
                blocks += [
                    _Block(opener + 1, self.closers[opener], scope, in_function)
                    for opener in statement
                    if self.closers.get(opener, opener) > opener + 2
                ]

    def _statements(self, block: _Block) -> Iterator[list[int]]:
        position, angles = block.start, 0
        commas_part = self.language in ("script", "json")
        statement: list[int] = []
        while position < block.end:
            text = self.texts[position]
            if text == END or (text == "," and commas_part and angles <= 0):
                is_over = True
            else:
                statement.append(position)
                angles += _ANGLES.get(text, 0)
                position = self.closers.get(position, position)
                is_over = text == ";" or position + 1 in self.tokens.breaks
                is_over |= text in "{:" and self._ends_here(statement, position)
            if is_over and self._past_decorators(statement):
                yield statement
                statement, angles = [], 0
            position += 1
        if statement:
            yield statement

    def _ends_here(self, statement: list[int], position: int) -> bool:
        """Whether a statement ends at this closing brace or colon."""
        first, following = self.texts[statement[0]], self.tokens.at(position + 1)
        if self.texts[position] == ":":
            return len(statement) == 2 and first in _LABELS
        is_result = following == "{" and self.tokens.at(statement[-1] - 1) in (":", "interface")
        return not (following in _CARRY_ON or is_result or first == "typedef")

    def _past_decorators(self, statement: list[int]) -> list[int]:
        """A statement without the `@name(...)` and `#[...]` at its start."""
        if not statement or self.texts[statement[0]] not in "@#":
            return statement
        words, done = [self.texts[one] for one in statement] + ["", "", ""], 0
        while words[done] == "@" or words[done : done + 2] == ["#", "["]:
            done += 2
            while words[done] == "." and words[done + 1]:
                done += 2
            if words[done] == "(":
                done += 1
        return statement[done:]

    def _defined(self, head: list[int], block: _Block) -> DefinedName | None:
        words = [self.texts[position] for position in head[:_LONGEST_HEAD]]
        around = self.texts[block.start - 1] if block.start else "{"
        if len(words) < 3 or around == OPEN_TEXT or (block.in_function and "{" not in words):
            return None
        in_braces = around == "{" or self.tokens.at(block.start - 2) in ("const", "var", "type")
        found = defined_by(" ".join(words), self.language, in_braces=in_braces)
        if found is None or (block.in_function and found.kind == VALUE):
            return None
        if words[:2] == ["func", "("]:  # Go's `func (c *Cart[T]) Total` is `Cart.Total`.
            receiver = " ".join(self.texts[head[1] + 1 : self.closers.get(head[1], head[1])])
            names = re.findall(r"\w+", receiver.partition("[")[0])
            return found._replace(name=".".join([*names[-1:], found.name]))
        return found
