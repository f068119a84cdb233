"""The order of results, which every front end shares."""

from collections.abc import Iterable

from gitmem.index.cache import View


def similar_pairs(view: View, numbers: Iterable[int] | None = None) -> list[tuple[int, int, float]]:
    """Memories that are close in meaning, with their cosine. None, without a model."""
    return []


def nearness_to(view: View, query: str) -> tuple[None, tuple[str, ...]]:
    return None, ()


def embed_some(view: View) -> bool:
    return False
