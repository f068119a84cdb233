"""The one table of languages. Each grammar is a wheel of its own, loaded when first needed."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from gitmem.extras import needing
from gitmem.model.ids import last_segment

if TYPE_CHECKING:
    from tree_sitter import Language, Query


class Grammar(NamedTuple):
    """`queries` are files in `queries/`, and `loader` is the wheel's function for the language."""

    language: str
    suffixes: str
    queries: tuple[str, ...]
    loader: str = "language"


C = Grammar("c", "c h", ("c",))
CPP = Grammar("cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp inl tcc", ("c", "cpp"))
GRAMMARS = (
    Grammar("python", "py pyi pyw", ("python",)),
    Grammar("javascript", "js jsx mjs cjs", ("ecmascript", "javascript", "jsx")),
    Grammar("typescript", "ts mts cts", ("ecmascript", "typescript"), "language_typescript"),
    Grammar("typescript", "tsx", ("ecmascript", "typescript", "jsx"), "language_tsx"),
    Grammar("go", "go", ("go",)),
    Grammar("rust", "rs", ("rust",)),
    Grammar("java", "java", ("java",)),
    C,
    CPP,
)

_BY_SUFFIX = {suffix: grammar for grammar in GRAMMARS for suffix in grammar.suffixes.split()}
_ONLY_IN_CPP = r"(?m)^[ \t]*(?:namespace\b[\w :]*\s*\{|template\s*<|class \w[\w ]*\s*[:{]|public:)"


def suffix_of(path: str) -> str:
    stem, _, suffix = last_segment(path).rpartition(".")
    return suffix.lower() if stem else ""


def grammar_for(path: str, text: str = "") -> Grammar | None:
    """The grammar for a file's suffix. Only a `.h` needs its text, to tell C++ from C."""
    suffix = suffix_of(path)
    return CPP if suffix == "h" and re.search(_ONLY_IN_CPP, text) else _BY_SUFFIX.get(suffix)


@cache
def load(grammar: Grammar) -> tuple["Language", "Query"]:
    from importlib.resources import files

    with needing("code"):
        from tree_sitter import Language, Query

        wheel = import_module(f"tree_sitter_{grammar.language}")
    language = Language(getattr(wheel, grammar.loader)())
    folder = files("gitmem.source_index.syntax") / "queries"
    source = "".join((folder / f"{name}.scm").read_text("utf-8") for name in grammar.queries)
    return language, Query(language, source)
