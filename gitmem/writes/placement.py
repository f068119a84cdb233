"""Where a new memory's file goes."""

import os
from collections.abc import Iterator
from itertools import count

from gitmem.index.cache import View
from gitmem.model.dates import iso
from gitmem.model.ids import EXTENSION, fold, name_key
from gitmem.model.links import Rule
from gitmem.model.slugs import MAX_SLUG_BYTES, slugify
from gitmem.vcs.layout import names_in

# Each commit stores its folders' listings anew, so big folders make history grow fast.
FOLDER_CAPACITY = 500
_RESERVED = ("index", "log", "readme")
_COMFORTABLE_BYTES = 60


def new_path(view: View, kind: str, title: str, now: int) -> str:
    top = slugify(kind, "note")
    # On a disk that ignores case, `fact/` beside `Fact/` would be the same folder.
    top = next((name for name in names_in(view.layout.root) if fold(name) == fold(top)), top)
    folder = next(
        one for one in _folders(top, now) if view.catalogue.files_in(one) < FOLDER_CAPACITY
    )
    paths = (f"{folder}/{slug}{EXTENSION}" for slug in _slugs(title) if _is_unused(view, slug))
    return next(path for path in paths if not os.path.lexists(view.layout.file(path)))


def _folders(top: str, now: int) -> Iterator[str]:
    month, day = iso(now)[:7], iso(now)[8:10]
    yield top
    yield f"{top}/{month}"
    yield f"{top}/{month}/{day}"
    yield from (f"{top}/{month}/{day}-{number}" for number in count(2))


def _slugs(title: str) -> Iterator[str]:
    yield slugify(title, "memory", _COMFORTABLE_BYTES if title.isascii() else MAX_SLUG_BYTES)
    for number in count(2):
        yield f"{slugify(title, 'memory', _COMFORTABLE_BYTES)}-{number}"


def _is_unused(view: View, slug: str) -> bool:
    """Unused in any folder and at any time, so that `[[slug]]` has one meaning for good."""
    key = name_key(slug)
    named = any(rule in (Rule.ID, Rule.TAIL) for rule, _ in view.catalogue.names(key))
    return not (key in _RESERVED or named or view.history.ids_ever(key))
