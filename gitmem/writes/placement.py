"""Where a new memory's file goes."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, count

from gitmem.index.cache import View
from gitmem.model.dates import iso
from gitmem.model.ids import EXTENSION, fold, id_of, last_segment, name_key
from gitmem.model.links import Rule
from gitmem.model.slugs import MAX_SLUG_BYTES, fault_in_id, numbered, slugify
from gitmem.vcs.layout import names_in

# Each commit stores its folders' listings anew, so big folders make history grow fast.
FOLDER_CAPACITY = 500
_RESERVED = ("index", "log", "readme")
_COMFORTABLE_BYTES = 60
_DEEPEST = 20
_LONGEST_PATH = 1000


def new_path(view: View, kind: str, title: str, now: int) -> str:
    return Placement(view, now).new_path(kind, title)


class Placement:
    """Gives paths to the new memories of one operation, no two of them alike."""

    def __init__(self, view: View, now: int) -> None:
        self._view = view
        self._month, self._day = iso(now)[:7], iso(now)[8:10]
        self._files_before = cache(view.catalogue.files_in)
        self._files_added: Counter[str] = Counter()
        self._listings: dict[str, dict[str, str]] = {}
        self._taken: set[str] = set()
        """The name keys of the slugs and the ids that were given out."""
        self._numbers: dict[str, Iterator[int]] = {}

    def new_path(self, kind: str, title: str) -> str:
        """`TYPE/SLUG.md`, or a dated folder below once that is full."""
        top = self._folder("", slugify(kind, "note")).rstrip("/")
        folder = next(
            one
            for one in self._folders(top)
            if self._files_before(one) + self._files_added[one] < FOLDER_CAPACITY
        )
        first = slugify(title, "memory", _COMFORTABLE_BYTES if title.isascii() else MAX_SLUG_BYTES)
        slugs = chain([first], self._numbered(slugify(title, "memory", _COMFORTABLE_BYTES)))
        slug = next(
            one for one in slugs if self._is_unused(one) and self._is_free(f"{folder}/{one}")
        )
        self._files_added[folder] += 1
        self._taken.add(name_key(slug))
        return f"{folder}/{slug}{EXTENSION}"

    def path_like(self, wanted: str, may_return: Callable[[str], bool]) -> str:
        """The path that a file had elsewhere, made legal and free. It cannot leave the store.

        An id from history is given again only if `may_return` says so.
        """
        segments = [one for one in wanted[: -len(EXTENSION)].split("/") if one.strip(".")]
        is_long = len(segments) > _DEEPEST or len(wanted.encode(errors="replace")) > _LONGEST_PATH
        *above, name = map(_legal, (segments[-1:] if is_long else segments) or [""])
        folder = ""
        for segment in above:
            folder = self._folder(folder, segment)

        def is_available(stem: str) -> bool:
            key = name_key(stem)
            holders = [id_ for rule, id_ in self._view.catalogue.names(key) if rule == Rule.ID]
            ever = self._view.history.ids_ever(last_segment(key))
            former = [id_ for id_ in ever if name_key(id_) == key and not may_return(id_)]
            return not (key in self._taken or holders or former) and self._is_free(stem)

        stems = chain([folder + name], self._numbered(folder + slugify(name, "memory", 200)))
        path = next(filter(is_available, stems)) + wanted[-len(EXTENSION) :]
        self._taken.add(name_key(id_of(path)))
        return path

    def _folder(self, parent: str, name: str) -> str:
        """With a final slash. On a disk that ignores case, `fact/` and `Fact/` are one folder."""
        if parent not in self._listings:
            names = names_in(self._view.layout.file(parent))
            self._listings[parent] = {fold(one): one for one in sorted(names, reverse=True)}
        return f"{parent}{self._listings[parent].setdefault(fold(name), name)}/"

    def _folders(self, top: str) -> Iterator[str]:
        yield top
        yield f"{top}/{self._month}"
        yield from numbered(f"{top}/{self._month}/{self._day}")

    def _numbered(self, stem: str) -> Iterator[str]:
        """Goes on from the last number given, so that many equal titles stay cheap."""
        return (f"{stem}-{number}" for number in self._numbers.setdefault(stem, count(2)))

    def _is_unused(self, slug: str) -> bool:
        """Unused in any folder and at any time, so that `[[slug]]` has one meaning for good."""
        key = name_key(slug)
        if key in _RESERVED or key in self._taken:
            return False
        named = any(rule in (Rule.ID, Rule.TAIL) for rule, _ in self._view.catalogue.names(key))
        return not (named or self._view.history.ids_ever(key))

    def _is_free(self, stem: str) -> bool:
        return not os.path.lexists(self._view.layout.file(stem + EXTENSION))


def _legal(segment: str) -> str:
    is_legal = segment.isprintable() and not fault_in_id(segment)
    return segment if is_legal else slugify(segment, "memory")
