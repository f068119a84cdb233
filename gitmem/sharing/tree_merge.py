"""Merges two commits' files by meaning. It always has a result, and touches no working file.

An edit beats a delete and follows a move. Where two files want one name, theirs keeps it, since
others may know it by that name already, and ours takes a free one.
"""

import posixpath
from collections import defaultdict
from functools import cached_property
from itertools import count
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.model.ids import fold, id_of, is_memory_path
from gitmem.sharing.moves import moves_between
from gitmem.vcs.contents import checked_out
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.program import Git
from gitmem.vcs.trees import Entry, differences, paths_in, write_blob


class File(NamedTuple):
    path: str
    entry: Entry


class TreeMerge:
    """`changes` turn our tree into the merged one."""

    def __init__(self, layout: Layout, git: Git, base: str | None, ours: str, theirs: str) -> None:
        self.changes: dict[str, Entry | None] = {}
        self.conflicts: dict[str, list[str]] = defaultdict(list)
        self.displaced: dict[str, str] = {}
        """The new path of each of our files that had to give up its name."""
        self.moves: dict[str, str] = {}
        """From each name that a side may have linked to, to the memory's name in the result."""
        self._layout, self._git, self._tips = layout, git, (ours, theirs)
        self._base = base
        self._ours, self._theirs = (differences(git, base, tip) for tip in self._tips)
        self._placed: list[tuple[File, str | None]] = []
        self._merge()

    def _merge(self) -> None:
        ours, theirs = self._ours, self._theirs
        contested = {path: old for path, (old, _) in ours.items() if old and path in theirs}
        our_moves, their_moves = (
            moves_between(self._git, self._base, tip, side) if self._base else {}
            for tip, side in zip(self._tips, (ours, theirs), strict=True)
        )
        ends = {old: their_moves.get(old, new) for old, new in our_moves.items()} | their_moves
        self.moves = ends | {new: ends[old] for old, new in our_moves.items() if new != ends[old]}
        mine, other = ({p: one.after for p, one in side.items()} for side in (ours, theirs))
        for path, old in contested.items():
            our_path, their_path = our_moves.get(path, path), their_moves.get(path, path)
            our_entry, their_entry = mine.pop(our_path), other.pop(their_path)
            self.changes[our_path] = None
            self._merge_one(
                File(path, old),
                our_entry and File(our_path, our_entry),
                their_entry and File(their_path, their_entry),
            )
        for path, entry in other.items():
            if entry is None:
                self.changes[path] = None
            elif (twin := mine.get(path)) and self._join(path, twin, entry):
                del mine[path]
            else:
                self._placed.append((File(path, entry), None))
        self._placed += [(File(path, entry), path) for path, entry in mine.items() if entry]
        self._place_all()

    def _merge_one(self, base: File, ours: File | None, theirs: File | None) -> None:
        if ours is None or theirs is None:
            if kept := ours or theirs:
                self.conflicts[kept.path].append("file: deleted on one side, changed on the other")
                self._placed.append((kept, ours and ours.path))
            return
        path = ours.path if theirs.path == base.path else theirs.path
        if ours.path not in (base.path, path):
            self.conflicts[path].append(
                f"name: moved on both sides; the other name was {ours.path}"
            )
        merged = self._merged(path, base.entry, ours.entry, theirs.entry)
        is_only_our_name = merged and path != theirs.path
        self._placed.append(
            (File(path, merged or theirs.entry), path if is_only_our_name else None)
        )
        if merged is None:
            self._placed.append((File(path, ours.entry), path))

    def _join(self, path: str, ours: Entry, theirs: Entry) -> bool:
        """Make one file of two new ones with the same name, unless they are two things."""
        is_one = ours.blob == theirs.blob or path in (SETTINGS_FILE, ".gitignore", ".gitattributes")
        if not is_one and is_memory_path(path) and ours.is_file and theirs.is_file:
            from gitmem.sharing.file_merge import are_one_memory

            is_one = are_one_memory(self._read(path, ours), self._read(path, theirs))
        if merged := is_one and self._merged(path, None, ours, theirs):
            self._placed.append((File(path, merged), None))
        return bool(merged)

    def _merged(self, path: str, base: Entry | None, ours: Entry, theirs: Entry) -> Entry | None:
        if base == theirs:
            return ours
        if base == ours or ours.blob == theirs.blob:
            return theirs
        if not all(entry.is_file for entry in (base, ours, theirs) if entry):
            return None
        from gitmem.sharing.file_merge import merge_file

        merged = merge_file(path, *(self._read(path, entry) for entry in (base, ours, theirs)))
        if merged is None and path == SETTINGS_FILE:
            hint = "Nothing was merged. Mend it in the clone that broke it, and sync there."
            raise GitmemError(f"one side's {path} is not valid TOML", hint, code="bad-settings")
        if merged is None:
            return None
        self.conflicts[path] += merged.conflicts
        mode = ours.mode if base and base.mode == theirs.mode else theirs.mode
        return Entry(mode, write_blob(self._git, path, merged.text.encode()))

    def _place_all(self) -> None:
        """Theirs first. Names that differ only in case are one name on many disks."""
        theirs = [file for file, ours in self._placed if ours is None]
        taken = {fold(file.path) for file in theirs if self._is_new(file.path)}
        taken |= {file.path for file in theirs}
        folders = {folder for file, _ in self._placed for folder in _folders_of(file.path)}
        placed = {}
        for file, ours in self._placed:
            path, rival = file.path, False
            if ours is not None:
                self.changes.setdefault(ours, None)
                rival = path in taken or (self._is_new(path) and fold(path) in taken)
            if rival or path in folders:
                path = self._free_name(file.path)
                self.conflicts[path].append(name_was_taken(file.path))
                if ours is not None and self._ours.get(ours, (None, None))[1] == file.entry:
                    self.displaced[ours] = path
            placed[path] = file.entry
        for path, entry in placed.items():
            self.changes[path] = self._marked(path, entry) if self.conflicts.get(path) else entry
        self.conflicts = {path: said for path, said in self.conflicts.items() if said}

    def _is_new(self, path: str) -> bool:
        return any(path in side and not side[path].before for side in (self._ours, self._theirs))

    def _marked(self, path: str, entry: Entry) -> Entry:
        from gitmem.model.merging import with_conflicts
        from gitmem.sharing.file_merge import as_text

        text = as_text(self._read(path, entry)) if is_memory_path(path) and entry.is_file else None
        if text is None:
            return entry
        marked = with_conflicts(text, self.conflicts[path])
        return entry._replace(blob=write_blob(self._git, path, marked.encode()))

    def _free_name(self, path: str) -> str:
        stem, extension = posixpath.splitext(path)
        names = (f"{stem}-{number}{extension}" for number in count(2))
        name = next(name for name in names if fold(name) not in self._names_in_use)
        self._names_in_use.add(fold(name))
        return name

    @cached_property
    def _names_in_use(self) -> set[str]:
        paths = [*self._ours, *self._theirs, *paths_in(self._git, self._tips[0])]
        return {fold(name) for path in paths for name in (path, *_folders_of(path))}

    def _read(self, path: str, entry: Entry | None) -> bytes:
        return checked_out(self._git, self._layout, {path: entry.blob})[path] if entry else b""


def name_was_taken(path: str) -> str:
    name = id_of(path) if is_memory_path(path) else path
    return f"name: both sides used {name}, so this one was renamed"


def _folders_of(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
