"""Go: a folder is a package, and `go.mod` gives the path by which it is imported."""

from functools import cached_property

from gitmem.indexed.linking.meanings import (
    NO_FILE,
    OUTSIDE,
    File,
    Meaning,
    Space,
)
from gitmem.indexed.linking.systems.base import System
from gitmem.model.ids import folder_of


class Go(System):
    exports_imports = False

    def unit_of(self, file: File) -> str:
        return folder_of(file.path) + "\0test" * file.outline.package.endswith("_test")

    def locate(self, file: File, name: str) -> Meaning:
        for module, folder in self._modules:
            if f"{name}/".startswith(f"{module}/"):
                unit = (folder + name[len(module) + 1 :]).rstrip("/")
                paths = [path for path in self.units.get(unit, ()) if not path.endswith("_test.go")]
                return Space(unit, "", tuple(paths)) if paths else NO_FILE
        return OUTSIDE

    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        return sorted(self.manifests.go_modules().items(), reverse=True)
