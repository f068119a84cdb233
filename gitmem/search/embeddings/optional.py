"""What other packages ask of the model. If none is chosen or usable, the answer is empty."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from gitmem.errors import GitmemError
from gitmem.files import read_small
from gitmem.index.cache import View
from gitmem.search.embeddings import has_model

if TYPE_CHECKING:
    from gitmem.search.embeddings.nearness import Nearness


def nearness_to(view: View, query: str) -> tuple["Nearness | None", tuple[str, ...]]:
    """How near each memory is to a query, and a note if search has just fallen back to words."""
    if not has_model(view):
        return None, ()
    from gitmem.search.embeddings import indexing

    last_failure = view.cache.folder + ".fallback"
    try:
        nearness = indexing.nearness_to(view, query)
    except GitmemError as error:
        if read_small(last_failure) == error.code:
            return None, ()
        with suppress(OSError), open(last_failure, "w") as file:
            file.write(error.code)
        return None, (f"Searching by words alone: {error.message}. {error.hint}",)
    with suppress(OSError):
        os.unlink(last_failure)
    return nearness, ()


def similar_pairs(
    view: View, numbers: Iterable[int], at_least: float = 0.5
) -> list[tuple[int, int, float]]:
    """The pairs among these memories that are closest in meaning, each with its cosine."""
    if has_model(view):
        from gitmem.search.embeddings import indexing

        with suppress(GitmemError):
            return indexing.similar_pairs(view, numbers, at_least)
    return []


def embed_some(view: View) -> bool:
    """Embed a few memories, as one step of background work, and return whether more wait."""
    if has_model(view):
        from gitmem.search.embeddings import indexing

        with suppress(GitmemError):
            return indexing.embed_some(view)
    return False
