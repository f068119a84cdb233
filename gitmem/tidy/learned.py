"""Proposes what `learn` would not do unasked: let a later session supersede a reviewed memory."""

from collections.abc import Iterator
from functools import partial

from gitmem.digests.outcomes import standing_lessons
from gitmem.index.cache import View
from gitmem.tidy.finding import Finding, finding
from gitmem.writes.link import link


def supersessions(view: View) -> Iterator[Finding]:
    for lesson, newer in standing_lessons(view):
        for name in () if newer.inactive else lesson.replaces:
            older = view.catalogue.get(view.history.latest_name(name))
            if older and not older.inactive:
                reason = f"A later session contradicts {older.id}, which a person reviewed."
                action = f"Let the newer, {newer.id}, supersede {older.id}."
                supersede = partial(link, name=newer.id, relation="supersedes", other=older.id)
                yield finding("conflict", [newer, older], reason, action, supersede)
