"""A suggestion, and the choice of values that fit what is typed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from gitmem.frontends.editor.glossary import RELATIONS
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import EditorCommand, Span
from gitmem.model.ids import fold
from gitmem.model.vocabulary import PLAIN_RELATION

MOST_ITEMS = 50


class Suggestion(NamedTuple):
    label: str
    kind: Literal["memory", "heading", "key", "value"]
    span: Span
    text: str
    detail: str = ""
    inactive: bool = False
    file: str | None = None
    """The memory that it would link to."""
    then: EditorCommand | None = None


def relations(doc: OpenFile) -> list[str]:
    used = doc.view.values_in_use("relations")
    return [name for name in dict.fromkeys([*RELATIONS, *used]) if name != PLAIN_RELATION]


def matching(values: Iterable[str], typed: str, without: Iterable[str] = ()) -> list[str]:
    wanted, unwanted = fold(typed), set(without) - {fold(typed)}
    found = (one for one in dict.fromkeys(values) if wanted in fold(one))
    fresh = (one for one in found if fold(one) not in unwanted)
    return sorted(fresh, key=lambda one: not fold(one).startswith(wanted))


def without_typed(counts: dict[str, int], typed: str) -> dict[str, int]:
    """Drop the half-typed value if its only use is this buffer, which the counts include."""
    return {value: count for value, count in counts.items() if (value, count) != (typed, 1)}
