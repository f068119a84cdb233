import pytest

from gitmem.model.printable import counted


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
