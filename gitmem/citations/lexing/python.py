"""Python's tokens, with marks for statement ends and indentation. Adjacent strings are joined."""

import re

from gitmem.citations.lexing.python_brackets import PythonBrackets
from gitmem.citations.lexing.tokens import (
    DEDENT,
    EDGES,
    END,
    INDENT,
    LETTER,
    LONE_COMMA,
    NUMBER,
    Indentation,
    Tokens,
    plain_number,
    word_set,
)

STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?!{q * 2})(?:[^{q}\\\n]++|\\.)*+{q}"
    for q in "'\""
)
_PREFIX = "[rRbBuUfFtT]{0,2}"
_STATEMENTS = "def|class|return|import|try|except|finally|while|with|raise|elif|assert|del|pass"
# Group 1 is a token that is used as it is. Group 2 is a string, number, line end or other
# character. Group 3 is a statement's keyword that starts the line after a line end.
_TOKEN = re.compile(
    rf"""[ \t\f]*+(?:
        ((?!\d|{_PREFIX}['"]){LETTER}++|\.\.\.|\.(?!\d)|,|->
          |(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!])=?|:=|~)
        |({_PREFIX}(?:{STRING})|{NUMBER}|\\\n|[^\#\n]
          |(?:\#[^\n]*+)?\n(?:[ \t\f]*+(?:\#[^\n]*+)?\n)*+[ \t\f]*+(?=((?:{_STATEMENTS})\ )?))
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_HEADS = word_set("if elif else for while try except finally with def class async")
_ESCAPE = re.compile(r"\\(x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|.)", re.DOTALL | re.ASCII)
_FIELD = re.compile(r"\{\{|\{((?:[^{}:!='\"\[\n]|[!=]=|'[^'\n]*'|\"[^\"\n]*\"|\[[^]\n]*\])++)(?!=)")
_IN_FIELD = re.compile(r"""'[^']*'|"[^"]*"|\w+|[-+*/<>=!]+|\S""", re.ASCII)


def tokens_of(text: str) -> Tokens:
    return _PythonScanner().scan(text)


class _PythonScanner:
    def __init__(self) -> None:
        self.tokens = Tokens()
        self.indentation = Indentation(self.tokens)
        self.depth = 0
        self.statement = 0
        """Where the tokens of the current statement begin."""
        self.inline_block = False
        self.string = self.string_end = -1
        """Where the latest string's tokens begin and end."""

    def scan(self, text: str) -> Tokens:
        tokens, line = self.tokens, 0
        add_text, add_line = tokens.texts.append, tokens.firsts.append
        for plain, other, new_statement in _TOKEN.findall(f"\n{text}\n\n"):
            if plain:
                add_text(plain)
            elif other in "([{":
                self.depth += 1
                add_text(other)
            elif other in ")]}":
                self.depth = max(self.depth - 1, 0)
                add_text(other)
            else:
                line = self._other(other, line, bool(new_statement))
                continue
            add_line(line)
        PythonBrackets(tokens).tidy()
        return tokens.compact()

    def _other(self, text: str, line: int, new_statement: bool) -> int:
        """Add a token that is neither plain nor a bracket, and give the line on which it ends."""
        tokens, last = self.tokens, line + text.count("\n")
        if text[0] in "\n#":
            if new_statement or not self.depth:  # One open bracket must not swallow the file.
                self._new_line(line, last, len(text.rpartition("\n")[2].expandtabs()))
        elif text[-1] in "'\"" and len(text) > 1:
            self._string(text, line)
        elif text == ":":
            self._colon(line)
        elif text == ";":
            self._end_statement(line)
        elif text[0] in ".0123456789":
            tokens.add(plain_number(text), line)
        elif text != "\\\n":
            tokens.broken = True
            tokens.add(text, line)
        return last

    def _new_line(self, line: int, next_line: int, width: int) -> None:
        tokens = self.tokens
        self.depth = 0
        if self.inline_block and tokens.texts[-1] == INDENT:  # The `:` ended its line.
            del tokens.texts[-1], tokens.firsts[-1]
        else:
            self._end_statement(line)
            if self.inline_block:
                tokens.add(DEDENT, next_line)
        self.inline_block = False
        self.indentation.step_to(width, next_line)
        self.statement = len(tokens.texts)

    def _end_statement(self, line: int) -> None:
        texts = self.tokens.texts
        if len(texts) > self.statement:
            if texts[-1] == ",":
                texts[-1] = LONE_COMMA
            self.tokens.add(END, line)
            self.statement = len(texts)

    def _colon(self, line: int) -> None:
        """Add a colon, so that `if a: b` has the tokens of the same block on two lines."""
        tokens = self.tokens
        tokens.add(":", line)
        if not self.depth and not self.inline_block and tokens.texts[self.statement] in _HEADS:
            tokens.add(INDENT, line)
            self.inline_block, self.statement = True, len(tokens.texts)

    def _string(self, text: str, line: int) -> None:
        tokens, position = self.tokens, len(self.tokens.texts)
        prefix, content = _content(text)
        if not self.depth and tokens.at(position - 1) in EDGES:
            tokens.add('"""', line)
            tokens.add_words(content, line)
            tokens.add('"""', line + text.count("\n"))
            return
        joins = position == self.string_end
        if not joins:
            self.string = position
        tokens.add_string(content, line, joins=joins)
        if prefix and tokens.texts[self.string][0] == '"':
            tokens.texts[self.string] = prefix + tokens.texts[self.string]
        self.string_end = len(tokens.texts)


def _content(literal: str) -> tuple[str, str]:
    """A literal's prefix, without `r` and `u`, and its content as an f-string would spell it."""
    quoted = literal.lstrip("rRbBuUfFtT")
    prefix = literal[: -len(quoted)].lower()
    content = quoted[3:-3] if quoted[:3] in ('"""', "'''") else quoted[1:-1]
    if "\\" in content:
        content = content.replace("\\", "\\\\") if "r" in prefix else _ESCAPE.sub(_escape, content)
    kind = prefix.strip("ru")
    if kind in ("f", "t"):
        return kind, _FIELD.sub(_field, content)
    return kind, content.replace("{", "{{").replace("}", "}}")


def _escape(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) > 1:
        return "\\" + code[0] + code[1:].lower()
    if code in "'\"":
        return code
    return found[0] if code in "\n\\abfnrtv01234567" else "\\" + found[0]


def _field(found: re.Match[str]) -> str:
    if found[1] is None:
        return found[0]
    pieces = _IN_FIELD.findall(found[1])
    return "{" + " ".join(f'"{one[1:-1]}"' if one[0] == "'" else one for one in pieces)
