"""Refuses to pin changed code other than what was shown to whoever vouches for it."""

from collections.abc import Collection, Sequence

from gitmem.citations.shown import Shown, digests_of
from gitmem.citations.verdicts import CitationVerdict, verdicts_of
from gitmem.citations.verifying import excerpts_from
from gitmem.errors import CodeChanged
from gitmem.index.catalogue import Citation
from gitmem.writes.draft import Draft

_MOST_LINES = 120


def require_shown(
    draft: Draft,
    judged: Sequence[tuple[Citation, CitationVerdict]],
    stated: Collection[str] | None = None,
) -> None:
    """Raise if the code changed again. The error shows it, so the next attempt can succeed."""
    changed = [pair for pair in judged if pair[1].state == "changed"]
    shown = Shown(draft.view.layout, draft.intent.origin, draft.intent.session)
    pairs = zip(changed, digests_of(changed), strict=True)
    unseen = {d: citation for (citation, _), d in pairs if d and not shown.covers(d, stated)}
    if not unseen:
        return
    citations = list(unseen.values())
    excerpts = excerpts_from(draft.view, citations, verdicts_of(draft.view, citations, diffs=True))
    lines = "\n".join((one.diff or one.text or "").rstrip("\n") for one in excerpts).split("\n")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… and {len(lines) - _MOST_LINES:,} more lines"]
    shown.record(unseen)
    raise CodeChanged([citation.resource for citation in citations], "\n".join(lines))
