"""The method for the graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from gitmem.index.filters import Filters, selection_of
from gitmem.store.base import Base

if TYPE_CHECKING:
    from gitmem.graph.results import Graph


class GraphMethods(Base):
    def graph(
        self,
        name: str | None = None,
        *,
        depth: int = 1,
        similar: bool = False,
        code: bool = True,
        self_: bool = False,
        limit: int | None = None,
        **filters: Unpack[Filters],
    ) -> Graph:
        """The whole store, or what lies within `depth` steps of a memory, with typed edges.

        Of more than `limit` nodes (20,000; 0 for all), the nearest and best connected are kept.
        """
        from gitmem.graph.choosing import MOST_NODES, GraphRequest, graph

        selection = selection_of(filters)
        if not filters.get("inactive"):
            selection = selection.active()
        limit = MOST_NODES if limit is None else limit
        request = GraphRequest(name, depth, similar, code, self_, limit, selection)
        return self._gateway.read(lambda view: graph(view, request), as_of=filters.get("as_of"))
