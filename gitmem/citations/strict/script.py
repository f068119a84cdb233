"""JavaScript and TypeScript: directives, the spaces of JSX, and what needs a parser to be read."""

import re

from gitmem.citations.lexing import script
from gitmem.citations.lexing.script_brackets import ScriptBrackets
from gitmem.citations.lexing.tokens import END, Tokens, word_set
from gitmem.citations.strict.marks import Marks

_COMMENT = re.compile(r"//[^\n]*+|/\*.*?\*/|\#![^\n]*+", re.DOTALL)
_HEADS = word_set("if for while with switch catch")
_BEFORE_BLOCKS = word_set("else try catch finally do")
# At the start of a statement or member, these qualify the next word unless something parts them.
_QUALIFIERS = word_set(
    "static get set async accessor readonly abstract declare type namespace module interface using"
)
_NEEDS_SAME_LINE = word_set("async throw let")
_CARRY_ON = word_set("( [ ` + - / <")
_BEFORE_STATEMENTS = word_set("{ } ) else do default") | {END}
_DECLARES = word_set("{ function class async")
# Before these, parentheses keep a function from being named, or part a type from what follows.
_AFTER_TARGETS_OR_TYPES = word_set("= &&= ||= ??= [ < > & |")
_ENDS_VALUE = re.compile(r"""[\w)\]'"`]\Z""")
_LINE_BREAK = re.compile(r"[ \t]*\n[ \t\n]*")
_ODD_SPACE = re.compile(r"\S(?:[ \t]{2,}|[^\S \n])(?=\S)")
_FILLER = re.compile(r"""\{\s*(?:(["'])[ ]\1\s*\}|/\*)""")
_TAG_NAME = re.compile(r"<\s*([\w$.:-]*)")


def read(marks: Marks) -> None:
    _mark_dropped(marks, _Observer(marks).scan())


def _mark_dropped(marks: Marks, tokens: Tokens) -> None:
    """Mark the parentheses and semicolons that the tokeniser drops, unless they are layout.

    It goes by precedence, which decides only within an expression.
    """
    written = Tokens()
    written.texts = tokens.texts.copy()
    brackets = ScriptBrackets(tokens)
    brackets.tidy()
    at = written.at
    for opener, closer in brackets.closers.items():
        if tokens.texts[opener] or at(opener) != "(":
            continue
        left, first, right = at(opener - 1), at(opener + 1), at(closer + 1)
        # `(function f() {})` declares nothing, and `("use strict")` is no directive.
        starts_statement = left in _BEFORE_STATEMENTS or (
            left in (":", "=>") and first in _DECLARES
        )
        may_be_generic = left == ">" or (right == "," and "<" in written.texts[opener:closer])
        ends_construct = first in ("new", "let") or right in _AFTER_TARGETS_OR_TYPES
        if starts_statement or may_be_generic or ends_construct:
            marks.add_to_line(tokens.firsts[opener], f"({first}")
    for position, text in enumerate(written.texts):
        if text != END or tokens.texts[position]:
            continue
        left, right = at(position - 1), at(position + 1)
        head = brackets.openers.get(position - 1, -1)
        is_loop_body = (
            at(head - 1) == "while" and at(brackets.openers.get(head - 2, -1) - 1) != "do"
        )
        ends_prologue = left in ("{", END) and right.startswith('"')
        if is_loop_body or left == ":" or ends_prologue or right in script.WORDS_THAT_CARRY_ON:
            marks.add_to_line(tokens.firsts[position], f";{right}")


class _Observer(script.ScriptScanner):
    """Follows the tokeniser through the text, and marks what that passes over."""

    def __init__(self, marks: Marks) -> None:
        super().__init__(marks.text)
        self._marks = marks
        self._previous = ""
        self._may_qualify = False
        self._shown = ""
        """The text of an element since its last child, as React would show it."""
        self._edges: list[int] = []
        """Where the pieces of that text start and end."""

    def next(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = super().next(pattern)
        if pattern is script.CHILD:
            self._child(found)
        elif pattern is script.TOKEN or pattern is script.IN_TAG:
            if found[1].strip():
                self._comments(*found.span(1))
            if pattern is script.TOKEN and found.lastgroup:
                self._token(found[found.lastgroup], found.end(1), "\n" in found[1])
        return found

    def is_element(self, start: int) -> bool:
        if super().is_element(start):
            return True
        tag = _TAG_NAME.match(self.text, start)
        if tag and re.search(rf"</\s*{re.escape(tag[1])}\s*>", self.text):  # As `<List<T>>` is.
            self._marks.give_up(start)
        return False

    def _comments(self, start: int, end: int) -> None:
        for found in _COMMENT.finditer(self.text, start, end):
            self._marks.comment(*found.span())
            if "\u2028" in found[0] or "\u2029" in found[0]:  # These end a line too.
                self._marks.doubt(found.start())

    def _token(self, text: str, offset: int, on_new_line: bool) -> None:
        texts, previous, self._previous = self.tokens.texts, self._previous, text
        if self._may_qualify and (text == ";" or (on_new_line and text.isidentifier())):
            self._marks.add(offset, f"{previous};{text}")
        self._may_qualify = text in _QUALIFIERS and (
            previous in ("", "{", "}", ";")
            or (on_new_line and _ENDS_VALUE.search(previous) is not None)
        )
        if text in ("/", "/=") and script.PATTERN.match(self.text, offset):
            if previous in ("}", "of") or (previous == ")" and self._ends_head(len(texts) - 1)):
                self._marks.doubt(offset)  # A regular expression, read as a division.
        elif (previous, text) == ("else", ";"):
            self._marks.add(offset, "else;")
        elif text == "[" and on_new_line and texts and texts[-1] not in ScriptBrackets.no_operands:
            self._marks.add(offset, "\n[")  # A line end parts it from a type.
        elif self.text.startswith("<!--", offset):  # A comment, outside modules.
            self._marks.doubt(offset)
        if previous in _NEEDS_SAME_LINE and (on_new_line or text == ";"):
            self._marks.add(offset, f"{previous};")
        if previous == ";" and text in _CARRY_ON and texts[-2:] == ["}", END]:
            before = self._opener(len(texts) - 2, "{", "}") - 1
            if not (self.tokens.at(before) in _BEFORE_BLOCKS or self._ends_head(before)):
                self._marks.add(offset, "};")  # Without it, a function would be called.

    def _ends_head(self, position: int) -> bool:
        at = self.tokens.at
        return at(position) == ")" and at(self._opener(position, "(", ")") - 1) in _HEADS

    def _opener(self, position: int, opener: str, closer: str) -> int:
        texts, depth = self.tokens.texts, 0
        for earlier in range(position, -1, -1):
            depth += (texts[earlier] == closer) - (texts[earlier] == opener)
            if not depth:
                return earlier
        return 0

    def _child(self, found: re.Match[str]) -> None:
        """Mark the spaces that are shown: all but those around a line end, at a text's edge."""
        words, start, filler = found[1], found.start(), _FILLER.match(found[2])
        for space in _ODD_SPACE.finditer(self.text, *found.span(1)):
            self._marks.add(space.start(), space[0])
        if shown := " ".join(filter(None, _LINE_BREAK.split(words))):
            self._shown += shown
            self._edges += start + len(words) - len(words.lstrip()), start + len(words.rstrip())
        if filler and filler[1]:
            self._shown += " "
            self._edges.append(found.start(2))
        elif filler:
            self._comments(*found.span(2))
            self._shown += "\0" * bool(self._shown)
        elif self._shown:
            shown, edges, self._shown, self._edges = self._shown, self._edges, "", []
            if shown.isspace():
                self._marks.add(edges[0], f"{self.tokens.at(len(self.tokens.texts) - 2)}{shown}")
                return
            for space in re.finditer(r"^\s+\S*|\S*\s+$|.?\0.", shown):
                self._marks.add(edges[-1 if space.end() == len(shown) else 0], space[0])
