"""Python: a module is found from the folders above the file's package, or as the only one."""

import posixpath
import sys
from collections import defaultdict
from functools import cached_property

from gitmem.indexed.linking.meanings import (
    AMBIGUOUS,
    NO_FILE,
    OUTSIDE,
    File,
    Meaning,
    Space,
)
from gitmem.indexed.linking.systems.base import System, upward
from gitmem.model.ids import folder_of, last_segment


class Python(System):
    own_names = ("self", "cls")

    def locate(self, file: File, name: str) -> Meaning:
        dots = name[: len(name) - len(name.lstrip("."))]
        first, *rest = [step for step in (dots, *name.split(".")) if step] or [""]
        found = self._start(file, first)
        for step in rest:
            if isinstance(found, Space):
                # A folder with no `__init__.py` may be one part of a dependency's namespace.
                is_shared = found.unit.endswith("/") and not dots
                found = self.below(found, step) or (OUTSIDE if is_shared else NO_FILE)
        return found

    def _start(self, file: File, name: str) -> Meaning:
        if name.startswith("."):
            folder = posixpath.normpath(
                posixpath.join(folder_of(file.path), *[".."] * len(name[1:]))
            )
            return self._package(folder) or (NO_FILE if ".." in folder else Space(f"{folder}/"))
        if name == self.manifests.root_name and (root := self._package(".")):
            return root
        tops = [folder for folder in upward(file.path) if not self._package(folder or ".")]
        if name in sys.stdlib_module_names:
            return (self._module(posixpath.join(tops[0], name)) if tops else None) or OUTSIDE
        near = [posixpath.join(top, inside, name) for top in tops for inside in ("", "src")]
        far = self._packages_by_name.get(name, [])
        for path in (*near, *(far if len(far) == 1 else ())):
            if module := self._module(path):
                return module
        bare = next((Space(f"{path}/") for path in near if path in self._folders), None)
        return bare or (AMBIGUOUS if far else OUTSIDE)

    def below(self, space: Space, name: str) -> Meaning | None:
        if last_segment(space.unit) not in ("", "__init__.py", "__init__.pyi"):
            return None
        path = posixpath.normpath(posixpath.join(folder_of(space.unit), name))
        return self._module(path) or (Space(f"{path}/") if path in self._folders else None)

    def _module(self, path: str) -> Space | None:
        return self._package(path) or self.first_of([f"{path}.py", f"{path}.pyi"])

    def _package(self, folder: str) -> Space | None:
        return self.first_of([f"{folder}/__init__.py", f"{folder}/__init__.pyi"])

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.files for folder in upward(path)}

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for folder in self._folders:
            if folder and self._package(folder) and not self._package(folder_of(folder) or "."):
                packages[last_segment(folder)].append(folder)
        return packages
