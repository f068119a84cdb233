"""The edges among a set of memories: their links, the code that they cite, and what is alike."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitmem.code.resources import target_of
from gitmem.graph.results import ABOUT, CITES, SELF, SIMILAR
from gitmem.index.cache import View
from gitmem.index.filters import Selection
from gitmem.model.indexed import PREFIX

_OF_THE_USER = Selection("tier = 'core' or lower(type) in ('preference', 'goal')")


class Arc(NamedTuple):
    """A `GraphEdge` that is cheap to make, as most of a large store's are never shown."""

    source: str
    target: str
    rel: str
    kind: str = "link"
    weight: float | None = None


def links(view: View, ids: Mapping[int, str]) -> Iterator[Arc]:
    for source, rel, target in view.catalogue.connections():
        if source in ids and target in ids:
            yield Arc(ids[source], ids[target], rel)


def citations(view: View, ids: Mapping[int, str]) -> Iterator[Arc]:
    """One node stands for a file. With several projects cited, its own leads its path."""
    cited = view.catalogue.citations()
    projects = [str(citation.entry.get("project", "")) for citation in cited]
    several = len(set(projects) - {""}) > 1
    for citation, project in zip(cited, projects, strict=True):
        if citation.number in ids and (target := target_of(citation.resource)):
            file = posixpath.normpath(posixpath.join(project if several else "", target.path))
            yield Arc(ids[citation.number], PREFIX + file, CITES, CITES)


def about_the_user(view: View, ids: Mapping[int, str]) -> Iterator[Arc]:
    for number in view.catalogue.numbers(_OF_THE_USER):
        if ids.get(number, SELF) != SELF:
            yield Arc(ids[number], SELF, ABOUT, ABOUT)


def alike(view: View, ids: Mapping[int, str]) -> Iterator[Arc]:
    from gitmem.ranking import similar_pairs

    for one, other, cosine in similar_pairs(view, list(ids)):
        source, target = sorted((ids[one], ids[other]))
        yield Arc(source, target, SIMILAR, SIMILAR, round(cosine, 3))
