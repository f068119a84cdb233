"""The edges among a set of memories: their links, the code that they cite, and what is alike."""

import posixpath
from collections.abc import Iterator, Mapping

from gitmem.code.resources import target_of
from gitmem.graph.results import ABOUT, CITES, SELF, SIMILAR, GraphEdge
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.index.filters import Selection
from gitmem.model.indexed import PREFIX

_OF_THE_USER = Selection("tier = 'core' or lower(type) in ('preference', 'goal')")


def links(view: View, ids: Mapping[int, str]) -> Iterator[GraphEdge]:
    for source, rel, target in view.catalogue.connections():
        if source in ids and target in ids:
            yield GraphEdge(ids[source], ids[target], rel)


def citations(view: View, ids: Mapping[int, str]) -> Iterator[GraphEdge]:
    """One node stands for a file, however many parts of it are cited."""
    for citation in view.catalogue.citations():
        if citation.number in ids and (file := _file_of(citation)):
            yield GraphEdge(ids[citation.number], PREFIX + file, CITES, CITES)


def about_the_user(view: View, ids: Mapping[int, str]) -> Iterator[GraphEdge]:
    for number in view.catalogue.numbers(_OF_THE_USER):
        if ids.get(number, SELF) != SELF:
            yield GraphEdge(ids[number], SELF, ABOUT, ABOUT)


def alike(view: View, ids: Mapping[int, str]) -> Iterator[GraphEdge]:
    from gitmem.ranking import similar_pairs

    for one, other, cosine in similar_pairs(view, list(ids)):
        source, target = sorted((ids[one], ids[other]))
        yield GraphEdge(source, target, SIMILAR, SIMILAR, round(cosine, 3))


def _file_of(citation: Citation) -> str | None:
    target = target_of(citation.resource)
    return target and posixpath.normpath(target.path)
