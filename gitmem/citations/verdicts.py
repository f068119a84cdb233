"""The state of each citation. Code is read again only where a file's stamp has changed."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from gitmem.citations.resources import Target, is_url, place, target_of
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.verdict_cache import CachedVerdict, VerdictCache
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.model.vocabulary import STALE, is_pinned


class CitationVerdict(NamedTuple):
    state: str
    path: str | None = None
    first: int = 0
    last: int = 0
    symbol: str = ""
    diff: str | None = None
    root: CodeRoot | None = None
    """The checkout in which the code was looked for."""
    reason: str | None = None
    """Why the citation is unchecked."""
    minor: bool = False
    """Whether it is `changed` only in ways that cannot have made its memory false."""
    code: str = ""
    """If it is `changed`, the digest of the lines that now stand in its place."""

    @property
    def now(self) -> str | None:
        return self.path and place(self.path, self.first, self.last)


def verdicts_of(
    view: View, citations: Sequence[Citation], roots: Roots | None = None, *, diffs: bool = False
) -> list[CitationVerdict]:
    """The verdict on each citation, in the same order."""
    verdicts = [CitationVerdict("unpinned")] * len(citations)
    by_root: dict[CodeRoot, list[int]] = {}
    for position, citation in enumerate(citations):
        if is_url(citation.resource):
            verdicts[position] = CitationVerdict("unchecked", reason="gitmem does not fetch URLs")
        elif is_pinned(citation.entry):
            roots = roots or Roots(view.layout)
            project = str(citation.entry.get("project", "")).strip()
            if root := roots.of_project(project) if project else roots.here:
                by_root.setdefault(root, []).append(position)
            else:
                reason = f"{project or 'its project'} has no checkout here"
                verdicts[position] = CitationVerdict("unchecked", reason=reason)
    for root, positions in by_root.items():
        found = _in_root(view, root, [citations[position] for position in positions], diffs)
        for position, verdict in zip(positions, found, strict=True):
            verdicts[position] = verdict
    return verdicts


def cited_target(citation: Citation) -> Target | None:
    """What a citation names, with the path as git would spell it. None for a URL."""
    target = target_of(citation.resource)
    return target and target._replace(path=posixpath.normpath(target.path))


def cited_path(citation: Citation) -> str:
    return (cited_target(citation) or Target("")).path


def for_memory(
    view: View, citation: Citation, found: CachedVerdict, root: CodeRoot
) -> CitationVerdict:
    """A verdict on code, as it bears on the memory that cites it."""
    verdict = CitationVerdict(*found[:6], root, code=found.code)
    if found.differing is None:
        return verdict
    from gitmem.citations.minor.mentions import mentions_any

    return verdict._replace(minor=not mentions_any(view, citation.number, found.differing.split()))


def _in_root(
    view: View, root: CodeRoot, citations: list[Citation], diffs: bool
) -> list[CitationVerdict]:
    cache = VerdictCache(view, root)
    known = cache.lookup(citations)
    unknown = {position: one for position, one in enumerate(citations) if position not in known}
    new, unreadable = _judged(cache, unknown) if unknown else ({}, {})
    known |= new
    lacking = [at for at, one in known.items() if one.state in STALE and one.diff is None]
    if asked := [at for at in lacking if diffs or at in new]:
        from gitmem.citations.changes import explained

        stale = {at: (cited_path(citations[at]), citations[at], known[at]) for at in asked}
        new |= explained(cache.checkout, stale, diffs)
        new |= {at: _with_code(cache, new[at]) for at in asked if at in new}
        known |= new
    for position, verdict in new.items():
        cache.add(citations[position], cited_path(citations[position]), verdict)
    cache.save()
    return [
        for_memory(view, citations[position], known[position], root)
        if position in known
        else CitationVerdict("unchecked", root=root, reason=unreadable[position])
        for position in range(len(citations))
    ]


def _with_code(cache: VerdictCache, verdict: CachedVerdict) -> CachedVerdict:
    if not (file := verdict.path and cache.checkout.file(verdict.path)):
        return verdict
    return verdict._replace(code=file.text_digest(verdict.first, verdict.last - verdict.first + 1))


def _judged(
    cache: VerdictCache, citations: dict[int, Citation]
) -> tuple[dict[int, CachedVerdict], dict[int, str]]:
    """New verdicts on these citations, and the reason for each pin that cannot be read."""
    from gitmem.citations.judging import judge
    from gitmem.citations.pins import UnreadablePin, pin_of

    cited, unreadable = {}, {}
    for position, citation in citations.items():
        try:
            cited[position] = cited_target(citation) or Target(""), pin_of(citation.entry)
        except UnreadablePin as error:
            unreadable[position] = str(error)
    judged = zip(cited, judge(cache.checkout, list(cited.values())), strict=True)
    return {at: CachedVerdict(state, *(found or ())) for at, (state, found) in judged}, unreadable
