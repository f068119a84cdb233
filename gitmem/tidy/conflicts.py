"""Proposes to settle memories that give another value, or a negation, for the same code."""

from collections.abc import Iterator
from functools import partial

from gitmem.citations.staleness import stale_numbers
from gitmem.index.cache import View
from gitmem.model.lifecycle import may_supersede
from gitmem.reads.same_code import disagreements
from gitmem.tidy.duplicates import alike
from gitmem.tidy.finding import Finding, finding
from gitmem.writes.link import link


def alike_or_opposed(view: View) -> Iterator[Finding]:
    """The conflicts about code, then the other conflicts and duplicates. A pair comes once."""
    found = {frozenset(one.proposal.ids): one for one in _about_code(view)}
    yield from found.values()
    yield from (one for one in alike(view) if frozenset(one.proposal.ids) not in found)


def _about_code(view: View) -> Iterator[Finding]:
    pairs = list(disagreements(view))
    stale = stale_numbers(view, [row.number for pair in pairs for row in pair[:2]])
    for stays, goes, says in pairs:
        which = "the newer"
        if stays.number in stale and goes.number not in stale:
            stays, goes, says, which = goes, stays, (says[1], says[0]), "the one that is not stale"
        if may_supersede(stays.scope, goes.scope):  # A narrower scope may differ on purpose.
            contrast = f"{stays.id} says '{says[0]}' and {goes.id} says '{says[1]}'"
            action = f"Let {which}, {stays.id}, supersede {goes.id}."
            supersede = partial(link, name=stays.id, relation="supersedes", other=goes.id)
            reason = f"They cite the same code, but {contrast}."
            yield finding("conflict", [stays, goes], reason, action, supersede)
