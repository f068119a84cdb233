"""Which of Python's parentheses and trailing commas mean something."""

from collections.abc import Mapping
from typing import ClassVar

from gitmem.citations.lexing.brackets import ANYTHING, ITEM, PREFIX, SEQUENCE, Brackets
from gitmem.citations.lexing.tokens import EDGES, END, LONE_COMMA, word_set

_LEVELS = (
    *("lambda", "if else", "or", "and", "", "< > <= >= == != in is not"),
    *("|", "^", "&", "<< >>", "+ -", "* / // % @"),
)
_BINARY = {word: ITEM + rank for rank, level in enumerate(_LEVELS) for word in level.split()}
_ASSIGNMENTS = word_set("= += -= *= /= //= %= **= <<= >>= &= |= ^= @=")
_TUPLE_EDGES = EDGES | _ASSIGNMENTS | {",", ":", "lambda"}
_KEYWORDS = "return yield import with del assert raise from except while elif for as await async"


class PythonBrackets(Brackets):
    binary: ClassVar[Mapping[str, int]] = {
        **_BINARY,
        "for": ANYTHING,
        ":=": ANYTHING + 1,
        "**": PREFIX + 1,
        **dict.fromkeys((",", LONE_COMMA, "as"), SEQUENCE),
    }
    prefix: ClassVar[Mapping[str, int]] = {
        "yield": ANYTHING + 1,
        "lambda": ITEM,
        "not": _BINARY["and"] + 1,
        "await": PREFIX + 2,
        **dict.fromkeys(("*", "**"), _BINARY["|"]),
        **dict.fromkeys("-+~", PREFIX),
    }
    groups_leftwards = frozenset(range(_BINARY["|"], PREFIX))
    no_operands = frozenset(
        (*binary, *prefix, *EDGES, *_ASSIGNMENTS, *_KEYWORDS.split(), "(", "[", "{", ":", "->")
    )

    def tidy(self) -> None:
        texts = self.tokens.texts
        for position in [position for position, text in enumerate(texts) if text == LONE_COMMA]:
            stops = (text for text in self.leftwards(position) if text in _TUPLE_EDGES)
            if next(stops, END) == ",":  # `return a, b,`
                texts[position] = ""
        super().tidy()

    def end_list(self, opener: int, closer: int) -> None:
        texts = self.tokens.texts
        is_tuple = texts[opener] == ("(" if self.is_group(opener) else "[")
        if is_tuple and self.tokens.at(self.tokens.before(opener)) not in ("import", "with"):
            inside = list(self.outermost(opener, closer - 1))
            if "," not in inside or "lambda" in inside:
                is_target = self.tokens.at(closer + 1) in ("=", "in") and texts[opener] == "("
                texts[closer - 1] = "," if is_target else LONE_COMMA
                return
        texts[closer - 1] = ""

    def is_group(self, opener: int) -> bool:
        at = self.tokens.at
        is_case = at(opener - 1) == "case" and at(opener - 2) in EDGES
        is_pattern = is_case and at(self.closers[opener] + 1) in (":", "if")
        return super().is_group(opener) or is_pattern or self._lists_no_bases(opener)

    def is_redundant(self, opener: int, closer: int) -> bool:
        return self._lists_no_bases(opener) or super().is_redundant(opener, closer)

    def pull_from_left(self, opener: int, closer: int) -> int:
        tokens = self.tokens
        position = tokens.before(opener)
        left, right = tokens.at(position), tokens.at(tokens.after(closer))
        if (left, right) == ("(", ")") and self.binding_inside(opener, closer) != SEQUENCE:
            return ANYTHING - 1
        if (left, right) == ("[", "]") and not self.is_group(position):
            return SEQUENCE - 1
        if left in ("return", "yield", "import", "with", "for") or left in EDGES:
            return ANYTHING
        if left in _ASSIGNMENTS:
            return ANYTHING if self._is_in_statement(position) else SEQUENCE
        if left in ("if", "elif", "while") and tokens.at(tokens.before(position)) in EDGES:
            return ANYTHING if self.binding_inside(opener, closer) != SEQUENCE else SEQUENCE
        if left == "in" and self._is_of_loop(position):
            return ANYTHING if right == ":" else _BINARY["if"]
        if left == "else":
            return _BINARY["else"] - 1
        if left == "not" and tokens.at(tokens.before(position)) == "is":
            return _BINARY["is"]
        return super().pull_from_left(opener, closer)

    def pull_from_right(self, closer: int) -> int:
        following = self.tokens.after(closer)
        if self.tokens.at(following) == "in" and self._is_of_loop(following):
            return ANYTHING
        return super().pull_from_right(closer)

    def _lists_no_bases(self, opener: int) -> bool:
        return self.tokens.at(opener - 2) == "class" and self.tokens.at(opener + 1) == ")"

    def _is_in_statement(self, position: int) -> bool:
        """Whether this `=` is an assignment, and not that of a keyword argument in parentheses."""
        stops = (text for text in self.leftwards(position) if text in EDGES or text == "(")
        return next(stops, END) != "("

    def _is_of_loop(self, position: int) -> bool:
        words = (text for text in self.leftwards(position) if text in ("for", "in", *EDGES))
        return next(words, "") == "for"
