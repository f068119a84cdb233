"""The methods for indexed source, and for Cypher."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from gitmem.store.base import Base, Folder

if TYPE_CHECKING:
    from collections.abc import Mapping

    from gitmem.graph.cypher.results import GraphSchema, Rows
    from gitmem.index.cache import View
    from gitmem.reads.pages import Page
    from gitmem.source_index.results import Gap, IndexedSource, Ingested


class SourceIndexMethods(Base):
    def ingest(self, folder: Folder | None = None) -> Ingested:
        """Index the modules, functions and documents of the code root, or of this folder."""
        from gitmem.source_index.cache import change_indexed
        from gitmem.source_index.coverage import summary
        from gitmem.source_index.ingest import ingest
        from gitmem.source_index.results import Ingested
        from gitmem.source_index.survey import root_for

        asked = None if folder is None else os.fspath(folder)

        def change(code: View) -> Ingested:
            root, job = ingest(code, asked)
            return Ingested(summary(code, root, is_fresh=True), job)

        if not self._gateway.location.exists:
            root_for(self._gateway.layout, asked, [])  # A bad folder must not leave a new store.
            self._gateway.make_if_absent("ingest", {})
        return change_indexed(self._gateway.cache, change)

    def indexed(self) -> IndexedSource:
        """The code roots with their coverage, and the recent jobs."""
        from gitmem.source_index.coverage import status_of

        return self._gateway.read(status_of)

    def gaps(
        self, root: str | None = None, *, kind: str | None = None, limit: int = 50, offset: int = 0
    ) -> Page[Gap]:
        """The files that `ingest` skipped or read in part, and what it could not resolve."""
        from gitmem.source_index.cache import read_indexed
        from gitmem.source_index.coverage import gaps

        return self._gateway.read(
            lambda view: read_indexed(view, lambda code: gaps(code, root, kind, limit, offset))
        )

    def forget_root(self, root: str) -> IndexedSource:
        """Drop a code root, by its name or folder, from the index. No file is touched."""
        from gitmem.source_index.cache import change_indexed, read_indexed
        from gitmem.source_index.ingest import forget, root_named

        name = self._gateway.read(
            lambda view: read_indexed(view, lambda code: root_named(code, root).name)
        )
        change_indexed(self._gateway.cache, lambda code: forget(code, name))
        return self.indexed()

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        limit: int = 1000,
        timeout: float = 10,
    ) -> Rows:
        """Ask the graph in Cypher. It only reads. `parameters` fill each `$name`."""
        from gitmem.graph.cypher.cache import current_file, folder_of_graph
        from gitmem.graph.cypher.engine import CypherQuery

        question = CypherQuery(cypher, parameters or {}, limit, timeout)
        return self._gateway.cache.rebuilding(
            folder_of_graph(self._gateway.cache),
            lambda: question.ask(self._gateway.read(current_file)),
        )

    def query_schema(self) -> GraphSchema:
        """The labels, properties and functions that `query` can use."""
        from gitmem.graph.cypher.schema import schema_of

        return self._gateway.read(schema_of)
