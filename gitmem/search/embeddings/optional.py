"""The order of results, which every front end shares.

Search by meaning is asked for here, and loads nothing unless this clone has chosen a model.
"""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.vcs.layout import Layout

if TYPE_CHECKING:
    from gitmem.ranking.meaning.nearness import Nearness


def choice_file(layout: Layout) -> str:
    return os.path.join(layout.local, "model.json")


def nearness_to(view: View, query: str) -> tuple["Nearness | None", tuple[str, ...]]:
    """If meaning cannot be searched, words still can: the notes say so, the first time."""
    if not has_model(view):
        return None, ()
    from gitmem.ranking.meaning import faults, service

    try:
        nearness = service.nearness_to(view, query)
    except GitmemError as error:
        return None, faults.once(view, error)
    faults.clear(view)
    return nearness, ()


def similar_pairs(
    view: View, numbers: Iterable[int] | None = None, at_least: float = 0.5
) -> list[tuple[int, int, float]]:
    """Each memory's closest in meaning among these, with their cosine. None, without a model."""
    if not has_model(view):
        return []
    from gitmem.ranking.meaning import service

    try:
        return service.similar_pairs(view, numbers, at_least)
    except GitmemError:
        return []


def embed_some(view: View) -> bool:
    """One bounded step for a background worker. Whether more memories wait."""
    if not has_model(view):
        return False
    from gitmem.ranking.meaning import service

    try:
        return service.embed_some(view)
    except GitmemError:
        return False


def has_model(view: View) -> bool:
    return view.is_present and os.path.exists(choice_file(view.layout))
