"""Whatever a file holds, its lines can be pinned, and are found again when they move down."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitmem.citations.roots import BadCitation

PIECES = [
    *"()[]{}<>,;:=.'\"`\\#@/*-",
    *("\n", "\n", "\n  ", "\n\t", " ", " ", "a", "b", "é", "1", '"""', "//", "/*", "${", "</a>"),
    *(
        "def ",
        "class ",
        "function ",
        "fn ",
        "if ",
        "return",
        "new ",
        "=>",
        "\x0c",
        "\u2028",
        "\x1e",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
SUFFIXES = ["py", "tsx", "c", "go", "rs", "css", "toml", "yml", "sh", "md", "txt"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40)
@given(texts, texts, st.integers(0, 9), st.integers(0, 2))
def test_any_lines_are_pinned_and_followed(fates, suffix, text, other, start, more):
    path, count = f"a.{suffix}", text.removesuffix("\n").count("\n") + 1
    first = start % count + 1
    last = min(first + more, count)
    cites = [path, f"{path}#L{first}-L{last}"]
    try:
        _, lines = fates(cites, {path: text}, {path: "\n" + text})
    except BadCitation as error:
        assert "blank" in error.message
    else:
        assert lines == f"moved {path}#L{first + 1}-L{last + 1}"
        assert len(fates(cites, {path: text}, {path: other, f"b.{suffix}": other + text})) == 2
