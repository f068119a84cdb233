"""Which tokeniser reads which file. A pin names its tokeniser, so this table may grow."""

import posixpath

VERSION = 1
TEXT = "text"
"""The tokeniser for all other files: words, line ends and relative indentation all count."""

_SUFFIXES = {
    "python": "py pyi pyw bzl",
    "script": "js mjs cjs jsx ts mts cts tsx",
    "json": "json jsonc json5",
    "c": "c h cc cpp cxx hh hpp hxx cu m mm",
    "java": "java cs proto",
    "kotlin": "kt kts scala swift groovy gradle",
    "css": "css scss less",
    "yaml": "yaml yml",
    "shell": "sh bash zsh rb rake ex exs pl pm r tf conf dockerfile gemfile rakefile",
    "ini": "ini cfg properties editorconfig",
    "prose": "md markdown rst adoc",
    "rust": "rs",
    **{name: name for name in ("go", "dart", "php", "sql", "lua", "toml")},
}
LANGUAGES = frozenset((*_SUFFIXES, TEXT))
_BY_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_INTERPRETERS = {"python": "python", "node": "script", "sh": "shell", "ruby": "shell"}


def language_of(path: str, text: str = "") -> str:
    """A file's tokeniser, by its suffix or else by the program that its first line names."""
    if language := _BY_SUFFIX.get(posixpath.basename(path).rpartition(".")[2].lower()):
        return language
    first_line = text[:100].partition("\n")[0] if text.startswith("#!") else ""
    return next((name for word, name in _INTERPRETERS.items() if word in first_line), TEXT)


def may_hold(language: str, path: str) -> bool:
    """Whether code of that language could have moved to this file. A README only quotes it."""
    return language in (TEXT, language_of(path)) or "." not in posixpath.basename(path)
