"""The edges among a set of memories: links, citations of code, and similarity of meaning."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitmem.citations.resources import target_of
from gitmem.graph.kinds import ABOUT, CITES, SIMILAR
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.model.indexed import PREFIX
from gitmem.model.vocabulary import SELF


class RawEdge(NamedTuple):
    """A `GraphEdge` that is cheap to make, as most of a large store's are never shown."""

    source: str
    target: str
    rel: str
    kind: str = "link"
    weight: float | None = None


def links(view: View, ids: Mapping[int, str]) -> Iterator[RawEdge]:
    for source, rel, target in view.catalogue.connections():
        if source in ids and target in ids:
            yield RawEdge(ids[source], ids[target], rel)


def citations(view: View, ids: Mapping[int, str]) -> Iterator[RawEdge]:
    """Edges to the cited files. If several projects are cited, a path starts with its project."""
    cited = view.catalogue.citations()
    projects = [str(citation.entry.get("project", "")) for citation in cited]
    several = len(set(projects) - {""}) > 1
    for citation, project in zip(cited, projects, strict=True):
        if citation.number in ids and (target := target_of(citation.resource)):
            file = posixpath.normpath(posixpath.join(project if several else "", target.path))
            yield RawEdge(ids[citation.number], PREFIX + file, CITES, CITES)


def about_the_user(view: View, ids: Mapping[int, str]) -> Iterator[RawEdge]:
    for number in view.catalogue.numbers(EVERYTHING.about_the_user()):
        if ids.get(number, SELF) != SELF:
            yield RawEdge(ids[number], SELF, ABOUT, ABOUT)


def similar(view: View, ids: Mapping[int, str]) -> Iterator[RawEdge]:
    from gitmem.search.embeddings.optional import similar_pairs

    for one, other, cosine in similar_pairs(view, list(ids)):
        source, target = sorted((ids[one], ids[other]))
        yield RawEdge(source, target, SIMILAR, SIMILAR, round(cosine, 3))
