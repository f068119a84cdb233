"""Looks a name up in a module, or in a type and then its bases."""

from typing import TYPE_CHECKING

from gitmem.indexed.linking.meanings import (
    Declaration,
    Defined,
    File,
    Inherited,
    Instance,
    Meaning,
    Outside,
    Site,
    Space,
    Symbol,
    Unknown,
    Variable,
    last_name,
    outer_name,
)
from gitmem.indexed.linking.systems.base import System

if TYPE_CHECKING:
    from gitmem.indexed.linking.resolver import Resolver


class Members:
    def __init__(self, resolver: "Resolver", system: System) -> None:
        self._resolver = resolver
        self._system = system
        self._tables = resolver.tables

    def of(self, owner: Meaning, name: str, asker: File, called: bool) -> Meaning | None:
        match owner:
            case Space(unit, prefix):
                return self._in_space(owner, name, asker, called) or self._resolver.once(
                    (unit, prefix, "default", name, called),
                    lambda: self._in_default(owner, name, asker, called),
                )
            case Instance(symbol) | Defined((symbol, *_)):
                is_variant = symbol.definition.kind == "enum" and name[0].isupper()
                return self.in_type(symbol, name, called) or (owner if is_variant else None)
            case Inherited(symbol):
                return self._in_bases(symbol, name, called)
        return owner if isinstance(owner, Outside) else None

    def _in_space(self, space: Space, name: str, asker: File, called: bool) -> Meaning | None:
        found = self._resolver.scopes.declared(space.unit, space.prefix, name, asker, called)
        if not found or isinstance(found, Unknown):
            return self._system.below(space, name) or found
        return found

    def _in_default(self, space: Space, name: str, asker: File, called: bool) -> Meaning | None:
        """`require` gives what a module exports, and `import x` a module that has no default."""
        if name == "default":
            return space
        exported = self._resolver.scopes.declared(space.unit, space.prefix, "default", asker, False)
        return exported and self.of(exported, name, asker, called)

    def in_type(self, owner: Symbol, name: str, called: bool) -> Meaning | None:
        def look() -> Meaning | None:
            declared = self._tables.in_owner.get((own_name, name), ())
            members = [one for one in declared if self._belongs(one, owner)]
            # A C++ method that is only declared here has its definition in another file.
            asker = members[0].file if members else owner.file
            return self._resolver.scopes.chosen(members, asker, called) or self._in_bases(
                owner, name, called
            )

        own_name = last_name(owner.definition.name)
        is_constructor = name == own_name and self._system.sees_own_members
        return None if is_constructor else self._resolver.once((owner, name, called), look)

    def _in_bases(self, heir: Symbol, name: str, called: bool) -> Meaning | None:
        for file, position in self._tables.bases.get(last_name(heir.definition.name), ()):
            use = file.outline.bases[position]
            if self._is_around(heir, Site(file, use.scope, use.offset)):
                base = self._resolver.base(file, position)
                if isinstance(base, Defined) and (
                    found := self.in_type(base.symbols[0], name, called)
                ):
                    return found
        return None

    def _belongs(self, member: Declaration, owner: Symbol) -> bool:
        if isinstance(member, Variable):
            name = member.binding.name
            return member.file is owner.file and outer_name(name) == owner.definition.name
        definition = member.definition
        if member.file is owner.file and outer_name(definition.name) == owner.definition.name:
            return True
        return self._is_around(owner, Site(member.file, member.position, definition.offset))

    def _is_around(self, symbol: Symbol, site: Site) -> bool:
        around = self._resolver.type_around(site)
        return isinstance(around, Defined) and symbol in around.symbols
