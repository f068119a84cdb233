import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.source_index.chunks import chunks_of

LINES = ("", " ", "# A", "## B", "== C", "===", "---", "```", "text", "word " * 200, "\u2028")


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (
            "markdown",
            "---\na: b\n---\n# A\n\n## B\nx\n```\n# no\n```\n\nC\n-\ny",
            [(1, 3, ()), (4, 10, ("A", "B")), (12, 14, ("A", "C"))],
        ),
        (
            "restructuredtext",
            "===\nTop\n===\nx\n\nPart\n----\ny\n\nNext\n----\nz",
            [(1, 4, ("Top",)), (6, 8, ("Top", "Part")), (10, 12, ("Top", "Next"))],
        ),
        ("asciidoc", "= A\nx\n== B\ny", [(1, 2, ("A",)), (3, 4, ("A", "B"))]),
        ("text", "\n\n".join(["word " * 200] * 3), [(1, 3, ()), (5, 5, ())]),
    ],
)
def test_a_document_is_cut_at_headings_and_then_paragraphs(kind, text, expected):
    assert chunks_of(kind, text.split("\n")) == expected


@given(
    st.sampled_from(["markdown", "text", "asciidoc"]), st.lists(st.sampled_from(LINES), max_size=30)
)
def test_each_written_line_is_in_one_chunk(kind, lines):
    held = [n for start, end, _ in chunks_of(kind, lines) for n in range(start, end + 1)]
    assert held == sorted(set(held))
    assert set(held) >= {n for n, line in enumerate(lines, 1) if line.strip()}
