"""People see and type their own days. JSON and files stay in UTC."""

import pytest
from support import git, ids, write

from gitmem.delivery.offers import _age
from gitmem.model.dates import iso, parse_bound, parse_date
from gitmem.model.printable import day, minute, stated_day
from gitmem.search.query_dates import periods_in

EAST, WEST = "XXX-8", "EST5EDT,M3.2.0,M11.1.0"


def commit_at(store, when, files):
    write(store.path, files)
    git(store.path, "add", ".")
    git(store.path, "commit", "-m", "x", env={"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when})


def test_a_typed_day_is_local_and_so_is_a_printed_time(store, cli, live_in):
    live_in(EAST)
    commit_at(store, "2026-05-02T07:20:00+08:00", {"a.md": "Fired the kiln.\n"})
    assert ids(store.list(since="2026-05-02", until="2 May 2026")) == ["a"]
    assert ids(store.list(until="2026-05-01")) == []
    assert store.show("a").updated == "2026-05-01T23:20:00Z"
    assert "2026-05-02 07:20" in cli("log", "a").stdout


def test_a_day_on_which_the_clocks_change_has_its_own_length(live_in):
    live_in(WEST)
    bounds = [iso(parse_bound("2026-03-08", end=end)) for end in (False, True)]
    assert bounds == ["2026-03-08T05:00:00Z", "2026-03-09T03:59:59Z"]
    assert [tuple(map(iso, one)) for one in periods_in("on 8 March 2026", 0, 0, 0)] == [
        ("2026-03-08T05:00:00Z", "2026-03-09T04:00:00Z")
    ]


def test_a_day_in_a_header_is_that_day_everywhere(store_with, live_in):
    live_in(WEST)
    memory = store_with({"a.md": "---\ncreated: 2026-03-02\n---\nText"}).show("a")
    assert stated_day(memory.created) == "2026-03-02"
    assert day("2026-03-02T00:00:00Z") == stated_day("2026-03-02T01:00:00Z") == "2026-03-01"


def test_a_typed_expiry_is_stored_in_utc_and_shown_as_typed(store, cli, live_in):
    live_in(EAST)
    memory = store.show(store.add("Sale", expires="2099-05-02").id)
    assert memory.fields["stale_after"] == "2099-05-01T16:00:00Z"
    assert "2099-05-02 00:00" in cli("show", memory.id).stdout


@pytest.mark.parametrize("zone", [EAST, WEST])
def test_the_first_and_last_years(live_in, zone):
    live_in(zone)
    assert parse_bound("0001-01-01", end=False) < 0 < parse_bound("9999-12-31", end=True)
    assert minute("9999-12-31T23:59:59Z")[:10] == "9999-12-31"


def test_a_day_in_a_header_is_today_until_it_ends_here(live_in):
    live_in(WEST)
    assert _age(parse_date("2026-03-02"), parse_date("2026-03-02T23:00-05:00")) == "from today"
