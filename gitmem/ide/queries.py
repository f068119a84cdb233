"""The questions to the catalogue that only an editor asks. Each is quick enough for a keystroke."""

import re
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
_LIKE_MARKS = re.compile(r"[%_\\]")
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
        (r"key like ? escape '\'", ("%".join(["", *(_escaped(c) for c in "".join(words)), ""]),)),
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


def with_heading_like(view: View, typed: str, most: int) -> list[Row]:
    query = (
        "select number from contents where instr(details, ?1) and exists"
        " (select 1 from json_each(details, '$.anchors') where instr(value, ?1)) limit ?2"
    )
    key = anchor_key(typed)
    if not key.isascii():  # The details are JSON, which escapes it.
        query = query.replace("instr(details, ?1) and", "")
    numbers = [number for (number,) in view.database.execute(query, (key, most))] if key else []
    return list(view.catalogue.numbered(numbers).values())


def values_in_use(view: View, key: str) -> dict[str, int]:
    """Each with how often it is used, the commonest first."""
    if key not in _VALUES:
        return {}
    query = f"select value, count(*) from ({_VALUES[key]}) where value != '' group by 1"
    return dict(view.database.execute(f"{query} order by 2 desc, 1"))


def tagged(view: View, tag: str) -> list[Row]:
    selection = Selection("instr(facets, ?)", (facet("tags", fold(tag)),))
    return view.catalogue.select(selection, "title", 0, 0)


def backlink_count(view: View, row: Row) -> int:
    """How many other memories link to this one."""
    query = "select count(distinct source) from links where target = ?1 and source != ?1"
    return int(view.database.execute(query, (row.number,)).fetchone()[0])


def is_uncommitted(view: View, row: Row) -> bool:
    return view.catalogue.count(Selection("number = ? and uncommitted", (row.number,))) > 0


def _escaped(character: str) -> str:
    return _LIKE_MARKS.sub(r"\\\g<0>", character)


def _is_inactive(named: Named) -> bool:
    return bool(named.row.inactive)
