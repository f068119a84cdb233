"""Citing again what a memory already cites: the pin follows the code, and replaces the old one."""

from collections.abc import Sequence
from contextlib import suppress

from gitmem.citations.resources import Target, target_of
from gitmem.citations.roots import BadCitation
from gitmem.citations.selecting import lines_named
from gitmem.citations.verdicts import CitationVerdict, cited_path, cited_target, verdicts_of
from gitmem.index.catalogue import Citation, Row
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.fields import source_entries
from gitmem.model.record_editing import update_record
from gitmem.model.vocabulary import STALE
from gitmem.settings.projects import working_folder
from gitmem.writes.citing import Pinner
from gitmem.writes.draft import Draft
from gitmem.writes.repinning import current_entries
from gitmem.writes.vouching import require_shown

Judged = tuple[Citation, CitationVerdict]


def with_code_cited_again(
    draft: Draft, row: Row, document: Document, cite: Sequence[str], uncite: Sequence[str]
) -> tuple[Document, list[str]]:
    """Renew the citations that `cite` names again, and give the rest of `cite`, which are new.

    A source that is also in `uncite` is left alone: that asks for exactly the lines typed.
    """
    pinner, rest = Pinner(draft), []
    for typed in cite:
        judged = _judged(draft, row, document, pinner)
        open_to = {at: one for at, one in enumerate(judged) if one[0].resource not in uncite}
        target = _from_the_root(pinner, typed) if typed.strip() not in uncite else None
        position = _cited_again(pinner, open_to, target) if target else None
        if position is None and target:
            position = _succeeded(draft, open_to, target)
        if position is None:
            rest.append(typed)
            continue
        citation, verdict = judged[position]
        require_shown(draft, [judged[position]])
        if target != cited_target(citation):
            entry = pinner.entry(typed.strip())
            draft.notes.append(f"{citation.resource} is now cited as {entry['resource']}.")
        elif verdict.state == "gone":
            raise _gone(draft, citation, verdict)
        else:
            states = ("moved", "changed")
            entry = current_entries(draft, pinner, row, [judged[position]], states).get(0, {})
        document = update_record(document, "sources", position, entry)
        if verdict.state in STALE:  # No review has seen this code.
            document = editing.unset_field(document, "verified")
    return document, rest


def _judged(draft: Draft, row: Row, document: Document, pinner: Pinner) -> list[Judged]:
    entries = []
    with suppress(ValueError):  # `sources` is malformed, and so has no pins.
        entries = source_entries(document)
    citations = [Citation(row.number, str(entry["resource"]), entry) for entry in entries]
    return list(zip(citations, verdicts_of(draft.view, citations, pinner.roots), strict=True))


def _from_the_root(pinner: Pinner, typed: str) -> Target | None:
    target, root = target_of(typed.strip()), pinner.roots.here
    return target and root and target._replace(path=root.as_cited(target.path, working_folder()))


def _cited_again(pinner: Pinner, judged: dict[int, Judged], target: Target) -> int | None:
    """The position of the citation that is not fresh, and whose code the target names."""
    root = pinner.roots.here
    here = {at: one for at, one in judged.items() if one[1].root == root}
    same = [at for at, (citation, _) in here.items() if cited_target(citation) == target]
    if same:
        return same[0] if here[same[0]][1].state in ("moved", *STALE) else None
    if not (root and (file := pinner.checkout(root).file(target.path))):
        return None
    first, last = lines_named(file, target)
    overlaps = {}
    for position, (citation, verdict) in here.items():
        if verdict.state == "gone" and cited_path(citation) == target.path:
            overlaps[position] = 0
        elif verdict.path == target.path and first <= verdict.last and verdict.first <= last:
            is_just_it = (first, last) == (verdict.first, verdict.last)
            if verdict.state == "changed" or (verdict.state == "moved" and is_just_it):
                overlaps[position] = 1 + min(last, verdict.last) - max(first, verdict.first)
    return max(overlaps, key=overlaps.__getitem__, default=None)


def _succeeded(draft: Draft, judged: dict[int, Judged], target: Target) -> int | None:
    """The position of the citation that is gone, and whose likely successor the target names."""
    gone = {at: one for at, one in judged.items() if one[1].state == "gone"}
    if not gone:
        return None
    from gitmem.citations.successors import successors_of

    found = zip(gone, successors_of(draft.view, list(gone.values())), strict=True)
    return next((at for at, name in found if name and name.startswith(f"{target.path}::")), None)


def _gone(draft: Draft, citation: Citation, verdict: CitationVerdict) -> BadCitation:
    from gitmem.citations.successors import successors_of

    (successor,) = successors_of(draft.view, [(citation, verdict)])
    likely = f", likely {successor}" if successor else ""
    hint = f"Nothing was saved. Cite the code that took its place{likely}, or uncite it."
    return BadCitation(f"the code of {citation.resource} is gone", hint)
