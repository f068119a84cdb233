import pytest

from gitmem.model.reverting import revert


def lines(words):
    return None if words is None else "".join(f"{word}\n" for word in words.split()).encode()


@pytest.mark.parametrize(
    ("before", "after", "current", "reverted"),
    [
        ("a b", "a B", "a B", "a b"),
        ("a b", "a B", "a b", "a b"),
        ("a b", "a B", "A B", "A b"),
        ("a", "a b", "a b c", "a c"),
        ("a b c", "a c", "a c d", "a b c d"),
        ("a b c", "A B c", "a B C", "a b C"),
        ("a b", "a B", "a other", None),
        ("a", "a b", "a B", None),
    ],
)
def test_later_changes_stay_unless_they_overlap(before, after, current, reverted):
    assert revert(lines(before), lines(after), lines(current)) == lines(reverted)


def test_the_latest_writer_stays_named():
    before, after = b"generated: one\na\nb\n", b"generated: two\nA\nb\n"
    assert revert(before, after, b"generated: three\nA\nB\n") == b"generated: three\na\nB\n"


def test_lines_are_never_joined_where_a_final_newline_was_missing():
    assert revert(b"a\nb", b"a\n", b"a\nc\n") in (b"a\nb\nc\n", b"a\nc\nb")
    assert revert(b"a\nb", b"a\nB\n", b"a\nB\nc\n") == b"a\nb\nc\n"


def test_a_key_stays_for_the_items_that_were_added_since():
    def header(*lines):
        return "".join(f"{line}\n" for line in ("---", "a: 1", *lines, "---")).encode()

    after, current = header("b:", "  - one"), header("b:", "  - one", "  - two")
    assert revert(header(), after, current) == header("b:", "  - two")
    assert revert(header(), after, header("b:", "  - one", "c: 3")) == header("c: 3")
