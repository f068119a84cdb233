"""The questions to the catalogue that only an editor asks. Each is quick enough for a keystroke."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.database import facet
from gitmem.index.filters import EVERYTHING, Selection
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


class NameMatch(NamedTuple):
    row: Row
    alias: str
    """The alias that matched, in lower case. Empty if the id or title matched."""


class EditorQueries:
    def __init__(self, view: View) -> None:
        self._view, self._catalogue, self._run = view, view.catalogue, view.database.execute

    def named_like(self, typed: str, most: int) -> list[NameMatch]:
        """Match ids, titles and aliases: by their start, else by their words or letters."""
        key = fold(typed[:_LONGEST_QUERY])
        if not key:
            latest = self._catalogue.select(EVERYTHING, "updated", most, 0)
            return sorted((NameMatch(row, "") for row in latest), key=_is_inactive)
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
            found = self._run(query, (*values, 20 * most))
            for number, name, rule in sorted(found, key=lambda one: (len(one[1]), one[2])):
                aliases.setdefault(number, name if rule == Rule.ALIAS else "")
        numbers = list(aliases)[:most]
        rows = self._catalogue.numbered(numbers)
        matches = (NameMatch(rows[number], aliases[number]) for number in numbers)
        return sorted(matches, key=_is_inactive)

    def with_heading_like(self, typed: str, most: int) -> list[tuple[Row, str]]:
        """(memory, anchor) for anchors that contain `typed`, or if none, its letters in order."""
        key = anchor_key(typed[:_LONGEST_QUERY].lstrip("^"))
        query = (
            "select number, value from contents, json_each(details, '$.anchors')"
            " where instr(details, ?) and value glob ? limit ?"
        )
        # The details are JSON, which escapes all but ASCII.
        stages = [(key if key.isascii() else "", f"*{key}*"), ("", _scattered(key))] if key else []
        for within, pattern in stages:
            if found := self._run(query, (within, pattern, most)).fetchall():
                rows = self._catalogue.numbered(number for number, _ in found)
                return [(rows[number], anchor) for number, anchor in found]
        return []

    def values_in_use(self, key: str) -> dict[str, int]:
        """The values of a header key, each with how often it is used, the commonest first."""
        if key not in _VALUES:
            return {}
        query = f"select value, count(*) from ({_VALUES[key]}) where value != '' group by 1"
        return dict(self._run(f"{query} order by 2 desc, 1"))

    def maybe_tagged(self, tag: str) -> list[Row]:
        """The memories with a tag that starts with this text, and perhaps some others."""
        in_body = "number in (select number from contents where body glob ?)"
        values = facet("tags", fold(tag))[:-1], f"*#{_in_any_case(tag)}*"
        selection = Selection(f"instr(facets, ?) or {in_body}", values)
        return self._catalogue.select(selection, "title", 0, 0)

    def bodies_with_hashes(self) -> Iterator[tuple[list[str], str]]:
        """The header's tags and the body of each memory that may hold a `#tag`."""
        query = (
            "select tags, body from contents cross join memories using (number)"
            " where body glob '*#[^ #]*'"
        )
        return ((json.loads(tags), body) for tags, body in self._run(query))

    def with_words(self, words: list[str], most: int) -> list[Row]:
        """The latest memories whose bodies have all of these words."""
        condition = " and ".join(["body glob ?"] * len(words)) or "1"
        patterns = tuple(f"*{_in_any_case(word)}*" for word in words)
        in_body = f"number in (select number from contents where {condition})"
        return self._catalogue.select(Selection(in_body, patterns), "updated", most, 0)

    def unwritten_names(self, typed: str, but_at: tuple[str, int]) -> list[str]:
        """Unresolved wikilink names containing `typed`, except at `but_at`, a (path, start)."""
        query = (
            "select name from links join memories on number = source"
            " where target is null and wiki and not optional and name glob ?"
            " and (path, start) != (?, ?) group by name order by count(*) desc, name"
        )
        return [name for (name,) in self._run(query, (f"*{_in_any_case(typed)}*", *but_at))]

    def latest_daily_note(self) -> str | None:
        query = (
            "select id from memories where '/' || id glob ? order by substr(id, -10) desc limit 1"
        )
        found = self._run(query, ("*/" + "9999-99-99".replace("9", "[0-9]"),)).fetchone()
        return found[0] if found else None

    def backlink_count(self, row: Row) -> int:
        """How many other memories link to this one."""
        query = "select count(distinct source) from links where target = ?1 and source != ?1"
        return int(self._run(query, (row.number,)).fetchone()[0])

    def some_linking(self, row: Row, most: int) -> list[str]:
        """The ids of a few of the other memories that link to this one."""
        query = "select distinct source from links where target = ?1 and source != ?1 limit ?2"
        numbers = [number for (number,) in self._run(query, (row.number, most))]
        return sorted(self._catalogue.ids_of(numbers).values())

    def has_uncommitted_edits(self, row: Row) -> bool:
        """Whether a memory's file differs from what HEAD and the waiting operations hold."""
        if row.revision == self._view.history.recorded(row.path):
            return False
        return self._catalogue.count(Selection("number = ? and uncommitted", (row.number,))) > 0

    def has_citations(self) -> bool:
        return bool(self._run("select 1 from citations limit 1").fetchone())


def _in_any_case(text: str) -> str:
    """A glob for the text in any case. SQLite's own `like` knows the cases of ASCII alone."""
    return "".join(map(_glob_of, text[:_LONGEST_QUERY]))


def _scattered(text: str) -> str:
    """A glob for these letters in this order."""
    return "*".join(["", *(f"[{one}]" if one in "*?[" else one for one in text), ""])


def _glob_of(letter: str) -> str:
    cases = {one for one in (letter, letter.lower(), letter.upper()) if len(one) == 1}
    return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or letter in "*?[" else letter


def _is_inactive(named: NameMatch) -> bool:
    return bool(named.row.inactive)
