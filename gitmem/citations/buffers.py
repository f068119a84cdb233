"""Where cited code stands in a file that is being edited, before it is saved."""

import os
from contextlib import suppress
from typing import NamedTuple

from gitmem.citations import guessing
from gitmem.citations.branches.holding import Holder
from gitmem.citations.confirming import renewed
from gitmem.citations.judging import in_own_file
from gitmem.citations.pins import pin_of
from gitmem.citations.resources import Target
from gitmem.citations.roots import BadCitation, CodeRoot, Roots
from gitmem.citations.selecting import lines_named
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdicts import cited_target
from gitmem.citations.why import JudgedCitation, held_at
from gitmem.index.cache import View
from gitmem.model.vocabulary import ELSEWHERE


class BufferCitation(NamedTuple):
    number: int
    resource: str
    state: str
    saved_state: str
    """The state as the file is on disk."""
    first: int | None
    last: int | None
    whole_file: bool
    holder: Holder | None
    """Set if the memory holds here only because another branch differs."""


def cited_in(view: View, file: str, text: str) -> list[BufferCitation]:
    """The citations of the file at this absolute path, located in its unsaved `text`."""
    roots = Roots(view.layout)
    root = roots.seen_from(os.path.realpath(os.path.dirname(file)))
    path = root and root.relative(file)
    if not (root and path):
        return []
    buffer = SourceFile(path, text.encode(errors="replace"))
    located = []
    found, holders = held_at(view, roots, root, path)
    for cited in (one for one in found if one.verdict.state != ELSEWHERE):
        target = cited_target(cited.citation) or Target(path)
        state, first, last = _locate(root, cited, target, buffer)
        common = cited.citation.number, cited.citation.resource, state, cited.verdict.state
        is_whole, holder = not (target.lines or target.symbol), holders.get(cited.citation.number)
        located.append(BufferCitation(*common, first, last, is_whole, holder))
    return located


def _locate(
    root: CodeRoot, cited: JudgedCitation, target: Target, buffer: SourceFile
) -> tuple[str, int | None, int | None]:
    state = cited.verdict.state
    if state in ("unpinned", "unchecked"):
        with suppress(BadCitation):
            return state, *lines_named(buffer, target)
        return state, None, None
    pin = pin_of(cited.citation.entry)
    if not (pin.strict or in_own_file(target, pin, buffer)):
        pin = renewed(root, {0: (target.path, pin)}).get(0, pin)
    # A match in another file is only a copy, unless the code is known to have moved there.
    is_cited_file = target.path == buffer.path
    found = in_own_file(target, pin, buffer) if is_cited_file or state == "moved" else None
    if found and found.place:
        return found.state if is_cited_file else "moved", found.place.first, found.place.last
    place = guessing.in_cited_file(pin, buffer)
    return ("changed", place.first, place.last) if place else ("gone", None, None)
