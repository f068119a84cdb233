"""Merges two commits' trees. A conflict never stops it, and it touches no working file.

An edit beats a delete and follows a move. If both sides use a path for different files, theirs
keeps it, since others may know it by that name already, and ours is renamed.
"""

import posixpath
from collections import defaultdict
from functools import cached_property
from itertools import count
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.model.ids import fold, is_memory_path
from gitmem.model.merging import with_conflicts
from gitmem.sharing.conflicts import DELETED_AND_CHANGED, moved_on_both_sides, name_was_taken
from gitmem.sharing.file_merge import are_one_memory, as_text, merge_file
from gitmem.sharing.moves import fates_between
from gitmem.vcs.contents import checked_out
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.program import Git
from gitmem.vcs.trees import TreeEntry, differences, paths_in, write_blob


class TreeFile(NamedTuple):
    path: str
    entry: TreeEntry


class TreeMerge:
    """The merge of two commits. `changes` turn our tree into the merged tree."""

    def __init__(self, layout: Layout, git: Git, base: str | None, ours: str, theirs: str) -> None:
        self.changes: dict[str, TreeEntry | None] = {}
        self.conflicts: dict[str, list[str]] = defaultdict(list)
        self.displaced: dict[str, str] = {}
        """The new path of each of our files that had to give up its name."""
        self.moves: dict[str, str] = {}
        """Maps each earlier path of a moved file, which links may still use, to its final path."""
        self._layout, self._git, self._tips = layout, git, (ours, theirs)
        self._base = base
        self._ours, self._theirs = (differences(git, base, tip) for tip in self._tips)
        self._files: list[tuple[TreeFile, str | None]] = []
        """Each merged file, with our path for it if it is to be renamed in a name clash."""
        self._merge()

    def _merge(self) -> None:
        ours, theirs = self._ours, self._theirs
        contested = {path: old for path, (old, _) in ours.items() if old and path in theirs}
        our_fates, their_fates = (
            fates_between(self._git, self._base, tip, side, contested) if self._base else {}
            for tip, side in zip(self._tips, (ours, theirs), strict=True)
        )
        mine, other = ({p: one.after for p, one in side.items()} for side in (ours, theirs))
        self.moves = _final_paths(_freed(our_fates, mine), _freed(their_fates, other))
        for path, old in contested.items():
            our_file, their_file = _take(mine, our_fates[path]), _take(other, their_fates[path])
            if our_file:
                self.changes[our_file.path] = None
            self._merge_one(TreeFile(path, old), our_file, their_file)
        for path, entry in other.items():
            if entry is None:
                self.changes[path] = None
            elif (our_entry := mine.get(path)) and self._join(path, our_entry, entry):
                del mine[path]
            else:
                self._files.append((TreeFile(path, entry), None))
        self._files += [(TreeFile(path, entry), path) for path, entry in mine.items() if entry]
        self._place_all()

    def _merge_one(self, base: TreeFile, ours: TreeFile | None, theirs: TreeFile | None) -> None:
        if ours is None or theirs is None:
            if kept := ours or theirs:
                self.conflicts[kept.path].append(DELETED_AND_CHANGED)
                self._files.append((kept, ours and ours.path))
            return
        path = ours.path if theirs.path == base.path else theirs.path
        if ours.path not in (base.path, path):
            self.conflicts[path].append(moved_on_both_sides(ours.path))
        merged = self._merge_contents(path, base.entry, ours.entry, theirs.entry)
        our_path = path if merged and path != theirs.path else None
        self._files.append((TreeFile(path, merged or theirs.entry), our_path))
        if merged is None:
            self._files.append((TreeFile(path, ours.entry), path))

    def _join(self, path: str, ours: TreeEntry, theirs: TreeEntry) -> bool:
        """Merge two new files of one name if they are the same thing. Gives whether it did."""
        is_one = ours.blob == theirs.blob or path in (SETTINGS_FILE, ".gitignore", ".gitattributes")
        if not is_one and is_memory_path(path) and ours.is_file and theirs.is_file:
            is_one = are_one_memory(self._read(path, ours), self._read(path, theirs))
        if merged := is_one and self._merge_contents(path, None, ours, theirs):
            self._files.append((TreeFile(path, merged), None))
        return bool(merged)

    def _merge_contents(
        self, path: str, base: TreeEntry | None, ours: TreeEntry, theirs: TreeEntry
    ) -> TreeEntry | None:
        if base == theirs:
            return ours
        if base == ours or ours.blob == theirs.blob:
            return theirs
        if not all(entry.is_file for entry in (base, ours, theirs) if entry):
            return None
        merged = merge_file(path, *(self._read(path, entry) for entry in (base, ours, theirs)))
        if merged is None and path == SETTINGS_FILE:
            hint = "Nothing was merged. Mend it in the clone that broke it, and sync there."
            raise GitmemError(f"one side's {path} is not valid TOML", hint, code="bad-settings")
        if merged is None:
            return None
        self.conflicts[path] += merged.conflicts
        mode = ours.mode if base and base.mode == theirs.mode else theirs.mode
        return TreeEntry(mode, write_blob(self._git, path, merged.text.encode()))

    def _place_all(self) -> None:
        """Give each file a path, theirs first. Names that differ only in case count as one."""
        theirs = [file for file, ours in self._files if ours is None]
        taken = {fold(file.path) for file in theirs if self._is_new(file.path)}
        taken |= {file.path for file in theirs}
        folders = {folder for file, _ in self._files for folder in _folders_of(file.path)}
        placed = {}
        for file, ours in self._files:
            path, is_taken = file.path, False
            if ours is not None:
                self.changes.setdefault(ours, None)
                is_taken = path in taken or (self._is_new(path) and fold(path) in taken)
            if is_taken or path in folders:
                path = self._free_name(file.path)
                self.conflicts[path].append(name_was_taken(file.path))
                if ours is not None and ours in self._ours and self._ours[ours].after == file.entry:
                    self.displaced[ours] = path
            placed[path] = file.entry
        for path, entry in placed.items():
            self.changes[path] = self._with_conflicts(path, entry)
        self.conflicts = {path: said for path, said in self.conflicts.items() if said}

    def _is_new(self, path: str) -> bool:
        return any(path in side and not side[path].before for side in (self._ours, self._theirs))

    def _with_conflicts(self, path: str, entry: TreeEntry) -> TreeEntry:
        must_mark = self.conflicts.get(path) and is_memory_path(path) and entry.is_file
        if not must_mark or (text := as_text(self._read(path, entry))) is None:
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

    def _read(self, path: str, entry: TreeEntry | None) -> bytes:
        return checked_out(self._git, self._layout, {path: entry.blob})[path] if entry else b""


def _take(entries: dict[str, TreeEntry | None], path: str | None) -> TreeFile | None:
    entry = entries.pop(path) if path else None
    return TreeFile(path, entry) if path and entry else None


def _freed(fates: dict[str, str | None], entries: dict[str, TreeEntry | None]) -> dict[str, str]:
    """One side's moves, other than those whose old name now means another file."""
    return {old: new for old, new in fates.items() if new and not entries[old]}


def _final_paths(ours: dict[str, str], theirs: dict[str, str]) -> dict[str, str]:
    ends = {old: theirs.get(old, new) for old, new in ours.items()} | theirs
    return ends | {new: ends[old] for old, new in ours.items() if new != ends[old]}


def _folders_of(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
