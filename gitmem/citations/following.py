"""Lets a server notice edits to cited code, of which the store's watcher hears nothing."""

import os
from contextlib import suppress

from gitmem.citations.verdicts import CitationVerdict, verdicts_of
from gitmem.index.cache import View
from gitmem.model.vocabulary import STALE, is_pinned


def state_of_cited_code(view: View) -> object:
    """A value that changes with any citation's state or place, and with the text of stale code."""
    pinned = [one for one in view.catalogue.citations(None) if is_pinned(one.entry)]
    return [(one.state, one.now, _last_change(one)) for one in verdicts_of(view, pinned)]


def _last_change(verdict: CitationVerdict) -> int | None:
    if verdict.state in STALE and verdict.root and verdict.path:
        with suppress(OSError):
            return os.stat(os.path.join(verdict.root.folder, verdict.path)).st_ctime_ns
    return None
