"""The state of each citation. Code is read again only where a file's stamp has changed."""

import posixpath
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from gitmem.code import is_pinned
from gitmem.code.remembered import Answer, Remembered
from gitmem.code.resources import Target, is_url, place, target_of
from gitmem.code.roots import CodeRoot, Roots
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation

if TYPE_CHECKING:
    from gitmem.code.pins import Pin


class Verdict(NamedTuple):
    state: str
    path: str | None = None
    first: int = 0
    last: int = 0
    symbol: str = ""
    root: CodeRoot | None = None
    """The checkout in which it was looked for."""
    reason: str | None = None
    """Why it is unchecked."""

    @property
    def now(self) -> str | None:
        return self.path and place(self.path, self.first, self.last)


def verdicts_of(
    view: View, citations: Sequence[Citation], roots: Roots | None = None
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
        found = _in_root(view, root, [citations[position] for position in positions])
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


def _in_root(view: View, root: CodeRoot, citations: list[Citation]) -> list[Verdict]:
    remembered = Remembered(view, root)
    known = remembered.recall(citations)
    verdicts = {key: Verdict(*found, root=root) for key, found in known.items()}
    unknown = [position for position in range(len(citations)) if position not in known]
    if unknown:
        from gitmem.code.judging import judge
        from gitmem.code.pins import UnreadablePin, pin_of

        cited: dict[int, tuple[Target, Pin]] = {}
        for position in unknown:
            try:
                target = cited_target(citations[position]) or Target("")
                cited[position] = target, pin_of(citations[position].entry)
            except UnreadablePin as error:
                verdicts[position] = Verdict("unchecked", root=root, reason=str(error))
        findings = judge(remembered.checkout, list(cited.values()))
        for (position, (target, _)), (state, found) in zip(cited.items(), findings, strict=True):
            answer: Answer = (state, *found) if found else (state, None, 0, 0, "")
            verdicts[position] = Verdict(*answer, root=root)
            remembered.note(citations[position], target.path, answer)
    remembered.save()
    return [verdicts[position] for position in range(len(citations))]
