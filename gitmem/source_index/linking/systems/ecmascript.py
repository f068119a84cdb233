"""JavaScript and TypeScript: relative paths, `paths` of a tsconfig, and a workspace's packages."""

import posixpath
import re
from collections.abc import Iterator

from gitmem.indexed.linking.manifests import Manifests
from gitmem.indexed.linking.meanings import (
    NO_FILE,
    OUTSIDE,
    File,
    Meaning,
    Space,
)
from gitmem.indexed.linking.systems.base import System, upward
from gitmem.model.ids import folder_of


class EcmaScript(System):
    own_names = ("this",)
    _SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")

    def __init__(self, files: list[File], manifests: Manifests) -> None:
        super().__init__(files, manifests)
        self._packages = manifests.packages()
        self._aliases = manifests.path_aliases()

    def locate(self, file: File, name: str) -> Meaning:
        name = name.partition("?")[0]
        if name.startswith("."):
            is_asset = re.search(r"\.(json|s?css|less|svg|png|jpe?g|html|wasm|node|md)$", name)
            found = self._module(posixpath.join(folder_of(file.path), name))
            return found or (OUTSIDE if is_asset else NO_FILE)
        return next(filter(None, map(self._module, self._meant(file, name))), OUTSIDE)

    def _meant(self, file: File, name: str) -> Iterator[str]:
        for folder in upward(file.path):
            for pattern, target in self._aliases.get(folder and f"{folder}/", ()):
                if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), name):
                    yield target.replace("*", found[1]) if "*" in pattern else target
        package = re.match(r"(@[^/]+/[^/]+|[^/]+)/?(.*)", name)
        if package and package[1] in self._packages:
            folder, main = self._packages[package[1]]
            inside = package[2] or "index"
            yield from (f"{folder}src/{inside}", folder + (package[2] or main), folder + inside)

    def _module(self, path: str) -> Space | None:
        # TypeScript imports a `.ts` file by the name that it has once compiled.
        stem = re.sub(r"\.[cm]?jsx?$", "", path)
        stems = (stem, f"{path or '.'}/index")
        return self.first_of([path, *(one + suffix for one in stems for suffix in self._SUFFIXES)])
