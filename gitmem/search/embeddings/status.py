"""The state of search by meaning, as `status` and `embed` report it."""

import os
from dataclasses import dataclass

from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.search.embeddings import has_model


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
    from gitmem.search.embeddings.chosen_model import chosen, unusable
    from gitmem.search.embeddings.vector_cache import VectorCache

    revisions = view.catalogue.numbered_revisions().values()
    name, done, problem = "unknown", set[str](), None
    try:
        choice = chosen(view.layout)
        name, done = choice.name, VectorCache(view, choice.revision).revisions()
        for path in (choice.network, choice.tokenizer):
            if not os.path.exists(path):
                raise unusable(f"{path} is gone")
    except GitmemError as error:
        problem = error.message
    embedded = sum(revision in done for revision in revisions)
    return Embeddings(name, embedded, len(revisions) - embedded, problem)
