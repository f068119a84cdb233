"""Proposals for a tidier store. Finding them changes nothing; accepting one is one commit."""

from collections.abc import Callable, Iterable, Iterator

from gitmem.errors import NotFound, require_one_of
from gitmem.index.cache import View
from gitmem.local_state.usage import Usage
from gitmem.reads.pages import Page, cut, page_of
from gitmem.tidy import broken_links, duplicates, outdated
from gitmem.tidy.finding import Finding, Proposal
from gitmem.writes.draft import Draft

_FINDERS: dict[tuple[str, ...], Callable[[View], Iterable[Finding]]] = {
    ("sync-conflict",): outdated.sync_conflicts,
    ("stale",): outdated.stale,
    ("conflict", "duplicate"): duplicates.alike,
    ("broken-link",): broken_links.broken,
    ("expired",): outdated.expired,
    ("faded",): outdated.faded,
}
KINDS = tuple(kind for kinds in _FINDERS for kind in kinds)


def proposals(view: View, kind: str | None, limit: int, offset: int) -> Page[Proposal]:
    if kind is not None:
        require_one_of(KINDS, kind, "a kind of proposal")
    rejected = Usage(view.layout).rejected()
    found = [one.proposal for one in _findings(view, kind) if one.proposal.key not in rejected]
    found.sort(key=lambda one: (KINDS.index(one.kind), one.ids))
    return page_of(cut(found, limit, offset), len(found), offset)


def accept(draft: Draft, key: str) -> None:
    finding = _finding(draft.view, key)
    draft.about(finding.rows[0])
    draft.intent = draft.intent._replace(reason=draft.intent.reason or finding.proposal.reason)
    finding.carry_out(draft)


def reject(draft: Draft, key: str) -> None:
    """Hide a proposal in this clone alone, so there is no commit."""
    draft.about(_finding(draft.view, key).rows[0])
    Usage(draft.view.layout).reject(key)
    draft.notes.append("It will not be proposed again unless the memories change.")


def _findings(view: View, kind: str | None) -> Iterator[Finding]:
    for kinds, find in _FINDERS.items():
        if kind is None or kind in kinds:
            yield from (one for one in find(view) if kind in (None, one.proposal.kind))


def _finding(view: View, key: str) -> Finding:
    for finding in _findings(view, key.rpartition("-")[0]):
        if finding.proposal.key == key:
            return finding
    hint = "Its memories may have changed. `gitmem tidy` lists the proposals as they are now."
    raise NotFound(f"there is no proposal '{key}'", hint, code="no-such-proposal")
