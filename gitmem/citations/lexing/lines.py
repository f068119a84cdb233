"""The tokens of text that is read line by line: YAML, shell, INI, prose, and all unknown."""

import re
from collections.abc import Callable

from gitmem.citations.lexing.tokens import END, Indentation, Tokens

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_WORD = re.compile(rf"(?:{_QUOTED}|\\.|[^ \t])++")
_YAML_WORD = re.compile(rf"(?:{_QUOTED})(?![^ \t,:\]}}])|[\[\]{{}},]|[^ \t\[\]{{}},]++")
_SPACED_WORD = re.compile(r"[^ \t]++[ \t]*+")
_QUOTES = re.compile(_QUOTED)
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]*")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<[-~]?\s*['"]?([A-Za-z_]\w*)""")


def tokens_of(text: str, language: str) -> Tokens:
    tokens = Tokens()
    indentation = Indentation(tokens)
    readers: dict[str, Callable[[str], list[str]]]
    readers = {"yaml": _Yaml(), "shell": _Shell(), "ini": _setting}
    words_of = readers.get(language, _verbatim)
    for number, line in enumerate(text.split("\n"), start=1):
        if words := line.split() if language == "prose" else words_of(line):
            if language != "shell":
                indentation.step_to(width_of(line), number)
            if language != "prose":
                words.append(END)
            tokens.texts += words
            tokens.firsts += [number] * len(words)
    return tokens.compact()


def width_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs())


def _verbatim(line: str) -> list[str]:
    words = _SPACED_WORD.findall(line.rstrip(" \t"))
    return ["\t", *words] if words and line[0] == "\t" else words  # To `make`, a tab is syntax.


def _setting(line: str) -> list[str]:
    """The words of an INI line. Only a whole line is a comment: `colour = #fff` has none."""
    if line.lstrip().startswith(("#", ";")):
        return []
    key, equals, value = line.partition("=")
    return [*key.split(), *equals, *_SPACED_WORD.findall(value.strip())]


class _Yaml:
    def __init__(self) -> None:
        self._block: int | None = None
        """The indentation beyond which lines are a block scalar's text."""

    def __call__(self, line: str) -> list[str]:
        if self._block is not None and (not line.strip() or width_of(line) > self._block):
            return _verbatim(line)
        words = [_requoted(word) for word in _before_comment(_YAML_WORD, line)]
        self._block = width_of(line) if words and _BLOCK_SCALAR.fullmatch(words[-1]) else None
        return words


class _Shell:
    def __init__(self) -> None:
        self._awaited = ""
        """The word that ends the here-document that is being read."""

    def __call__(self, line: str) -> list[str]:
        if self._awaited:
            self._awaited = "" if line.strip() == self._awaited else self._awaited
            return [line] if line else []
        words = _before_comment(_WORD, line)
        if "<<" in line and (found := _HERE_DOCUMENT.search(" ".join(words))):
            self._awaited = found[1]
        return [_QUOTES.sub(lambda quoted: _requoted(quoted[0]), word) for word in words]


def _before_comment(pattern: re.Pattern[str], line: str) -> list[str]:
    words = []
    for found in pattern.finditer(line):
        starts_word = found.start() == 0 or line[found.start() - 1] in " \t"
        if starts_word and found[0][0] == "#" and not line.startswith(("#!", "#{"), found.start()):
            break
        words.append(found[0])
    return words


def _requoted(word: str) -> str:
    is_plain = re.fullmatch(r"""'[^'"\\$`#!]*'""", word)
    return f'"{word[1:-1]}"' if is_plain else word
