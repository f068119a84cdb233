"""What is offered, and which values fit what is typed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from gitmem.ide import queries
from gitmem.ide.glossary import RELATIONS
from gitmem.ide.page import Page
from gitmem.ide.results import Command, Span
from gitmem.model.ids import fold
from gitmem.model.vocabulary import PLAIN_RELATION

MOST_ITEMS = 50


class Item(NamedTuple):
    label: str
    kind: Literal["memory", "heading", "key", "value"]
    span: Span
    text: str
    detail: str = ""
    inactive: bool = False
    file: str | None = None
    """The memory that it would link to."""
    then: Command | None = None


def relations(page: Page) -> list[str]:
    used = queries.values_in_use(page.store.view, "relations")
    return [name for name in dict.fromkeys([*RELATIONS, *used]) if name != PLAIN_RELATION]


def matching(values: Iterable[str], typed: str, without: Iterable[str] = ()) -> list[str]:
    wanted, unwanted = fold(typed), set(without) - {fold(typed)}
    found = (one for one in dict.fromkeys(values) if wanted in fold(one))
    fresh = (one for one in found if fold(one) not in unwanted)
    return sorted(fresh, key=lambda one: not fold(one).startswith(wanted))


def others(counts: dict[str, int], typed: str) -> dict[str, int]:
    """What is being typed is in the store too."""
    return {value: count for value, count in counts.items() if (value, count) != (typed, 1)}
