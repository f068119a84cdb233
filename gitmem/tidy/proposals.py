"""Proposals for a tidier store. Finding them changes nothing; accepting one is one commit."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from gitmem.errors import NotFound, require_one_of
from gitmem.index.cache import View
from gitmem.local_state.usage import Usage
from gitmem.reads.pages import Page, cut, page_of
from gitmem.tidy import broken_links, changed_code, conflicts, learned, outdated
from gitmem.tidy.finding import Finding, Proposal
from gitmem.writes.draft import Draft

_FINDERS: dict[tuple[str, ...], Callable[[View], Iterable[Finding]]] = {
    ("sync-conflict",): outdated.sync_conflicts,
    ("stale", "minor"): changed_code.changed,
    ("conflict", "duplicate"): conflicts.alike_or_opposed,
    ("conflict",): learned.supersessions,
    ("broken-link",): broken_links.broken,
    ("expired",): outdated.expired,
    ("faded",): outdated.faded,
}
KINDS = tuple(dict.fromkeys(kind for kinds in _FINDERS for kind in kinds))


@dataclass(frozen=True)
class Proposals(Page[Proposal]):
    """A page of proposals. `hidden` counts, by kind, those that were rejected and still apply."""

    results: tuple[Proposal, ...]
    hidden: dict[str, int]


def proposals(view: View, kind: str | None, hidden: bool, limit: int, offset: int) -> Proposals:
    """The proposals that wait, or else the `hidden` ones."""
    if kind is not None:
        require_one_of(KINDS, kind, "a kind of proposal")
    rejected = Usage(view.layout).rejected()
    found = list({one.proposal.key: one.proposal for one in _findings(view, kind)}.values())
    found.sort(key=lambda one: (KINDS.index(one.kind), one.ids))
    wanted = [one for one in found if (one.key in rejected) == hidden]
    page = page_of(cut(wanted, limit, offset), len(wanted), offset)
    counts = Counter(one.kind for one in found if one.key in rejected)
    return Proposals(page.results, page.total, page.truncated, dict(counts))


def accept(draft: Draft, key: str) -> None:
    finding = _finding(draft.view, key)
    draft.about(finding.rows[0])
    draft.intent = draft.intent._replace(reason=draft.intent.reason or finding.proposal.reason)
    finding.carry_out(draft)


def reject(draft: Draft, key: str) -> None:
    """Hide a proposal in this clone alone, so there is no commit."""
    finding = _finding(draft.view, key)
    draft.about(finding.rows[0])
    Usage(draft.view.layout).reject(key)
    or_code = " or their code" if finding.proposal.kind in ("stale", "minor") else ""
    draft.notes.append(f"It will not be proposed again unless the memories{or_code} change.")


def unhide(draft: Draft, key: str) -> None:
    draft.about(_finding(draft.view, key).rows[0])
    Usage(draft.view.layout).unreject(key)


def _findings(view: View, kind: str | None) -> Iterator[Finding]:
    for kinds, find in _FINDERS.items():
        if kind is None or kind in kinds:
            yield from (one for one in find(view) if kind in (None, one.proposal.kind))


def _finding(view: View, key: str) -> Finding:
    for finding in _findings(view, key.rpartition("-")[0]):
        if finding.proposal.key == key:
            return finding
    hint = "What it is about may have changed. `gitmem tidy` lists the proposals as they are now."
    raise NotFound(f"there is no proposal '{key}'", hint, code="no-such-proposal")
