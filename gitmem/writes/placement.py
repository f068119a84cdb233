"""Chooses the path of a new memory, and checks that a wanted id is legal and free."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, count

from gitmem.errors import Conflict, InvalidInput
from gitmem.files import names_in
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.dates import iso
from gitmem.model.ids import EXTENSION, fold, id_of, last_segment, name_key
from gitmem.model.links import Rule
from gitmem.model.slugs import MAX_SLUG_BYTES, fault_in_id, numbered, slugify
from gitmem.reads.names import ids_now

# Each commit stores its folders' listings anew, so big folders make history grow fast.
FOLDER_CAPACITY = 500
_RESERVED = ("index", "log", "readme")
_COMFORTABLE_BYTES = 60
_DEEPEST = 20
_LONGEST_PATH = 1000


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
        """A legal, free path inside the store that is as close to `wanted` as possible.

        An id that history knows is reused only if `may_return(id)` is true.
        """
        segments = [one for one in wanted[: -len(EXTENSION)].split("/") if one.strip(".")]
        is_long = len(segments) > _DEEPEST or len(wanted.encode(errors="replace")) > _LONGEST_PATH
        *above, name = map(_legal, (segments[-1:] if is_long else segments) or [""])
        folder = ""
        for segment in above:
            folder = self._folder(folder, segment)

        def is_available(stem: str) -> bool:
            key = name_key(stem)
            ever = self._view.history.ids_ever(last_segment(key))
            former = [id_ for id_ in ever if name_key(id_) == key and not may_return(id_)]
            is_taken = key in self._taken or former or ids_now(self._view, key)
            return not is_taken and self._is_free(stem)

        stems = chain([folder + name], self._numbered(folder + slugify(name, "memory", 200)))
        path = next(filter(is_available, stems)) + wanted[-len(EXTENSION) :]
        self._taken.add(name_key(id_of(path)))
        return path

    def _folder(self, parent: str, name: str) -> str:
        """The path of a subfolder, with a final slash.

        If it exists in another case, that spelling is used, as some disks ignore case.
        """
        if parent not in self._listings:
            names = names_in(self._view.layout.file(parent))
            self._listings[parent] = {fold(one): one for one in reversed(names)}
        return f"{parent}{self._listings[parent].setdefault(fold(name), name)}/"

    def _folders(self, top: str) -> Iterator[str]:
        yield top
        yield f"{top}/{self._month}"
        yield from numbered(f"{top}/{self._month}/{self._day}")

    def _numbered(self, stem: str) -> Iterator[str]:
        """`stem-2`, `stem-3` and so on, resuming at the last number so that repeats stay cheap."""
        return (f"{stem}-{number}" for number in self._numbers.setdefault(stem, count(2)))

    def _is_unused(self, slug: str) -> bool:
        """Whether no memory in any folder ever had this slug, so `[[slug]]` keeps one meaning."""
        key = name_key(slug)
        if key in _RESERVED or key in self._taken:
            return False
        named = any(rule in (Rule.ID, Rule.TAIL) for rule, _ in self._view.catalogue.names(key))
        return not (named or self._view.history.ids_ever(key))

    def _is_free(self, stem: str) -> bool:
        return not os.path.lexists(self._view.layout.file(stem + EXTENSION))


def checked_id(name: str) -> str:
    if fault := fault_in_id(name):
        hint = "Give a path inside the store, such as decision/retry-policy."
        raise InvalidInput(f"'{name}' cannot be an id: {fault}", hint)
    return name


def require_available(view: View, new_id: str, row: Row | None) -> None:
    """Refuse an id that is taken. `row` is the memory of this store that would get it."""
    key, path = name_key(new_id), new_id + EXTENSION
    own_id = row and row.id
    if holders := [id_ for id_ in ids_now(view, key) if id_ != own_id]:
        raise Conflict(f"{holders[0]} exists", "Choose another name.", code="name-taken")
    only_case_changes = row and name_key(row.id) == key and not view.catalogue.get(new_id)
    if not only_case_changes and os.path.lexists(view.layout.file(path)):
        raise Conflict(f"{path} exists", "Choose another name.", code="name-taken")
    earlier = [id_ for id_ in view.history.ids_ever(last_segment(key)) if name_key(id_) == key]
    # A memory that comes back from another store may have its id again.
    if row and any(view.history.latest_name(id_) != own_id for id_ in earlier if id_ != own_id):
        hint = "Old links and history would lead to the wrong memory. Choose another name."
        raise Conflict(f"{new_id} was the id of another memory", hint, code="name-taken")


def _legal(segment: str) -> str:
    is_legal = segment.isprintable() and not fault_in_id(segment)
    return segment if is_legal else slugify(segment, "memory")
