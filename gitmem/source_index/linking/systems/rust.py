"""Rust: modules follow the folders, and `Cargo.toml` names a workspace's crates."""

import posixpath

from gitmem.model.ids import folder_of, last_segment
from gitmem.source_index.linking.meanings import NO_FILE, File, Meaning, Namespace, outer_name
from gitmem.source_index.linking.systems.base import ModuleSystem
from gitmem.source_index.syntax.outline import THIS_MODULE


class Rust(ModuleSystem):
    self_names = ("self", "Self")
    _FOLDER_MODULES = ("mod.rs", "lib.rs", "main.rs")

    def locate(self, file: File, name: str) -> Meaning:
        folders = (file.path.removesuffix(".rs"), folder_of(file.path) or ".")
        paths = (f"{one}/{name}{end}" for one in folders for end in (".rs", "/mod.rs"))
        return self.first_of(paths) or NO_FILE

    def submodule(self, parent: Namespace, name: str) -> Meaning | None:
        """Find a submodule by file name alone, so that one declared in a macro is found too."""
        if name == "super":
            return self.implicit(self.files[parent.unit], parent.prefix, name)
        is_folder = last_segment(parent.unit) in self._FOLDER_MODULES
        folder = (folder_of(parent.unit) or ".") if is_folder else parent.unit.removesuffix(".rs")
        return self.first_of([f"{folder}/{name}.rs", f"{folder}/{name}/mod.rs"])

    def implicit(self, file: File, namespace: str, name: str) -> Meaning | None:
        if name == THIS_MODULE or (name == "super" and namespace):
            return Namespace(file.unit, outer_name(namespace) if name == "super" else namespace)
        if name == "super":
            return self._parent(file.path) or NO_FILE
        if name == "crate":
            root = Namespace(file.unit, "", (file.path,))
            while parent := self._parent(root.unit):
                root = parent
            return root
        library = self.manifests.crates.get(name)
        return self.first_of([library]) if library else None

    def _parent(self, path: str) -> Namespace | None:
        if last_segment(path) in self._FOLDER_MODULES[1:]:
            return None
        folder = folder_of(path.removesuffix("/mod.rs")) or "."
        owners = (f"{folder}.rs", *(f"{folder}/{name}" for name in self._FOLDER_MODULES))
        return self.first_of(owner for owner in owners if posixpath.normpath(owner) != path)
