"""The tokens of JavaScript, TypeScript, JSX and JSON."""

import re

from gitmem.citations.lexing.script_brackets import BEFORE_LINE_END, ScriptBrackets
from gitmem.citations.lexing.tokens import (
    CLOSE_TEXT,
    END,
    LETTER,
    NUMBER,
    OPEN_TEXT,
    Tokens,
    plain_number,
    unquoted,
    word_set,
)

_FLAGS = re.VERBOSE | re.DOTALL | re.ASCII
_GAP = r"((?:\s++|//[^\n]*+|/\*.*?\*/|\A\#![^\n]*+)*+)"
TOKEN = re.compile(
    rf"""{_GAP}(?:(?P<number>{NUMBER})|(?P<word>\#?(?:{LETTER}|\$)++)
    |(?P<string>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')
    |(?P<mark>\.\.\.|=>|\?\.(?!\d)|\+\+|--|/\*|[=!]==?|(?:\*\*|<<|>>>?(?==)|&&|\|\||\?\?|[-+*/%&|^<>])=?|.)
    |\Z)""",
    _FLAGS,
)
PATTERN = re.compile(r"(/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/)([a-z]*)")
_TEMPLATE = re.compile(r"((?:[^`\\$]++|\\.|\$(?!\{))*+)(`|\$\{)", re.DOTALL)
_TAG = re.compile(r"<\s*([\w$.:-]*+)(?:(?=\s*(?:/>|\{|/[/*]|(?!extends\b)[\w$]))|\s*(>))", re.ASCII)
IN_TAG = re.compile(rf"""{_GAP}(/?>|"[^"]*+"|'[^']*+'|[\w$.:-]++|.)""", _FLAGS)
CHILD = re.compile(
    r"""([^<{]*+)(\{\s*(?:"[ ]"|'[ ]'|/\*(?:(?!\*/).)*+\*/)\s*\}|</[^>]*+>|.)""", _FLAGS
)
_NO_OPERANDS = ScriptBrackets.no_operands
WORDS_THAT_CARRY_ON = word_set("in instanceof as satisfies extends implements from")
_SIGNS_THAT_START = ("++", "--", "!", "@")


class _Unreadable(Exception):
    """A template or an element is never closed."""


def tokens_of(text: str) -> Tokens:
    tokens = ScriptScanner(text).scan()
    ScriptBrackets(tokens).tidy()
    return tokens.compact()


class ScriptScanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.line = 1
        self.tokens = Tokens()

    def scan(self) -> Tokens:
        while self.position < len(self.text):
            try:
                self.code(nested=False)
            except (_Unreadable, RecursionError):
                self.tokens.broken = True
        return self.tokens

    def code(self, nested: bool) -> None:
        """Read to the end or, if `nested`, through the brace that closes this code."""
        tokens, depth, previous = self.tokens, 0, END
        while kind := (found := self.next(TOKEN)).lastgroup:
            text = found[kind]
            if on_new_line := "\n" in found[1]:
                self._end_line(previous, text, kind, found.start())
                self.line += found[1].count("\n")
            if kind == "word":
                is_name = previous in (".", "?.") and text in _NO_OPERANDS
                tokens.add(text + "'" if is_name else text, self.line)
            elif kind == "number":
                tokens.add(re.sub(r"\.(?!\d)", "", plain_number(text)), self.line)
            elif kind == "string":
                self._string(unquoted(text[1:-1]))
            else:
                self._punctuation(text, previous in _NO_OPERANDS, on_new_line)
                if text in ("{", "}"):
                    depth += 1 if text == "{" else -1
                if nested and depth < 0:
                    return
            previous = tokens.texts[-1]
        if nested:
            raise _Unreadable

    def _end_line(self, previous: str, text: str, kind: str, offset: int) -> None:
        """At a line end, note where JavaScript would supply a semicolon."""
        tokens = self.tokens
        is_angle = (
            previous == ">" and self.text[max(offset - 4, 0) : offset].rstrip(">")[-1:] != " "
        )
        ends_type = is_angle or previous == "void"
        if previous in BEFORE_LINE_END or (previous, text) == ("}", "("):
            tokens.add(END, self.line)
        elif (ends_type or previous not in _NO_OPERANDS) and (
            text in _SIGNS_THAT_START if kind == "mark" else text not in WORDS_THAT_CARRY_ON
        ):
            tokens.breaks.add(len(tokens.texts))

    def _punctuation(self, text: str, wants_operand: bool, on_new_line: bool) -> None:
        tokens, start = self.tokens, self.position - len(text)
        if text == "`":
            self._template()
        elif text in ("++", "--", "!") and not (wants_operand or on_new_line):
            tokens.add(text + "'", self.line)  # It belongs to the operand before it.
        elif wants_operand and text in ("/", "/=") and (found := PATTERN.match(self.text, start)):
            tokens.add(found[1] + "".join(sorted(found[2])), self.line)
            self.position = found.end()
        elif wants_operand and text == "<" and self.is_element(start):
            self._element(start)
        else:
            tokens.broken |= text in ("'", '"', "/*")
            tokens.add(END if text == ";" else text, self.line)

    def _string(self, content: str) -> None:
        self.tokens.add_string(content, self.line)
        self.line += content.count("\n")

    def next(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.position)
        if found is None:
            raise _Unreadable
        self.position = found.end()
        return found

    def _embedded(self) -> None:
        self.tokens.add("{", self.line)
        self.code(nested=True)

    def _template(self) -> None:
        self.tokens.add(OPEN_TEXT, self.line)
        while True:
            content, mark = self.next(_TEMPLATE).groups()
            self._string(content)
            if mark == "`":
                break
            self._embedded()
        self.tokens.add(CLOSE_TEXT, self.line)

    def is_element(self, start: int) -> bool:
        """Whether JSX starts here. Unless `</T>` follows, `<T>` starts a cast or a function."""
        tag = _TAG.match(self.text, start)
        return tag is not None and (not tag[2] or self.text.find(f"</{tag[1]}>", start) > 0)

    def _element(self, start: int) -> None:
        tokens, self.position = self.tokens, start + 1
        tokens.add(OPEN_TEXT, self.line)
        text = ""
        while text not in (">", "/>"):
            gap, text = self.next(IN_TAG).groups()
            self.line += gap.count("\n")
            if text == "{":
                self._embedded()
            elif text[0] in "'\"":
                self._string(text[1:-1])
            else:
                tokens.add(text + "'", self.line)
        while text != "/>" and not text.startswith("</"):
            words, text = self.next(CHILD).groups()
            tokens.add_words(words, self.line)
            self.line += words.count("\n")
            if text == "{":
                self._embedded()
            elif text == "<":
                self._element(self.position - 1)
            elif text.startswith("</"):
                tokens.add("".join(text.split()), self.line)
            self.line += text.count("\n")
        tokens.add(CLOSE_TEXT, self.line)
