"""Finds what one name means: in the scopes around its use, or as a member of a module or type."""

from collections.abc import Callable, Sequence

from gitmem.source_index.linking.answers import AnswerCache
from gitmem.source_index.linking.meanings import (
    AMBIGUOUS,
    UNTYPED,
    Declaration,
    Defined,
    DefinedSymbol,
    External,
    File,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    NameTables,
    Unknown,
    UseSite,
    Variable,
    last_name,
    names_outward,
    outer_name,
)
from gitmem.source_index.linking.systems.base import ModuleSystem
from gitmem.source_index.syntax.outline import CALLABLE_KINDS, EVERYTHING, Reference, qualified


class NameLookup:
    """Looks up single names. `follow` resolves a whole reference, such as a variable's value."""

    def __init__(
        self, system: ModuleSystem, follow: Callable[[Reference, UseSite, bool], Meaning]
    ) -> None:
        self.tables = NameTables(list(system.files.values()))
        self._system = system
        self._follow = follow
        self._once = AnswerCache().once

    def lookup(self, name: str, site: UseSite, called: bool) -> Meaning | None:
        """Look from the inside out: locals, enclosing types, namespaces, then the module."""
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
                around = self.type_around(UseSite(file, symbol.position, site.offset))
                if isinstance(around, Defined):
                    found = self._in_type(around.symbols[0], name, called)
            # `void a::B::f()` sees what is in the namespace `a`.
            is_nested = definition.kind == "namespace" or (sees_members and definition.owner)
            for prefix in names_outward(definition.name) if is_nested else ():
                found = found or self.declared(file.unit, prefix, name, file, called)
            if found:
                return found
        return self._local(name, site, called) or self.declared(file.unit, "", name, file, called)

    def _local(self, name: str, site: UseSite, called: bool) -> Meaning | None:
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
        return self._value(Variable(site.file, chosen[0]), called) if chosen else None

    def declared(
        self, unit: str, prefix: str, name: str, asker: File, called: bool
    ) -> Meaning | None:
        """Look in a module or namespace, and in those that it imports with a wildcard."""

        def look() -> Meaning | None:
            whole = qualified(prefix, name)
            found = self._choose(self._visible(unit, whole, asker), asker, called)
            is_owner = isinstance(found, Unknown | External) and (unit, whole) in self.tables.owners
            if is_owner or (not found and (unit, whole) in self.tables.namespaces):
                return Namespace(unit, whole)
            for wildcard in self._visible(unit, qualified(prefix, EVERYTHING), asker):
                if not found and isinstance(wildcard, Variable):
                    found = self.member(self._value(wildcard), name, asker, called)
                    found = None if isinstance(found, External | Unknown) else found
            return found

        visible_to = None if self._system.exports_imports else asker
        return self._once((unit, prefix, name, visible_to, called), look)

    def _visible(self, unit: str, name: str, asker: File) -> list[Declaration]:
        return [
            one
            for one in self.tables.in_unit.get((unit, name), ())
            if self._system.exports_imports
            or one.file is asker
            or not (isinstance(one, Variable) and one.binding.is_import)
        ]

    def _choose(self, found: Sequence[Declaration], asker: File, called: bool) -> Meaning | None:
        """Choose among declarations of one name, preferring those in the file that asks."""
        if any(one.file is asker for one in found):
            found = [one for one in found if one.file is asker]
        symbols = [one for one in found if isinstance(one, DefinedSymbol)]
        if any(one.file is not asker for one in symbols):
            symbols = self._system.nearest(asker, symbols)
        symbols = [one for one in symbols if one.is_type != called] or symbols
        variables = [one for one in found if isinstance(one, Variable)]
        if called and not self._system.calls_variables:
            variables = [one for one in variables if one.binding.is_import]
        if symbols and (called or symbols[0].is_type or not variables):
            return Defined(tuple(symbols)) if len({one.file for one in symbols}) == 1 else AMBIGUOUS
        values = {self._value(one, called) for one in variables}
        known = {one for one in values if not isinstance(one, Unknown)} or values
        return None if not known else known.pop() if len(known) == 1 else UNTYPED

    def member(self, owner: Meaning, name: str, asker: File, called: bool) -> Meaning | None:
        """What `owner.name` means. A type has the members of its bases too."""
        match owner:
            case Namespace(unit, prefix):
                return self._in_module(owner, name, asker, called) or self._once(
                    (unit, prefix, "default", name, called),
                    lambda: self._in_default(owner, name, asker, called),
                )
            case Instance(symbol) | Defined((symbol, *_)):
                is_variant = symbol.definition.kind == "enum" and name[0].isupper()
                return self._in_type(symbol, name, called) or (owner if is_variant else None)
            case Inherited(symbol):
                return self._in_bases(symbol, name, called)
        return owner if isinstance(owner, External) else None

    def _in_module(self, owner: Namespace, name: str, asker: File, called: bool) -> Meaning | None:
        found = self.declared(owner.unit, owner.prefix, name, asker, called)
        if not found or isinstance(found, Unknown):
            return self._system.submodule(owner, name) or found
        return found

    def _in_default(self, owner: Namespace, name: str, asker: File, called: bool) -> Meaning | None:
        """Look in what `require` gives: a JavaScript module's default export, or the module."""
        if name == "default":
            return owner
        exported = self.declared(owner.unit, owner.prefix, "default", asker, False)
        return exported and self.member(exported, name, asker, called)

    def _in_type(self, owner: DefinedSymbol, name: str, called: bool) -> Meaning | None:
        def look() -> Meaning | None:
            declared = self.tables.in_owner.get((own_name, name), ())
            members = [one for one in declared if self._belongs(one, owner)]
            # A C++ method that is only declared here has its definition in another file.
            asker = members[0].file if members else owner.file
            return self._choose(members, asker, called) or self._in_bases(owner, name, called)

        own_name = last_name(owner.definition.name)
        is_constructor = name == own_name and self._system.sees_own_members
        return None if is_constructor else self._once((owner, name, called), look)

    def _in_bases(self, subtype: DefinedSymbol, name: str, called: bool) -> Meaning | None:
        for file, position in self.tables.bases.get(last_name(subtype.definition.name), ()):
            use = file.outline.bases[position]
            if self._is_around(subtype, UseSite(file, use.scope, use.offset)):
                base = self.base(file, position)
                found = isinstance(base, Defined) and self._in_type(base.symbols[0], name, called)
                if found:
                    return found
        return None

    def _belongs(self, member: Declaration, owner: DefinedSymbol) -> bool:
        if isinstance(member, Variable):
            name = member.binding.name
            return member.file is owner.file and outer_name(name) == owner.definition.name
        definition = member.definition
        if member.file is owner.file and outer_name(definition.name) == owner.definition.name:
            return True
        return self._is_around(owner, UseSite(member.file, member.position, definition.offset))

    def _is_around(self, symbol: DefinedSymbol, site: UseSite) -> bool:
        around = self.type_around(site)
        return isinstance(around, Defined) and symbol in around.symbols

    def type_around(self, site: UseSite) -> Meaning | None:
        """The type that `self` is an instance of at this site."""
        for symbol in site.enclosing():
            definition = symbol.definition
            if symbol.is_type:
                return Defined((symbol,))
            if definition.kind == "object":
                return Namespace(site.file.unit, definition.name)
            if definition.owner:
                scope, offset = definition.scope, definition.offset
                return self.evaluate(definition.owner, site.file, scope, offset)
        return None

    def base(self, file: File, position: int) -> Meaning:
        use = file.outline.bases[position]
        outside = file.outline.definitions[use.scope].scope
        return self.evaluate(use.target, file, outside, use.offset)

    def _value(self, variable: Variable, called: bool = False) -> Meaning:
        _, value, scope, offset, *_ = variable.binding
        # Looked up from just before the binding ends, so that `x = x.next()` means the earlier `x`.
        return self.evaluate(value, variable.file, scope, offset - 1, called)

    def evaluate(
        self, steps: Reference, file: File, scope: int, offset: int, called: bool = False
    ) -> Meaning:
        site = UseSite(file, scope, offset)
        found = self._once((steps, site, called), lambda: self._follow(steps, site, called))
        return found or UNTYPED
