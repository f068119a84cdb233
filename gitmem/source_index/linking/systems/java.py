"""Java: a package is what its files declare, wherever they lie."""

from functools import cached_property

from gitmem.source_index.linking.meanings import EXTERNAL, File, Meaning, Namespace, names_outward
from gitmem.source_index.linking.systems.base import ModuleSystem
from gitmem.source_index.syntax.outline import qualified


class Java(ModuleSystem):
    self_names = ("this",)
    sees_own_members = True
    calls_variables = exports_imports = False

    def unit_of(self, file: File) -> str:
        return file.outline.package

    def locate(self, file: File, name: str) -> Meaning:
        return Namespace("")

    def submodule(self, parent: Namespace, name: str) -> Meaning | None:
        package = qualified(parent.unit, name)
        if package in self._packages:
            return Namespace(package, "", self.units.get(package, ()))
        return EXTERNAL

    def implicit(self, file: File, namespace: str, name: str) -> Meaning | None:
        return Namespace(name) if name in self._packages else None

    @cached_property
    def _packages(self) -> set[str]:
        return {name for package in self.units for name in names_outward(package)}
