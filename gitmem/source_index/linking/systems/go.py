"""Go: a folder is a package, and `go.mod` gives the path by which it is imported."""

from gitmem.model.ids import folder_of
from gitmem.source_index.linking.meanings import EXTERNAL, NO_FILE, File, Meaning, Namespace
from gitmem.source_index.linking.systems.base import ModuleSystem


class Go(ModuleSystem):
    exports_imports = False

    def unit_of(self, file: File) -> str:
        folder = folder_of(file.path)
        return folder + "\0test" if file.outline.package.endswith("_test") else folder

    def locate(self, file: File, name: str) -> Meaning:
        for module, folder in self.manifests.go_modules:
            if f"{name}/".startswith(f"{module}/"):
                unit = (folder + name[len(module) + 1 :]).rstrip("/")
                paths = [path for path in self.units.get(unit, ()) if not path.endswith("_test.go")]
                return Namespace(unit, "", tuple(paths)) if paths else NO_FILE
        return EXTERNAL
