"""The filters that `search`, `list` and `review` share, as a condition on the catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from gitmem.errors import InvalidInput
from gitmem.index.database import facet
from gitmem.model.dates import parse_bound
from gitmem.model.ids import fold
from gitmem.model.vocabulary import TIERS, TRUST_LEVELS, canonical_key, scopes_around

_AMONG = "number in (select value from json_each(?))"
_FADED = "tier = 'working' and not is_rule and faded(first_id, class, touched)"
_TIER_IN_EFFECT = f"iif({_FADED}, 'archival', tier)"


class Filters(TypedDict, total=False):
    """Keyword arguments that narrow a page of memories. All that are given must hold."""

    type: str | Sequence[str] | None
    """Any of these types."""
    tag: str | Sequence[str] | None
    """All of these tags."""
    tier: str | None
    trust: str | None
    scope: str | None
    """This scope, its project and the global one."""
    where: Mapping[str, object] | Iterable[tuple[str, object]] | None
    """Header keys and the values that they must have or hold."""
    since: str | None
    until: str | None
    inactive: bool
    """Include inactive memories."""
    as_of: str | None
    """A date or a commit: the store as it then was."""


class Selection(NamedTuple):
    """Some of the memories, as an SQL condition. Each method gives a narrower selection."""

    condition: str = "1"
    values: tuple[object, ...] = ()
    last: tuple[int, ...] = ()
    """The memories that come after all others, in any order."""

    def narrowed(self, condition: str, *values: object) -> "Selection":
        """Add an SQL condition. Only `index` calls this: other packages use the named methods."""
        return Selection(f"{self.condition} and ({condition})", (*self.values, *values), self.last)

    def active(self) -> "Selection":
        return self.narrowed("inactive = ''")

    def faded(self) -> "Selection":
        return self.narrowed(_FADED)

    def unarchived(self) -> "Selection":
        return self.narrowed(f"{_TIER_IN_EFFECT} != 'archival'")

    def expired(self) -> "Selection":
        return self.narrowed("inactive = 'expired'")

    def retired(self) -> "Selection":
        return self.narrowed("instr(inactive, 'retired')")

    def core(self) -> "Selection":
        return self.narrowed("tier = 'core'")

    def about_the_user(self) -> "Selection":
        return self.narrowed("tier = 'core' or lower(type) in ('preference', 'goal')")

    def citing(self) -> "Selection":
        return self.narrowed(
            "exists (select 1 from citations where citations.number = memories.number)"
        )

    def superseded(self) -> "Selection":
        """Those that nothing else hides. The first condition makes SQLite use a partial index."""
        return self.narrowed("(inactive != '' or in_cycle) and inactive = 'superseded'")

    def superseding(self) -> "Selection":
        """Those that a link names as another's successor."""
        return self.narrowed(
            "number in (select iif(rel = 'supersedes', source, target) from links"
            " where rel in ('supersedes', 'superseded_by'))"
        )

    def by_author(self, author: str) -> "Selection":
        return self.narrowed("author = ?", author)

    def created_between(self, start: int, end: int) -> "Selection":
        return self.narrowed("created between ? and ?", start, end)

    def with_value(self, key: str, value: str) -> "Selection":
        return self.narrowed("instr(facets, ?)", facet(key, value))

    def with_any_value(self, key: str, values: list[str]) -> "Selection":
        any_of = " or ".join(["instr(facets, ?)"] * len(values))
        return self.narrowed(any_of, *(facet(key, fold(value)) for value in values))

    def with_keys_under(self, key: str) -> "Selection":
        """The memories whose header has a mapping, or a list of mappings, under this key."""
        return self.narrowed("instr(facets, ?)", facet(f"{key}.", "")[:-2])

    def maybe_with_key(self, key: str) -> "Selection":
        """Every memory whose header has this key, and some that only mention its name."""
        in_details = "number in (select number from contents where details like ?)"
        return self.narrowed(in_details, f'%"{key}"%')

    def among(self, numbers: Iterable[int]) -> "Selection":
        return self.narrowed(_AMONG, str(list(numbers)))

    def open_tasks(self) -> "Selection":
        return self.narrowed("is_open_task")

    def without_open_tasks(self) -> "Selection":
        return self.narrowed("not is_open_task")

    def without_tasks(self) -> "Selection":
        return self.narrowed("lower(type) != 'task'")

    def without_globs(self) -> "Selection":
        return self.narrowed("not is_rule")

    def to_review(self, stale: Iterable[int]) -> "Selection":
        unsure = f"trust != 'human-reviewed' or {_AMONG}"
        condition = f"inactive = 'disputed' or inactive = '' and ({unsure})"
        return self.narrowed(condition, str(list(stale)))


EVERYTHING = Selection()


def one_or_many(value: str | Iterable[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def pairs_of(
    value: Mapping[str, object] | Iterable[tuple[str, object]] | None,
) -> list[tuple[str, object]]:
    pairs = list(value.items() if isinstance(value, Mapping) else value or ())
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InvalidInput(f"{value!r} is not a dict or a list of pairs", 'Give {"key": "value"}.')
    return pairs


def selection_of(filters: Filters) -> Selection:
    """What the filters select, but for `inactive` and `as_of`, which each read applies itself."""
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"unexpected keyword argument '{unknown.pop()}'")
    selection = EVERYTHING
    for key, values in _wanted(filters):
        if values:
            selection = selection.with_any_value(key, values)
    if tier := filters.get("tier"):
        selection = selection.narrowed(f"{_TIER_IN_EFFECT} = ?", _choice("tier", tier, TIERS))
    if trust := filters.get("trust"):
        selection = selection.narrowed("trust = ?", _choice("trust", trust, TRUST_LEVELS))
    if since := filters.get("since"):
        selection = selection.narrowed("updated >= ?", moment_of(since, end=False))
    if until := filters.get("until"):
        selection = selection.narrowed("updated <= ?", moment_of(until, end=True))
    return selection


def moment_of(text: str, *, end: bool) -> int:
    try:
        return parse_bound(str(text), end=end)
    except ValueError as error:
        hint = "Give a date like 2026-03-02, or a span like 7d, 2w or yesterday."
        raise InvalidInput(str(error), hint) from None


def _wanted(filters: Filters) -> list[tuple[str, list[str]]]:
    """The filters as (header key, accepted values). A memory must match every pair."""
    wanted = [("type", one_or_many(filters.get("type")))]
    wanted += [("tags", [tag.strip().lstrip("#")]) for tag in one_or_many(filters.get("tag"))]
    if scope := filters.get("scope"):
        wanted.append(("scope", scopes_around(scope)))
    for key, value in pairs_of(filters.get("where")):
        wanted.append((canonical_key(key), [str(value), f"[[{value}]]"]))
    return wanted


def _choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if fold(value) not in choices:
        raise InvalidInput(f"'{value}' is not a {name}", f"Use one of {', '.join(choices)}.")
    return fold(value)
