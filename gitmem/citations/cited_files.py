"""Remembers which files of a checkout hold cited code: most that an agent opens hold none.

The list stays true while the store, the checked-out commit and the listed files are as they were.
Code that was not found may also turn up in any file that has changed since.
"""

import os
import time

from gitmem.citations.cache_file import keep_findings, kept_findings
from gitmem.citations.roots import CodeRoot, Roots
from gitmem.citations.verdicts import cited_path
from gitmem.citations.why import held_at
from gitmem.files import file_stamp
from gitmem.index.cache import View
from gitmem.index.scan import clock_grain


def may_be_cited(view: View, roots: Roots, root: CodeRoot, path: str) -> bool:
    """False only if `cited_at` would find nothing in this file."""
    key = f"cited files {root.folder}"
    state = [view.catalogue.state().get("generation"), root.repository.head_stamp()]
    kept_state, made, stamps, is_any_lost = kept_findings(view, [key]).get(key, (None, 0, {}, True))
    if path in stamps and kept_state == state:
        return True
    is_current = kept_state == state and stamps == _stamps(root, list(stamps))
    if is_current and (not is_any_lost or _is_older(root.file(path), made)):
        return False
    made, (found, _) = time.time_ns(), held_at(view, roots, root, ".")
    paths = {one.verdict.path or "" for one in found} | {cited_path(one.citation) for one in found}
    stamps = _stamps(root, sorted(paths - {""}))
    if all(_is_older(root.file(one), made) for one in stamps):
        is_any_lost = any(one.verdict.state not in ("fresh", "unpinned") for one in found)
        keep_findings(view, {key: [state, made, stamps, is_any_lost]})
    return path in stamps


def _stamps(root: CodeRoot, paths: list[str]) -> dict[str, str]:
    return {path: file_stamp(f"{root.folder}/{path}") for path in paths if "\0" not in path}


def _is_older(file: str, moment: int) -> bool:
    """Whether a file has surely not changed since a moment. One that is absent has not."""
    try:
        found = os.stat(file)
    except OSError:
        return True
    return max(found.st_ctime_ns, found.st_mtime_ns) + clock_grain(found.st_ctime_ns) < moment
