"""The versions that a memory has had, each with the code that it was written for."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from gitmem.citations.cache_file import keep_findings, kept_findings
from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation, Row
from gitmem.index.history import Step
from gitmem.model.vocabulary import FOR_CHANGED_CODE, is_pinned

_MOST_VERSIONS = 50
_ONE_SITTING_SECONDS = 3600


class Version(NamedTuple):
    """A memory as it is or once was. An earlier one has its own title and trust in `row`."""

    row: Row
    citations: list[Citation]
    body: str | None = None
    """None for the present version."""


class _Saved(NamedTuple):
    title: str
    body: str
    trust: str
    hidden: list[str]
    sources: list[dict[str, Any]]

    @property
    def pins(self) -> list[object]:
        return _pins_of(self.sources)


def versions_of(view: View, rows: Iterable[Row]) -> dict[int, list[Version]]:
    """Each memory's versions, newest first: of those with the same pins, the latest that fits.

    A text that was corrected because the code had changed does not fit the pins that it still had.
    """
    lives = {row: _life(view, row) for row in rows}
    saved = _saved(view, [step for life in lives.values() for step in life])
    undone = view.history.undone() if saved else set()
    present: dict[int, list[Citation]] = {row.number: [] for row in lives}
    for citation in view.catalogue.citations(present):
        present[citation.number].append(citation)
    return {
        row.number: list(_fitting(view, Version(row, present[row.number]), life, saved, undone))
        for row, life in lives.items()
    }


def _pins_of(sources: Iterable[dict[str, Any]]) -> list[object]:
    return [source["pin"] for source in sources if is_pinned(source)]


def _life(view: View, row: Row) -> list[Step]:
    """Its changes, oldest first, or none if it has no earlier version."""
    # What came before a deletion may have been another memory with the same id.
    life = [*takewhile(lambda step: step.after, view.history.steps(row.id)[:_MOST_VERSIONS])]
    return life[::-1] if any(step.after != row.revision for step in life) else []


def _fitting(
    view: View, present: Version, life: list[Step], saved: dict[str, _Saved], undone: set[str]
) -> Iterator[Version]:
    row = present.row
    texts = [(step, saved[step.after]) for step in life if step.after in saved]
    misfits = _misfits(view, texts)
    present_pins = _pins_of(citation.entry for citation in present.citations)
    seen = []
    if not (texts and texts[-1][0] in misfits and texts[-1][1].pins == present_pins):
        seen.append(present_pins)
        yield present
    for step, text in reversed(texts):
        if text.pins in seen or step in misfits:
            continue
        if undone.isdisjoint(view.history.event_at(step.position).names):
            seen.append(text.pins)
            then = row._replace(inactive=(*row.inactive, *text.hidden))
            if (text.title, text.body) != (row.title, view.catalogue.contents(row.number).body):
                then = then._replace(title=text.title, trust=text.trust, updated=step.time)
                then = then._replace(revision=step.after or "")
            citations = [Citation(row.number, one["resource"], one) for one in text.sources]
            yield Version(then, citations, text.body)


def _misfits(view: View, texts: list[tuple[Step, _Saved]]) -> set[Step]:
    """The versions whose text was written for newer code than their pins are of."""
    misfits, is_misfit = set(), False
    for position, (step, text) in enumerate(texts[1:], start=1):
        before, event = texts[position - 1][1], view.history.event_at(step.position)
        if text.pins != before.pins:
            is_misfit = False
        elif text[:2] == before[:2]:
            is_misfit = is_misfit and (event.action != "review" or bool(text.hidden))
        elif event.action == "edit":
            is_misfit = event.subject.endswith(FOR_CHANGED_CODE)
        else:  # No one checked the code for a hand edit, but a re-pin that follows it tells.
            is_misfit = any(
                then[:2] == text[:2]
                and then.pins != text.pins
                and later.time - step.time < _ONE_SITTING_SECONDS
                for later, then in texts[position + 1 :]
            )
        if is_misfit and not text.hidden:
            misfits.add(step)
    return misfits


def _saved(view: View, steps: list[Step]) -> dict[str, _Saved]:
    """What each of these versions says, by its blob. Each is parsed only once."""
    paths = {step.after: step.path for step in steps if step.after}
    kept = kept_findings(view, (f"version {blob}" for blob in paths))
    saved = {key.removeprefix("version "): _Saved(*values) for key, values in kept.items()}
    if missing := paths.keys() - saved.keys():
        from gitmem.vcs.file_versions import blobs_named
        from gitmem.vcs.operations import waiting_contents

        try:
            texts = waiting_contents(view.layout) | blobs_named(view.git, missing)
        except GitmemError:  # A partial clone would have to fetch them.
            return saved
        new = {blob: _parsed(paths[blob], texts[blob]) for blob in missing if blob in texts}
        keep_findings(view, {f"version {blob}": text for blob, text in new.items()})
        saved |= new
    return saved


def _parsed(path: str, data: bytes) -> _Saved:
    from gitmem.model.fields import source_entries
    from gitmem.model.lifecycle import is_obsolete
    from gitmem.model.parsing import parse
    from gitmem.model.secrets import find_secrets

    memory = parse(path, data)
    fields, document = memory.fields, memory.document
    reasons = {
        "retired": fields.retired,
        "disputed": fields.disputed,
        "obsolete": is_obsolete(fields.status),
        "secret": bool(find_secrets(data)),  # It may have been edited in order to remove that.
    }
    sources: list[dict[str, Any]] = source_entries(document) if fields.sources else []
    hidden = [reason for reason, holds in reasons.items() if holds]
    return _Saved(fields.title, document.body, fields.trust, hidden, sources)
