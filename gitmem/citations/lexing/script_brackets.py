"""Which of JavaScript's parentheses, semicolons, commas and quotes mean something."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import ClassVar

from gitmem.citations.lexing.brackets import (
    ANYTHING,
    ATOM,
    ITEM,
    POSTFIX,
    PREFIX,
    SEQUENCE,
    Brackets,
)
from gitmem.citations.lexing.tokens import END, OPEN_TEXT

BEFORE_LINE_END = frozenset(("return", "break", "continue", "yield"))
"""A line end after one of these ends the statement, whatever follows."""

_LEVELS = (
    "= += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??= =>",
    *("? : extends", "??", "||", "&&", "|", "^", "&", "== != === !=="),
    *("< > <= >= in instanceof as satisfies", "<<", "+ -", "* / %", "**"),
)
_BINARY = {word: ITEM + rank for rank, level in enumerate(_LEVELS) for word in level.split()}
_SIGNS = "! ~ + - ++ -- typeof void delete await keyof"
_HEADS = ("if", "for", "while", "with")
_TAKE_SEQUENCES = frozenset((END, "return", "throw", "else", "do", "{"))
_CARRY_ON = frozenset(("(", "[", "+", "-", "*", "/", "<", OPEN_TEXT))
_OPTIONAL_SIGNS = ("|", "&", ",")
_BARE_KEY = re.compile(r'"([A-Za-z_$][\w$]*|0|[1-9]\d{0,8})', re.ASCII)


class ScriptBrackets(Brackets):
    binary: ClassVar[Mapping[str, int]] = {
        **_BINARY,
        ",": SEQUENCE,
        END: ANYTHING - 1,
        "?.": POSTFIX - 1,
        **dict.fromkeys(("++'", "--'"), PREFIX),
    }
    prefix: ClassVar[Mapping[str, int]] = {
        "yield": ITEM,
        "...": ITEM,
        **dict.fromkeys(_SIGNS.split(), PREFIX),
    }
    groups_leftwards = frozenset((*range(_BINARY["??"], _BINARY["**"]), POSTFIX - 1))
    no_operands = frozenset(
        (*_BINARY, *prefix, *_TAKE_SEQUENCES, ",", "(", "[", "case", "default", "new")
    )

    def tidy(self) -> None:
        tokens, texts = self.tokens, self.tokens.texts
        for position, text in enumerate(texts):
            if text == ":":
                self._unquote_key(position - 1)
            elif text in _OPTIONAL_SIGNS and self._is_optional(position):
                texts[position] = ""
            elif text == "{" and self._lists_members(position):
                self._commas_to_ends(position)
            elif text == "new":
                self._mark_construction(position)
        super().tidy()
        for position in [position for position, text in enumerate(texts) if text == END]:
            if not self._separates(position):
                self.drop_closing(position)
                tokens.breaks.add(position)

    def end_list(self, opener: int, closer: int) -> None:
        if self.tokens.texts[closer - 2] not in (",", "["):  # `[a,,]` has a hole.
            super().end_list(opener, closer)

    def is_group(self, opener: int) -> bool:
        left = self.tokens.at(self.tokens.before(opener))
        if left == "async":
            return self.tokens.at(self.closers[opener] + 1) == "=>"
        return left in self.no_operands or self._follows_head(opener)

    def pull_from_left(self, opener: int, closer: int) -> int:
        tokens = self.tokens
        left, right = tokens.at(tokens.before(opener)), tokens.at(tokens.after(closer))
        is_object = tokens.at(opener + 1) == "{" and self.closers.get(opener + 1) == closer - 1
        if (left == "=>" and is_object and right not in (".", "[")) or (
            left == "new" and closer > opener + 2
        ):
            return ATOM
        if left == ">" == tokens.at(tokens.before(opener) - 1):  # `>>` is lexed as two `>`.
            return _BINARY["<<"]
        if left in _TAKE_SEQUENCES and (left != "{" or right == END):
            return ANYTHING
        if left == "(" and right in (")", END):
            is_head = tokens.at(tokens.before(opener) - 1) in _HEADS
            return ANYTHING if is_head else SEQUENCE
        if left in ("&&", "||", "??"):
            return _BINARY[left] - 1
        if _BINARY.get(left, ATOM) <= _BINARY["?"]:
            return SEQUENCE
        return super().pull_from_left(opener, closer)

    def pull_from_right(self, closer: int) -> int:
        following = self.tokens.after(closer)
        right = self.tokens.at(following)
        if right == ">" == self.tokens.at(following + 1):
            return _BINARY["<<"]
        if right in ("=>", "!'", "**", OPEN_TEXT):
            return POSTFIX
        return SEQUENCE if right == ":" else super().pull_from_right(closer)

    def _follows_head(self, position: int) -> bool:
        """Whether a token comes straight after the condition of an `if` or a loop."""
        opener = self.openers.get(self.tokens.before(position))
        return opener is not None and self.tokens.at(opener - 1) in _HEADS

    def _separates(self, position: int) -> bool:
        """Whether the code would read otherwise without this semicolon."""
        tokens = self.tokens
        left, right = tokens.at(tokens.before(position)), tokens.at(tokens.after(position))
        if self._follows_head(position):
            opener = self.openers[tokens.before(position)]
            return tokens.at(opener - 2) != "}" or tokens.at(opener - 1) != "while"
        if left == "(" or right in (")", END):
            return right == ")" or left == "("
        if left == ">" and right in ("<", "(", "["):  # One signature of a type, then the next.
            return False
        return (left in BEFORE_LINE_END and right != "}") or (
            right in _CARRY_ON and left not in ("{", "}", END)
        )

    def _is_optional(self, position: int) -> bool:
        """Whether this is the bar before a union's first member, or a type's trailing comma."""
        if self.tokens.at(position) == ",":
            return self.tokens.at(position + 1) == ">"
        return self.tokens.at(position - 1) in ("=", ":", "(", "<", ",", "=>")

    def _unquote_key(self, position: int) -> None:
        tokens = self.tokens
        key = _BARE_KEY.fullmatch(tokens.at(position))
        if key and (tokens.at(position - 1) in ("{", ",", END) or position in tokens.breaks):
            tokens.texts[position] = key[1]

    def _lists_members(self, opener: int) -> bool:
        """Whether a brace opens the body of a type, where a comma is as good as a semicolon."""
        if self.tokens.at(opener - 1) in ("<", "as"):
            return True
        for text in islice(self.leftwards(opener), 12):
            if text in ("interface", "type", END, "}", ",", ":", ")", "import", "export"):
                is_alias = text == "type" and self.tokens.at(opener - 1) in ("=", "&", "|")
                return text == "interface" or is_alias
        return False

    def _commas_to_ends(self, opener: int) -> None:
        tokens, position = self.tokens, opener + 1
        while position < self.closers.get(opener, 0):
            if tokens.texts[position] == "," and tokens.at(position + 2) in (":", "?", "(", END):
                tokens.texts[position] = END
            position = self.closers.get(position, position) + 1

    def _mark_construction(self, position: int) -> None:
        """Give `new A` and `new A()` the same tokens, as they mean the same."""
        tokens, name = self.tokens, position + 1
        while tokens.at(name + 1) == ".":
            name += 2
        has_arguments = tokens.at(name + 1) in ("(", "<", "[") and tokens.at(name + 2) != ")"
        if not has_arguments and tokens.at(name).strip("$").isidentifier():
            tokens.texts[name] += "()"
            if tokens.at(name + 1) == "(":
                self.drop_pair(name + 1, name + 2)
