"""Where a citation that was typed by hand points. Nothing can say if that is still its code."""

from collections.abc import Sequence
from contextlib import suppress

from gitmem.code.roots import BadCitation, Roots
from gitmem.code.verdicts import Verdict, cited_target
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation


def with_unpinned_placed(
    view: View,
    citations: Sequence[Citation],
    verdicts: Sequence[Verdict],
    roots: Roots | None = None,
) -> list[Verdict]:
    placed = list(verdicts)
    unpinned = {n: citations[n] for n, one in enumerate(verdicts) if one.state == "unpinned"}
    if not unpinned:
        return placed
    from gitmem.code.selecting import lines_named
    from gitmem.code.sources import SourceFile

    roots = roots or Roots(view.layout)
    rows = view.catalogue.numbered(citation.number for citation in unpinned.values())
    for position, citation in unpinned.items():
        root, target = roots.for_unpinned(rows[citation.number].scope), cited_target(citation)
        placed[position] = Verdict("unpinned", root=root)
        with suppress(BadCitation):
            if root and target:
                lines = lines_named(SourceFile(target.path, root.read(target.path)), target)
                placed[position] = Verdict("unpinned", target.path, *lines, root=root)
    return placed
