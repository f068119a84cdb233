"""The state of search by meaning, as `status` and `embed` report it."""

from dataclasses import dataclass

from gitmem.index.cache import View
from gitmem.ranking import has_model


@dataclass(frozen=True)
class Embeddings:
    """`model` is None while search by meaning is off. `problem` is why it cannot be used."""

    model: str | None = None
    embedded: int = 0
    waiting: int = 0
    problem: str | None = None


def embeddings_of(view: View) -> Embeddings:
    if not has_model(view):
        return Embeddings()
    from gitmem.ranking.meaning import service

    return service.embeddings_of(view)
