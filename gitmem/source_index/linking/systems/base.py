"""What differs between languages in finding a module, and in what files and methods can see."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from gitmem.indexed.linking.manifests import Manifests
from gitmem.indexed.linking.meanings import (
    File,
    Meaning,
    Space,
    Symbol,
)


class System:
    own_names: tuple[str, ...] = ()
    """What a method calls its own object or type."""
    sees_own_members = False
    """Whether a method may name its type's members alone."""
    calls_variables = True
    exports_imports = True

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

    def below(self, space: Space, name: str) -> Meaning | None:
        """A module within a package."""
        return None

    def unbound(self, file: File, namespace: str, name: str) -> Meaning | None:
        """A name that needs no import."""
        return None

    def nearest(self, file: File, symbols: list[Symbol]) -> list[Symbol]:
        """Of definitions of one name in several files, those that this file may mean."""
        return symbols

    def first_of(self, paths: Iterable[str]) -> Space | None:
        found = (path for path in map(posixpath.normpath, paths) if path in self.files)
        return next((Space(self.files[path].unit, "", (path,)) for path in found), None)


def upward(path: str) -> list[str]:
    """The folders that hold a file, the nearest first and the root, which is empty, last."""
    steps = path.split("/")
    return ["/".join(steps[:end]) for end in range(len(steps) - 1, -1, -1)]
