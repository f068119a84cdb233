"""Rust: modules follow the folders, and `Cargo.toml` names a workspace's crates."""

import posixpath
from functools import cached_property

from gitmem.indexed.linking.meanings import (
    NO_FILE,
    File,
    Meaning,
    Space,
    outer_name,
)
from gitmem.indexed.linking.systems.base import System
from gitmem.indexed.syntax.outline import THIS_MODULE
from gitmem.model.ids import folder_of, last_segment


class Rust(System):
    own_names = ("self", "Self")
    _FOLDER_MODULES = ("mod.rs", "lib.rs", "main.rs")

    def locate(self, file: File, name: str) -> Meaning:
        folders = (file.path.removesuffix(".rs"), folder_of(file.path) or ".")
        return (
            self.first_of(f"{one}/{name}{end}" for one in folders for end in (".rs", "/mod.rs"))
            or NO_FILE
        )

    def below(self, space: Space, name: str) -> Meaning | None:
        """Also finds a module that is declared inside a macro."""
        if name == "super":
            return self.unbound(self.files[space.unit], space.prefix, name)
        is_folder = last_segment(space.unit) in self._FOLDER_MODULES
        folder = (folder_of(space.unit) or ".") if is_folder else space.unit.removesuffix(".rs")
        return self.first_of([f"{folder}/{name}.rs", f"{folder}/{name}/mod.rs"])

    def unbound(self, file: File, namespace: str, name: str) -> Meaning | None:
        if name == THIS_MODULE or (name == "super" and namespace):
            return Space(file.unit, outer_name(namespace) if name == "super" else namespace)
        if name == "super":
            return self._parent(file.path) or NO_FILE
        if name == "crate":
            root = Space(file.unit, "", (file.path,))
            while parent := self._parent(root.unit):
                root = parent
            return root
        return self.first_of([self._crates[name]]) if name in self._crates else None

    def _parent(self, path: str) -> Space | None:
        if last_segment(path) in self._FOLDER_MODULES[1:]:
            return None
        folder = folder_of(path.removesuffix("/mod.rs")) or "."
        owners = (f"{folder}.rs", *(f"{folder}/{name}" for name in self._FOLDER_MODULES))
        return self.first_of(owner for owner in owners if posixpath.normpath(owner) != path)

    @cached_property
    def _crates(self) -> dict[str, str]:
        return self.manifests.crates()
