import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.model.dates import iso, parse_bound, parse_date, parse_span


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-22", "2026-3-22", "2026/03/22", "2026.03.22", "20260322", "22.03.2026"),
        *("22 March 2026", "March 22, 2026", "22nd Mar 2026", "Sunday, 22 march 2026"),
        *("03/22/2026", "22/03/2026", "22-Mar-2026", "1774137600", "1774137600000"),
        "2026年3月22日",
    ],
)
def test_spellings_of_a_day(text):
    assert iso(parse_date(text)) == "2026-03-22T00:00:00Z"


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-02T10:15:00Z", "2026-03-02t10:15:00z", "2026-03-02 10:15"),
        *("2026-03-02T11:15:00.250+01:00", "2026-03-02 05:15:00 -0500", "2026-03-02 10:15 UTC"),
        *("2 March 2026 10:15 am", "Mon, 02 Mar 2026 10:15:00 GMT", "202603021015"),
        "Mon Mar 02 2026 11:15:00 GMT+0100",
        "Mon Mar 02 2026 11:15:00 GMT+0100 (Central European Standard Time)",
        "2026-03-02 11:15 UTC+1",
    ],
)
def test_spellings_of_a_moment(text):
    assert iso(parse_date(text)) == "2026-03-02T10:15:00Z"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "could be 2026-03-04 or 2026-04-03"),
        ("22/03/26", "ambiguous"),
        ("March 2026", "lacks a day, month or year"),
        ("2026-02-30", "not a date"),
        ("2026-22-03", "not a date"),
        ("2026-03-02 10:15 CST", "use an offset"),
        ("soon", "not a date"),
        ("0001-01-01T00:00+10:00", "not a date"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(text)


def test_spans():
    spans = [parse_span(text) for text in ("30d", "2 weeks ago", "5 min", "1mo", "5m")]
    assert spans == [30 * 86400, 14 * 86400, 300, 30 * 86400, None]


def test_a_day_that_ends_a_period_is_included():
    assert iso(parse_bound("2026-03-02", end=True)) == "2026-03-02T23:59:59Z"
    assert iso(parse_bound("2026-03-02 10:15", end=True)) == "2026-03-02T10:15:00Z"


PARTS = ["2026", "9999", "0001", "03", "31", "99", "1", "-", "/", ".", ":", " ", "T", "Z", "+"]


@given(st.lists(st.sampled_from([*PARTS, "March", "pm", "UTC", "e9", "٣"])).map("".join))
def test_any_text_is_refused_or_gives_a_date_that_can_be_shown(text):
    try:
        seconds = parse_date(text)
    except ValueError:
        return
    assert parse_date(iso(seconds)) == seconds
