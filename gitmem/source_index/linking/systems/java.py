"""Java: a package is what its files declare, wherever they lie."""

from functools import cached_property

from gitmem.indexed.linking.meanings import (
    OUTSIDE,
    File,
    Meaning,
    Space,
    names_outward,
)
from gitmem.indexed.linking.systems.base import System
from gitmem.indexed.syntax.outline import qualified


class Java(System):
    own_names = ("this",)
    sees_own_members = True
    calls_variables = exports_imports = False

    def unit_of(self, file: File) -> str:
        return file.outline.package

    def locate(self, file: File, name: str) -> Meaning:
        return Space("")

    def below(self, space: Space, name: str) -> Meaning | None:
        package = qualified(space.unit, name)
        if package in self._packages:
            return Space(package, "", self.units.get(package, ()))
        return OUTSIDE

    def unbound(self, file: File, namespace: str, name: str) -> Meaning | None:
        return Space(name) if name in self._packages else None

    @cached_property
    def _packages(self) -> set[str]:
        return {name for package in self.units for name in names_outward(package)}
