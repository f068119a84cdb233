"""What differs between languages in finding a module, and in what files and methods can see."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from gitmem.source_index.linking.manifests import Manifests
from gitmem.source_index.linking.meanings import DefinedSymbol, File, Meaning, Namespace


class ModuleSystem:
    self_names: tuple[str, ...] = ()
    """What a method calls its own object or type."""
    sees_own_members = False
    """Whether a method may name its type's members without `this`."""
    calls_variables = True
    exports_imports = True
    """Whether other files see the names that a file imports."""

    def __init__(self, files: list[File], manifests: Manifests) -> None:
        self.files = {file.path: file for file in files}
        self.manifests = manifests
        self.units: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for file in files:
            file.unit = self.unit_of(file)
            self.units[file.unit] += (file.path,)

    def unit_of(self, file: File) -> str:
        return file.path

    def locate(self, file: File, name: str) -> Meaning:
        """The module that a file imports by this name."""
        raise NotImplementedError

    def submodule(self, parent: Namespace, name: str) -> Meaning | None:
        return None

    def implicit(self, file: File, namespace: str, name: str) -> Meaning | None:
        """The meaning of a name that is neither declared nor imported, such as Rust's `crate`."""
        return None

    def nearest(self, file: File, symbols: list[DefinedSymbol]) -> list[DefinedSymbol]:
        """Of definitions of one name in several files, those that this file may mean."""
        return symbols

    def first_of(self, paths: Iterable[str]) -> Namespace | None:
        found = (path for path in map(posixpath.normpath, paths) if path in self.files)
        return next((Namespace(self.files[path].unit, "", (path,)) for path in found), None)


def folders_above(path: str) -> list[str]:
    """The folders that hold a file, the nearest first and the root, which is empty, last."""
    steps = path.split("/")
    return ["/".join(steps[:end]) for end in range(len(steps) - 1, -1, -1)]
