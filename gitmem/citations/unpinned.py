"""Finds the lines that a citation with no pin names. Whether they have changed is unknown."""

from collections.abc import Sequence
from contextlib import suppress

from gitmem.citations.roots import BadCitation, Roots
from gitmem.citations.verdicts import CitationVerdict, cited_target
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation


def with_unpinned_placed(
    view: View,
    citations: Sequence[Citation],
    verdicts: list[CitationVerdict],
    roots: Roots | None = None,
) -> list[CitationVerdict]:
    placed = list(verdicts)
    unpinned = {n: citations[n] for n, one in enumerate(verdicts) if one.state == "unpinned"}
    if not unpinned:
        return placed
    from gitmem.citations.selecting import lines_named
    from gitmem.citations.source_file import SourceFile

    roots = roots or Roots(view.layout)
    rows = view.catalogue.numbered(citation.number for citation in unpinned.values())
    for position, citation in unpinned.items():
        root, target = roots.for_unpinned(rows[citation.number].scope), cited_target(citation)
        placed[position] = CitationVerdict("unpinned", root=root)
        with suppress(BadCitation):
            if root and target:
                lines = lines_named(SourceFile(target.path, root.read(target.path)), target)
                placed[position] = CitationVerdict("unpinned", target.path, *lines, root=root)
    return placed
