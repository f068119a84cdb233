"""Brings pins up to date. Changed code is pinned again only for someone who vouches for it."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from gitmem.citations.branches.here import verdicts_here
from gitmem.citations.lexing.languages import language_of
from gitmem.citations.matching import in_cited_file
from gitmem.citations.pins import pin_of
from gitmem.citations.resources import Target, place
from gitmem.citations.roots import BadCitation, CodeRoot
from gitmem.citations.selecting import name_for
from gitmem.citations.staleness import staleness_of
from gitmem.citations.verdicts import CitationVerdict, cited_target
from gitmem.citations.verifying import chosen_rows
from gitmem.errors import GitmemError
from gitmem.index.catalogue import Citation, Row
from gitmem.model.document import Document
from gitmem.model.printable import counted, for_shell
from gitmem.model.record_editing import update_record
from gitmem.model.vocabulary import ELSEWHERE
from gitmem.reads.names import find
from gitmem.writes.citing import Pinner
from gitmem.writes.draft import Draft
from gitmem.writes.vouching import require_shown


def update(draft: Draft, names: Sequence[str], inactive: bool) -> None:
    """Rewrite the citations of code that has moved, and pin those that were typed by hand."""
    rows = _rows(draft, names, inactive)
    count = _pin_anew(draft, rows, ("moved", "unpinned"))
    draft.subject = f"Update {counted(count, 'citation')}"


def accept_minor(draft: Draft, names: Sequence[str]) -> None:
    """Pin anew the changed code of the memories whose changes are all minor."""
    rows = _rows(draft, names, inactive=False)
    is_minor = staleness_of(draft.view, rows)
    for number in is_minor if names else ():
        if not is_minor[number]:
            draft.notes.append(f"{rows[number].id} was left stale: its change is not minor.")
    minor = {number: row for number, row in rows.items() if is_minor.get(number)}
    draft.subject = f"Accept {counted(_pin_anew(draft, minor, ('changed',)), 'minor change')}"


def _rows(draft: Draft, names: Sequence[str], inactive: bool) -> dict[int, Row]:
    view = draft.view
    return chosen_rows(view, [find(view, name, writing=True) for name in names], inactive)


def _pin_anew(draft: Draft, rows: dict[int, Row], states: tuple[str, ...]) -> int:
    """Pin these memories' citations that are in one of these states, and count them."""
    view, pinner, count = draft.view, Pinner(draft), 0
    citations = view.catalogue.citations(rows)
    pairs = list(zip(citations, verdicts_here(view, citations, pinner.roots), strict=True))
    if "changed" in states:
        require_shown(draft, pairs)
    for number, own in groupby(pairs, key=lambda pair: pair[0].number):
        row = rows[number]
        entries = current_entries(draft, pinner, row, own, states)
        if entries:
            try:
                with draft.editing(row.path) as memory:
                    draft.save(row.path, _with_entries(memory.document, entries))
                count += len(entries)
            except GitmemError as error:  # One odd header must not hold up the others.
                draft.notes.append(f"{row.id} was left as it is: {error.message}.")
    return count


def with_current_pins(
    draft: Draft, row: Row, document: Document, shown: Sequence[str] | None
) -> Document:
    """Pin each citation to its code as it now stands, for `review accept`."""
    pinner, citations = Pinner(draft), draft.view.catalogue.citations([row.number])
    pairs = list(zip(citations, verdicts_here(draft.view, citations, pinner.roots), strict=True))
    require_shown(draft, pairs, shown)
    for citation, verdict in pairs:
        if verdict.state == ELSEWHERE:
            draft.notes.append(f"{citation.resource} stays as it was pinned: {verdict.reason}.")
        elif verdict.state == "gone":
            uncite = f"gitmem edit {for_shell(row.id)} --uncite {for_shell(citation.resource)}"
            draft.notes.append(f"{citation.resource} is gone, so it is still stale: `{uncite}`.")
    states = ("moved", "unpinned", "changed", "unchecked")
    return _with_entries(document, current_entries(draft, pinner, row, pairs, states))


def current_entries(
    draft: Draft,
    pinner: Pinner,
    row: Row,
    pairs: Iterable[tuple[Citation, CitationVerdict]],
    states: tuple[str, ...],
) -> dict[int, dict[str, str]]:
    """New entries, by position, for a memory's sources that are in one of these states."""
    entries = {}
    for position, (citation, verdict) in enumerate(pairs):
        target = cited_target(citation)
        is_due = verdict.state in states or (
            "moved" in states and _rests_on_git(pinner, citation, verdict)
        )
        if target is None or not is_due:
            continue
        root = pinner.roots.for_unpinned(row.scope) if verdict.state == "unpinned" else verdict.root
        if root is None:
            continue
        try:
            now, resource = _current_target(pinner, root, target, verdict)
            resource = citation.resource if now == target else resource
            entries[position] = {"resource": resource, **pinner.pin_keys(root, now)}
        except BadCitation as error:
            draft.notes.append(f"{row.id}: {citation.resource} is not pinned: {error.message}.")
        else:
            if verdict.state == "changed" and now != target:
                draft.notes.append(f"{citation.resource} is now cited as {resource}.")
    return entries


def _rests_on_git(pinner: Pinner, citation: Citation, verdict: CitationVerdict) -> bool:
    """Whether an old pin is fresh only while git has its code, as a shallow clone would not."""
    if verdict.state != "fresh" or (pin := pin_of(citation.entry)).strict:
        return False
    file = verdict.root and pinner.checkout(verdict.root).file(verdict.path or "")
    return file is not None and in_cited_file(pin, file) is None


def _current_target(
    pinner: Pinner, root: CodeRoot, target: Target, verdict: CitationVerdict
) -> tuple[Target, str]:
    """Where the cited code is now, as a target and as a `resource` string.

    A citation of a whole file stays one. So does that of a symbol, if a name still identifies it.
    Any other becomes a range of lines.
    """
    path = verdict.path
    if path is None or not (target.lines or target.symbol):
        return target._replace(path=path or target.path), path or ""
    if target.symbol and verdict.symbol and (file := pinner.checkout(root).file(path)):
        lexed = file.lexed(language_of(path, file.text))
        if name := name_for(lexed, verdict.symbol, target.symbol):
            return Target(path, symbol=name), f"{path}::{name}"
    return Target(path, (verdict.first, verdict.last)), place(path, verdict.first, verdict.last)


def _with_entries(document: Document, entries: dict[int, dict[str, str]]) -> Document:
    for position, entry in entries.items():
        document = update_record(document, "sources", position, entry)
    return document
