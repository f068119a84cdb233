"""Resolves Python imports: in the folders above the file's package, else by a unique name."""

import posixpath
import sys
from collections import defaultdict
from functools import cached_property

from gitmem.model.ids import folder_of, last_segment
from gitmem.source_index.linking.meanings import (
    AMBIGUOUS,
    EXTERNAL,
    NO_FILE,
    File,
    Meaning,
    Namespace,
)
from gitmem.source_index.linking.systems.base import ModuleSystem, folders_above


class Python(ModuleSystem):
    self_names = ("self", "cls")

    def locate(self, file: File, name: str) -> Meaning:
        dots = name[: len(name) - len(name.lstrip("."))]
        first, *rest = [step for step in (dots, *name.split(".")) if step] or [""]
        found = self._start(file, first)
        for step in rest:
            if isinstance(found, Namespace):
                # A folder with no `__init__.py` may be one part of a dependency's namespace.
                is_shared = found.unit.endswith("/") and not dots
                found = self.submodule(found, step) or (EXTERNAL if is_shared else NO_FILE)
        return found

    def _start(self, file: File, name: str) -> Meaning:
        if name.startswith("."):
            up = [".."] * (len(name) - 1)
            folder = posixpath.normpath(posixpath.join(folder_of(file.path), *up))
            return self._package(folder) or (NO_FILE if ".." in folder else Namespace(f"{folder}/"))
        if name == self.manifests.root_name and (root := self._package(".")):
            return root
        tops = [folder for folder in folders_above(file.path) if not self._package(folder or ".")]
        if name in sys.stdlib_module_names:
            return (self._module(posixpath.join(tops[0], name)) if tops else None) or EXTERNAL
        near = [posixpath.join(top, inside, name) for top in tops for inside in ("", "src")]
        far = self._packages_by_name.get(name, [])
        for path in (*near, *(far if len(far) == 1 else ())):
            if module := self._module(path):
                return module
        bare = next((Namespace(f"{path}/") for path in near if path in self._folders), None)
        return bare or (AMBIGUOUS if far else EXTERNAL)

    def submodule(self, parent: Namespace, name: str) -> Meaning | None:
        if last_segment(parent.unit) not in ("", "__init__.py", "__init__.pyi"):
            return None
        path = posixpath.normpath(posixpath.join(folder_of(parent.unit), name))
        return self._module(path) or (Namespace(f"{path}/") if path in self._folders else None)

    def _module(self, path: str) -> Namespace | None:
        return self._package(path) or self.first_of([f"{path}.py", f"{path}.pyi"])

    def _package(self, folder: str) -> Namespace | None:
        return self.first_of([f"{folder}/__init__.py", f"{folder}/__init__.pyi"])

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.files for folder in folders_above(path)}

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for folder in self._folders:
            if folder and self._package(folder) and not self._package(folder_of(folder) or "."):
                packages[last_segment(folder)].append(folder)
        return packages
