"""Looks a name up from the inside out: locals, enclosing types, namespaces, then the module."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gitmem.indexed.linking.meanings import (
    AMBIGUOUS,
    UNTYPED,
    Declaration,
    Defined,
    File,
    Meaning,
    Outside,
    Site,
    Space,
    Symbol,
    Unknown,
    Variable,
    names_outward,
)
from gitmem.indexed.linking.systems.base import System
from gitmem.indexed.syntax.outline import (
    CALLABLE_KINDS,
    EVERYTHING,
    qualified,
)

if TYPE_CHECKING:
    from gitmem.indexed.linking.resolver import Resolver


class Scopes:
    def __init__(self, resolver: "Resolver", system: System) -> None:
        self._resolver = resolver
        self._system = system
        self._tables = resolver.tables

    def lookup(self, name: str, site: Site, called: bool) -> Meaning | None:
        file, sees_members = site.file, self._system.sees_own_members
        for symbol in site.enclosing():
            definition = symbol.definition
            found = None
            if definition.kind in CALLABLE_KINDS:
                found = self._local(qualified(definition.name, name), site, called)
                found = found or self.declared(file.unit, definition.name, name, file, called)
            elif symbol.is_type:
                found = self._local(qualified(definition.name, name), site, called)
            if not found and sees_members and (symbol.is_type or definition.owner):
                around = self._resolver.type_around(Site(file, symbol.position, site.offset))
                if isinstance(around, Defined):
                    found = self._resolver.members.in_type(around.symbols[0], name, called)
            # `void a::B::f()` sees what is in the namespace `a`.
            is_nested = definition.kind == "namespace" or (sees_members and definition.owner)
            for prefix in names_outward(definition.name) if is_nested else ():
                found = found or self.declared(file.unit, prefix, name, file, called)
            if found:
                return found
        return self._local(name, site, called) or self.declared(file.unit, "", name, file, called)

    def _local(self, name: str, site: Site, called: bool) -> Meaning | None:
        if called and not self._system.calls_variables:
            return None
        offset = site.offset
        visible = [
            one
            for one in site.file.locals.get(name, ())
            if one.within and one.within[0] <= offset < one.within[1]
        ]
        earlier = [one for one in visible if one.offset <= offset]
        # A closure may use a variable that is set below it.
        later = [one for one in visible if one.scope != site.scope]
        chosen = earlier[-1:] or later[:1]
        return self._resolver.value(Variable(site.file, chosen[0]), called) if chosen else None

    def declared(
        self, unit: str, prefix: str, name: str, asker: File, called: bool
    ) -> Meaning | None:
        """A name in a module or namespace, or in one that it imports whole."""

        def look() -> Meaning | None:
            whole = qualified(prefix, name)
            found = self.chosen(self._visible(unit, whole, asker), asker, called)
            is_owner = isinstance(found, Unknown | Outside) and (unit, whole) in self._tables.owners
            if is_owner or (not found and (unit, whole) in self._tables.spaces):
                return Space(unit, whole)
            for wildcard in self._visible(unit, qualified(prefix, EVERYTHING), asker):
                if not found and isinstance(wildcard, Variable):
                    found = self._resolver.members.of(
                        self._resolver.value(wildcard), name, asker, called
                    )
                    found = None if isinstance(found, Outside | Unknown) else found
            return found

        seer = None if self._system.exports_imports else asker
        return self._resolver.once((unit, prefix, name, seer, called), look)

    def _visible(self, unit: str, name: str, asker: File) -> list[Declaration]:
        return [
            one
            for one in self._tables.in_unit.get((unit, name), ())
            if self._system.exports_imports
            or one.file is asker
            or not (isinstance(one, Variable) and one.binding.is_import)
        ]

    def chosen(self, found: Sequence[Declaration], asker: File, called: bool) -> Meaning | None:
        """One name may be a function's, a type's and a variable's."""
        if any(one.file is asker for one in found):
            found = [one for one in found if one.file is asker]
        symbols = [one for one in found if isinstance(one, Symbol)]
        if any(one.file is not asker for one in symbols):
            symbols = self._system.nearest(asker, symbols)
        symbols = [one for one in symbols if one.is_type != called] or symbols
        variables = [one for one in found if isinstance(one, Variable)]
        if called and not self._system.calls_variables:
            variables = [one for one in variables if one.binding.is_import]
        if symbols and (called or symbols[0].is_type or not variables):
            return Defined(tuple(symbols)) if len({one.file for one in symbols}) == 1 else AMBIGUOUS
        values = {self._resolver.value(one, called) for one in variables}
        known = {one for one in values if not isinstance(one, Unknown)} or values
        return None if not known else known.pop() if len(known) == 1 else UNTYPED
