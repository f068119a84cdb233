"""The state of each citation. Code is read again only where a file's stamp has changed."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from gitmem.code import STALE, is_pinned
from gitmem.code.remembered import Answer, Remembered
from gitmem.code.resources import Target, is_url, place, target_of
from gitmem.code.roots import CodeRoot, Roots
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation


class Verdict(NamedTuple):
    state: str
    path: str | None = None
    first: int = 0
    last: int = 0
    symbol: str = ""
    diff: str | None = None
    root: CodeRoot | None = None
    """The checkout in which it was looked for."""
    reason: str | None = None
    """Why it is unchecked."""

    @property
    def now(self) -> str | None:
        return self.path and place(self.path, self.first, self.last)


def verdicts_of(
    view: View, citations: Sequence[Citation], roots: Roots | None = None, *, diffs: bool = False
) -> list[Verdict]:
    """In the same order."""
    verdicts = [_without_looking(citation) for citation in citations]
    by_root: dict[CodeRoot, list[int]] = {}
    for position, citation in enumerate(citations):
        if verdicts[position] is None:
            roots = roots or Roots(view.layout)
            project = str(citation.entry.get("project", "")).strip()
            if root := roots.of_project(project) if project else roots.here:
                by_root.setdefault(root, []).append(position)
            else:
                reason = f"{project or 'its project'} has no checkout here"
                verdicts[position] = Verdict("unchecked", reason=reason)
    for root, positions in by_root.items():
        found = _in_root(view, root, [citations[position] for position in positions], diffs)
        for position, verdict in zip(positions, found, strict=True):
            verdicts[position] = verdict
    return list(filter(None, verdicts))


def cited_target(citation: Citation) -> Target | None:
    """What it names, with the path as git would spell it."""
    target = target_of(citation.resource)
    return target and target._replace(path=posixpath.normpath(target.path))


def _without_looking(citation: Citation) -> Verdict | None:
    if is_url(citation.resource):
        return Verdict("unchecked", reason="gitmem does not fetch URLs")
    return None if is_pinned(citation) else Verdict("unpinned")


def _in_root(view: View, root: CodeRoot, citations: list[Citation], diffs: bool) -> list[Verdict]:
    remembered = Remembered(view, root)
    known = remembered.recall(citations)
    unknown = {position: one for position, one in enumerate(citations) if position not in known}
    news, unreadable = _judged(remembered, unknown) if unknown else ({}, {})
    known |= news
    lacking = {at: one for at, one in known.items() if one[0] in STALE and one[-1] is None}
    if diffs and lacking:
        from gitmem.code.diffs import diffs_of

        places = {position: (citations[position], *one[1:4]) for position, one in lacking.items()}
        for position, diff in diffs_of(remembered.checkout, places).items():
            known[position] = news[position] = (*known[position][:5], diff)
    for position, answer in news.items():
        citation = citations[position]
        remembered.note(citation, (cited_target(citation) or Target("")).path, answer)
    remembered.save()
    return [
        Verdict(*known[position], root)
        if position in known
        else Verdict("unchecked", root=root, reason=unreadable[position])
        for position in range(len(citations))
    ]


def _judged(
    remembered: Remembered, citations: dict[int, Citation]
) -> tuple[dict[int, Answer], dict[int, str]]:
    """The answers, and for each pin that cannot be read the reason."""
    from gitmem.code.judging import judge
    from gitmem.code.pins import UnreadablePin, pin_of

    cited, unreadable = {}, {}
    for position, citation in citations.items():
        try:
            cited[position] = cited_target(citation) or Target(""), pin_of(citation.entry)
        except UnreadablePin as error:
            unreadable[position] = str(error)
    answers: dict[int, Answer] = {}
    findings = judge(remembered.checkout, list(cited.values()))
    for position, (state, found) in zip(cited, findings, strict=True):
        answers[position] = (state, *found, None) if found else (state, None, 0, 0, "", None)
    return answers, unreadable
