"""JavaScript and TypeScript: relative paths, `paths` of a tsconfig, and a workspace's packages."""

import posixpath
import re
from collections.abc import Iterator

from gitmem.model.ids import folder_of
from gitmem.source_index.linking.meanings import EXTERNAL, NO_FILE, File, Meaning, Namespace
from gitmem.source_index.linking.systems.base import ModuleSystem, folders_above


class EcmaScript(ModuleSystem):
    self_names = ("this",)
    _SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")

    def locate(self, file: File, name: str) -> Meaning:
        name = name.partition("?")[0]
        if name.startswith("."):
            is_asset = re.search(r"\.(json|s?css|less|svg|png|jpe?g|html|wasm|node|md)$", name)
            found = self._module(posixpath.join(folder_of(file.path), name))
            return found or (EXTERNAL if is_asset else NO_FILE)
        return next(filter(None, map(self._module, self._candidate_paths(file, name))), EXTERNAL)

    def _candidate_paths(self, file: File, name: str) -> Iterator[str]:
        for folder in folders_above(file.path):
            for pattern, target in self.manifests.path_aliases.get(folder and f"{folder}/", ()):
                if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), name):
                    yield target.replace("*", found[1]) if "*" in pattern else target
        package = re.match(r"(@[^/]+/[^/]+|[^/]+)/?(.*)", name)
        if package and package[1] in self.manifests.packages:
            folder, main = self.manifests.packages[package[1]]
            inside = package[2] or "index"
            yield from (f"{folder}src/{inside}", folder + (package[2] or main), folder + inside)

    def _module(self, path: str) -> Namespace | None:
        # TypeScript imports a `.ts` file by the name that it has once compiled.
        stem = re.sub(r"\.[cm]?jsx?$", "", path)
        stems = (stem, f"{path or '.'}/index")
        return self.first_of([path, *(one + suffix for one in stems for suffix in self._SUFFIXES)])
