"""The questions to the catalogue that only an editor asks. Each is quick enough for a keystroke."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.database import facet
from gitmem.index.filters import Selection
from gitmem.model.ids import fold
from gitmem.model.links import Rule, anchor_key

_VALUES = {
    "tags": "select value from memories, json_each(tags)",
    "type": "select type as value from memories",
    "scope": "select scope as value from memories",
    "status": "select status as value from memories",
    "relations": "select rel as value from links",
}
_LONGEST_QUERY = 200


class Named(NamedTuple):
    row: Row
    alias: str
    """The alias that matched, in lower case, if it was one."""


def named_like(view: View, typed: str, most: int) -> list[Named]:
    """By id, title or alias: first those that start so, then those with these words or letters."""
    key = fold(typed[:_LONGEST_QUERY])
    if not key:
        latest = view.catalogue.select(Selection("1"), "updated", most, 0)
        return sorted((Named(row, "") for row in latest), key=_is_inactive)
    words = re.split(r"[\s_-]+", key)
    stages = [
        ("key >= ? and key < ?", (key, key + "\U0010ffff")),
        (" and ".join(["instr(key, ?)"] * len(words)), tuple(words)),
        ("key glob ?", (_scattered("".join(words)),)),
    ]
    aliases: dict[int, str] = {}
    for stage, (condition, values) in enumerate(stages):
        if len(aliases) >= most or (aliases and stage == len(stages) - 1):
            break
        query = f"select number, key, rule from names where {condition} limit ?"
        found = view.database.execute(query, (*values, 20 * most))
        for number, name, rule in sorted(found, key=lambda one: (len(one[1]), one[2])):
            aliases.setdefault(number, name if rule == Rule.ALIAS else "")
    numbers = list(aliases)[:most]
    rows = view.catalogue.numbered(numbers)
    return sorted((Named(rows[number], aliases[number]) for number in numbers), key=_is_inactive)


def with_heading_like(view: View, typed: str, most: int) -> list[tuple[Row, str]]:
    """Each with an anchor's key that holds these letters: together, or else in this order."""
    key = anchor_key(typed[:_LONGEST_QUERY].lstrip("^"))
    query = (
        "select number, value from contents, json_each(details, '$.anchors')"
        " where instr(details, ?) and value glob ? limit ?"
    )
    # The details are JSON, which escapes all but ASCII.
    stages = [(key * key.isascii(), f"*{key}*"), ("", _scattered(key))] if key else []
    for within, pattern in stages:
        if found := view.database.execute(query, (within, pattern, most)).fetchall():
            rows = view.catalogue.numbered(number for number, _ in found)
            return [(rows[number], anchor) for number, anchor in found]
    return []


def values_in_use(view: View, key: str) -> dict[str, int]:
    """Each with how often it is used, the commonest first."""
    if key not in _VALUES:
        return {}
    query = f"select value, count(*) from ({_VALUES[key]}) where value != '' group by 1"
    return dict(view.database.execute(f"{query} order by 2 desc, 1"))


def maybe_tagged(view: View, tag: str) -> list[Row]:
    """Those with a tag that starts so, and perhaps more."""
    in_body = "number in (select number from contents where body glob ?)"
    values = facet("tags", fold(tag))[:-1], f"*#{_in_any_case(tag)}*"
    return view.catalogue.select(Selection(f"instr(facets, ?) or {in_body}", values), "title", 0, 0)


def bodies_with_hashes(view: View) -> Iterator[tuple[list[str], str]]:
    """Those that may hold a `#tag`, each after the tags of its header."""
    query = (
        "select tags, body from contents cross join memories using (number)"
        " where body glob '*#[^ #]*'"
    )
    return ((json.loads(tags), body) for tags, body in view.database.execute(query))


def holding(view: View, words: list[str], most: int) -> list[Row]:
    """The latest whose bodies have all of these words."""
    condition = " and ".join(["body glob ?"] * len(words)) or "1"
    patterns = tuple(f"*{_in_any_case(word)}*" for word in words)
    selection = Selection(f"number in (select number from contents where {condition})", patterns)
    return view.catalogue.select(selection, "updated", most, 0)


def unwritten_names(view: View, typed: str, but_at: tuple[str, int]) -> list[str]:
    """What wikilinks name that finds no single memory, but for the link at that path and offset."""
    query = (
        "select name from links join memories on number = source"
        " where target is null and wiki and not optional and name glob ?"
        " and (path, start) != (?, ?) group by name order by count(*) desc, name"
    )
    return [name for (name,) in view.database.execute(query, (f"*{_in_any_case(typed)}*", *but_at))]


def latest_daily_note(view: View) -> str | None:
    query = "select id from memories where '/' || id glob ? order by substr(id, -10) desc limit 1"
    found = view.database.execute(query, ("*/" + "9999-99-99".replace("9", "[0-9]"),)).fetchone()
    return found[0] if found else None


def backlink_count(view: View, row: Row) -> int:
    """How many other memories link to this one."""
    query = "select count(distinct source) from links where target = ?1 and source != ?1"
    return int(view.database.execute(query, (row.number,)).fetchone()[0])


def some_linking(view: View, row: Row, most: int) -> list[str]:
    """The ids of a few of them."""
    query = "select distinct source from links where target = ?1 and source != ?1 limit ?2"
    numbers = [number for (number,) in view.database.execute(query, (row.number, most))]
    return sorted(view.catalogue.ids_of(numbers).values())


def is_uncommitted(view: View, row: Row) -> bool:
    return view.catalogue.count(Selection("number = ? and uncommitted", (row.number,))) > 0


def _in_any_case(text: str) -> str:
    """As a glob. SQLite's own `like` knows the cases of ASCII alone."""
    return "".join(map(_glob_of, text[:_LONGEST_QUERY]))


def _scattered(text: str) -> str:
    """A glob for these letters in this order."""
    return "*".join(["", *(f"[{one}]" if one in "*?[" else one for one in text), ""])


def _glob_of(letter: str) -> str:
    cases = {one for one in (letter, letter.lower(), letter.upper()) if len(one) == 1}
    return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or letter in "*?[" else letter


def _is_inactive(named: Named) -> bool:
    return bool(named.row.inactive)
