import pytest

from gitmem.model.printable import counted, shortened


@pytest.mark.parametrize(
    ("number", "noun", "expected"),
    [
        (1, "day", "1 day"),
        (3, "day", "3 days"),
        (0, "key", "0 keys"),
        (1200, "inactive memory", "1,200 inactive memories"),
    ],
)
def test_a_count_has_the_right_plural(number, noun, expected):
    assert counted(number, noun) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("12345", "12345"), ("123456", "1234…"), ("\r\n" * 6, "    …"), ("\x1b[2J", "\\x1b…")],
)
def test_a_shortened_text_is_one_line_and_shows_the_cut(text, expected):
    assert shortened(text, 5) == expected
