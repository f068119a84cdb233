"""Judges the citations of the files that an `EditWatch` saw change."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import copy
from typing import NamedTuple

from gitmem.citations.branches.descent import all_successors
from gitmem.citations.branches.here import holders_of
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.shown import digests_of
from gitmem.citations.staleness import staleness_of
from gitmem.citations.verdicts import CitationVerdict, cited_path, verdicts_of
from gitmem.delivery.edits.watched import Watched, stamp_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Citation
from gitmem.model.vocabulary import is_pinned

_FEW_FILES = 5


class Stale(NamedTuple):
    """A memory's stale citations by their digests, and the files that it cites."""

    digests: list[str]
    paths: list[str]


def check(
    view: View, before: Watched, store: str, doubtful: set[str], edited: Collection[str] | None
) -> tuple[Watched, dict[str, Stale]]:
    """The watch brought up to date, and the memories whose code became stale, by id.

    `store` is the store's stamp, and `doubtful` has the watched files that changed.
    """
    roots = Roots(view.layout)
    now = Watched(**{key: copy(value) for key, value in vars(before).items()})
    now.store = store
    if (root := roots.here) is None:
        return now, {}
    project = roots.project_of(root)
    doubtful = doubtful.union(*(before.moved.get(path, ()) for path in doubtful))
    if store == before.store and len(doubtful) <= _FEW_FILES:
        every = view.catalogue.citations_naming(map(posixpath.basename, doubtful))
    else:
        every = view.catalogue.citations()
    citations = [
        one
        for one in every
        if is_pinned(one.entry) and one.entry.get("project", project) == project
    ]
    paths = list(map(cited_path, citations))
    unwatched = set(paths) - before.stamps.keys()
    now.root, looked_at = root.folder, doubtful | unwatched
    now.stamps |= {path: stamp_of(root.file(path)) for path in looked_at}
    wanted = {one.number for one, path in zip(citations, paths, strict=True) if path in looked_at}
    for path in doubtful:
        now.stale.pop(path, None)
    found: dict[str, Stale] = {}
    recent: set[str] | None = None
    for memory_id, own_paths, judged in _as_they_hold(view, roots, wanted):
        digests, is_news = digests_of(judged), False
        for (citation, verdict), digest in zip(judged, digests, strict=True):
            path = cited_path(citation)
            places = {path, verdict.path or path} if verdict.root == root else set()
            for place in places - set(own_paths):
                now.stamps.setdefault(place, stamp_of(root.file(place)))
                now.moved[place] = sorted({*now.moved.get(place, ()), *own_paths})
            # Its other files may have changed too. They are judged when they are looked at.
            if not digest or (places.isdisjoint(looked_at) and places <= before.stamps.keys()):
                continue
            now.stale[path] = sorted({*now.stale.get(path, ()), digest})
            if verdict.minor or digest in before.stale.get(path, ()):
                continue
            if places.isdisjoint(doubtful) and recent is None:
                recent = _recently_changed(root, before, unwatched, edited)
            is_news |= not places.isdisjoint(doubtful | (recent or set()))
        if is_news:
            found[memory_id] = Stale([one for one in digests if one], own_paths)
    return now, found


def still_stale(view: View, ids: list[str]) -> list[str]:
    """Those of these memories that are stale by more than a minor change."""
    rows = [row for row in map(view.catalogue.get, ids) if row]
    is_minor = staleness_of(view, [row.number for row in rows])
    return [row.id for row in rows if is_minor.get(row.number) is False]


def _as_they_hold(
    view: View, roots: Roots, numbers: set[int]
) -> Iterator[tuple[str, list[str], list[tuple[Citation, CitationVerdict]]]]:
    """For each memory that holds here: its id, the files that lead to it, and its verdicts."""
    rows = view.catalogue.numbered(numbers)
    rows |= view.catalogue.numbered(all_successors(view, rows.values()) - numbers)
    citations = view.catalogue.citations(rows)
    verdicts = verdicts_of(view, citations, roots)
    instead = holders_of(view, citations, roots, verdicts)
    by_memory = defaultdict(list)
    for pair in zip(citations, verdicts, strict=True):
        by_memory[pair[0].number].append(pair)
    for number, judged in by_memory.items():
        paths = sorted({cited_path(one) for one, _ in judged if is_pinned(one.entry)})
        for holder in instead.get(number, ()):
            yield holder.row.id, paths, list(zip(holder.citations, holder.verdicts, strict=True))
        if number not in instead and not rows[number].inactive:
            yield rows[number].id, paths, judged


def _recently_changed(
    root: CodeRoot, before: Watched, paths: set[str], edited: Collection[str] | None
) -> set[str]:
    """Which of these files, that were not watched until now, the agent has likely changed."""
    if edited is not None:
        return {path for file in edited if (path := root.relative(file))}
    if before.time:
        files = ((path, root.file(path)) for path in paths)
        return {
            p for p, f in files if not os.path.exists(f) or os.stat(f).st_ctime_ns > before.time
        }
    from gitmem.vcs.file_versions import paths_changed_since
    from gitmem.vcs.program import Git

    return set(paths_changed_since(Git(root.folder), "HEAD") or ())
