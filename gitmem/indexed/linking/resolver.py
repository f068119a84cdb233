"""Follows a reference step by step. It goes by scope and declared types, and never by likeness."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from gitmem.indexed.linking.meanings import (
    AMBIGUOUS,
    NO_MEMBER,
    OUTSIDE,
    UNTYPED,
    Declaration,
    Defined,
    File,
    Inherited,
    Instance,
    Meaning,
    Outside,
    Space,
    Symbol,
    Tables,
    Unknown,
    Variable,
    Wrapped,
    last_name,
    names_outward,
    outer_name,
)
from gitmem.indexed.linking.systems import System
from gitmem.indexed.syntax.outline import (
    BUILTIN,
    CALL,
    CALLABLE_KINDS,
    EVERYTHING,
    INSTANCE,
    MODULE,
    TOP,
    UNKNOWN,
    UNWRAP,
    WRAP,
    Reference,
    qualified,
)

_DEEPEST = 40
_UNWRAPPING = ("unwrap", "expect")


class Site(NamedTuple):
    file: File
    scope: int
    offset: int

    def enclosing(self) -> Iterator[Symbol]:
        scope = self.scope
        while scope != TOP:
            yield (symbol := Symbol(self.file, scope))
            scope = symbol.definition.scope


class Resolver:
    def __init__(self, system: System) -> None:
        self._system = system
        self.tables = Tables(list(system.files.values()))
        self._known: dict[Hashable, Meaning | None] = {}
        self._depth = 0

    def meaning(self, steps: Reference, site: Site, called: bool = False) -> Meaning:
        return self.trace(steps, site, called)[-1]

    def trace(self, steps: Reference, site: Site, called: bool = False) -> list[Meaning]:
        """The meaning after each step."""
        if not steps:
            return [UNTYPED]
        calls = [*(step == CALL for step in steps[1:]), called]
        meanings = [self._first(steps[0], site, calls[0])]
        for step, is_called in zip(steps[1:], calls[1:], strict=True):
            meanings.append(self._next(meanings[-1], step, site.file, is_called))
        return meanings

    def type_around(self, site: Site) -> Meaning | None:
        """What `self` is an instance of."""
        for symbol in site.enclosing():
            definition = symbol.definition
            if symbol.is_type:
                return Defined((symbol,))
            if definition.kind == "object":
                return Space(site.file.unit, definition.name)
            if definition.owner:
                return self._evaluated(
                    definition.owner, site.file, definition.scope, definition.offset
                )
        return None

    def _first(self, name: str, site: Site, called: bool) -> Meaning:
        if name.startswith(MODULE):
            return self._system.locate(site.file, name[1:])
        if name in (BUILTIN, UNKNOWN):
            return OUTSIDE if name == BUILTIN else UNTYPED
        own = self._system.own_names
        is_super = name == "super" and "Self" not in own
        if (is_super or name in own) and (around := self.type_around(site)):
            if is_super:
                return Inherited(around.symbols[0]) if isinstance(around, Defined) else UNTYPED
            return around if name in ("cls", "Self") else self._instance(around)
        namespaces = (one.definition for one in site.enclosing())
        return (
            self._in_scope(name, site, called)
            or self._system.unbound(
                site.file,
                next((one.name for one in namespaces if one.kind == "namespace"), ""),
                name,
            )
            or (UNTYPED if name in own else OUTSIDE)
        )

    def _in_scope(self, name: str, site: Site, called: bool) -> Meaning | None:
        file, sees_members = site.file, self._system.sees_own_members
        for symbol in site.enclosing():
            definition = symbol.definition
            found = None
            if definition.kind in CALLABLE_KINDS:
                found = self._local(qualified(definition.name, name), site, called)
                found = found or self._declared(file.unit, definition.name, name, file, called)
            elif symbol.is_type:
                found = self._local(qualified(definition.name, name), site, called)
            if not found and sees_members and (symbol.is_type or definition.owner):
                around = self.type_around(Site(file, symbol.position, site.offset))
                if isinstance(around, Defined):
                    found = self._in_type(around.symbols[0], name, called)
            # `void a::B::f()` sees what is in the namespace `a`.
            is_nested = definition.kind == "namespace" or (sees_members and definition.owner)
            for prefix in names_outward(definition.name) if is_nested else ():
                found = found or self._declared(file.unit, prefix, name, file, called)
            if found:
                return found
        return self._local(name, site, called) or self._declared(file.unit, "", name, file, called)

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
        return self._value(Variable(site.file, chosen[0]), called) if chosen else None

    def _declared(
        self, unit: str, prefix: str, name: str, asker: File, called: bool
    ) -> Meaning | None:
        """A name in a module or namespace, or in one that it imports whole."""

        def look() -> Meaning | None:
            whole = qualified(prefix, name)
            found = self._chosen(self._visible(unit, whole, asker), asker, called)
            is_owner = isinstance(found, Unknown | Outside) and (unit, whole) in self.tables.owners
            if is_owner or (not found and (unit, whole) in self.tables.spaces):
                return Space(unit, whole)
            for wildcard in self._visible(unit, qualified(prefix, EVERYTHING), asker):
                if not found and isinstance(wildcard, Variable):
                    found = self._member(self._value(wildcard), name, asker, called)
                    found = None if isinstance(found, Outside | Unknown) else found
            return found

        seer = None if self._system.exports_imports else asker
        return self._once((unit, prefix, name, seer, called), look)

    def _visible(self, unit: str, name: str, asker: File) -> list[Declaration]:
        return [
            one
            for one in self.tables.in_unit.get((unit, name), ())
            if self._system.exports_imports
            or one.file is asker
            or not (isinstance(one, Variable) and one.binding.is_import)
        ]

    def _chosen(self, found: Sequence[Declaration], asker: File, called: bool) -> Meaning | None:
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
        values = {self._value(one, called) for one in variables}
        known = {one for one in values if not isinstance(one, Unknown)} or values
        return None if not known else known.pop() if len(known) == 1 else UNTYPED

    def _next(self, owner: Meaning, step: str, asker: File, called: bool) -> Meaning:
        if isinstance(owner, Outside | Unknown):
            # A dependency's function may hand back one of the project's objects.
            return UNTYPED if step == CALL and isinstance(owner, Outside) else owner
        if step == WRAP:
            return Wrapped(owner)
        if isinstance(owner, Wrapped):
            if step == INSTANCE:
                return Wrapped(self._instance(owner.inner))
            if step in (UNWRAP, CALL):
                return owner.inner
            return owner if step in _UNWRAPPING else OUTSIDE
        if step == UNWRAP:
            return UNTYPED
        if step == INSTANCE:
            return self._instance(self.callable(owner, asker))
        if step == CALL:
            return self._result(self.callable(owner, asker))
        return self._member(owner, step, asker, called) or NO_MEMBER

    def callable(self, meaning: Meaning, asker: File) -> Meaning:
        """To call a JavaScript module is to call what it exports."""
        if isinstance(meaning, Space):
            return self._declared(meaning.unit, meaning.prefix, "default", asker, True) or UNTYPED
        return meaning

    def _member(self, owner: Meaning, name: str, asker: File, called: bool) -> Meaning | None:
        match owner:
            case Space(unit, prefix):
                return self._in_space(owner, name, asker, called) or self._once(
                    (unit, prefix, "default", name, called),
                    lambda: self._in_default(owner, name, asker, called),
                )
            case Instance(symbol) | Defined((symbol, *_)):
                is_variant = symbol.definition.kind == "enum" and name[0].isupper()
                return self._in_type(symbol, name, called) or (owner if is_variant else None)
            case Inherited(symbol):
                return self._in_bases(symbol, name, called)
        return owner if isinstance(owner, Outside) else None

    def _in_space(self, space: Space, name: str, asker: File, called: bool) -> Meaning | None:
        found = self._declared(space.unit, space.prefix, name, asker, called)
        if not found or isinstance(found, Unknown):
            return self._system.below(space, name) or found
        return found

    def _in_default(self, space: Space, name: str, asker: File, called: bool) -> Meaning | None:
        """`require` gives what a module exports, and `import x` a module that has no default."""
        if name == "default":
            return space
        exported = self._declared(space.unit, space.prefix, "default", asker, False)
        return exported and self._member(exported, name, asker, called)

    def _in_type(self, owner: Symbol, name: str, called: bool) -> Meaning | None:
        def look() -> Meaning | None:
            declared = self.tables.in_owner.get((own_name, name), ())
            members = [one for one in declared if self._belongs(one, owner)]
            # A C++ method that is only declared here has its definition in another file.
            asker = members[0].file if members else owner.file
            return self._chosen(members, asker, called) or self._in_bases(owner, name, called)

        own_name = last_name(owner.definition.name)
        is_constructor = name == own_name and self._system.sees_own_members
        return None if is_constructor else self._once((owner, name, called), look)

    def _in_bases(self, heir: Symbol, name: str, called: bool) -> Meaning | None:
        for file, position in self.tables.bases.get(last_name(heir.definition.name), ()):
            use = file.outline.bases[position]
            if self._is_around(heir, Site(file, use.scope, use.offset)):
                base = self.base(file, position)
                if isinstance(base, Defined) and (
                    found := self._in_type(base.symbols[0], name, called)
                ):
                    return found
        return None

    def base(self, file: File, position: int) -> Meaning:
        use = file.outline.bases[position]
        outside = file.outline.definitions[use.scope].scope
        return self._evaluated(use.target, file, outside, use.offset)

    def _belongs(self, member: Declaration, owner: Symbol) -> bool:
        if isinstance(member, Variable):
            name = member.binding.name
            return member.file is owner.file and outer_name(name) == owner.definition.name
        definition = member.definition
        if member.file is owner.file and outer_name(definition.name) == owner.definition.name:
            return True
        return self._is_around(owner, Site(member.file, member.position, definition.offset))

    def _is_around(self, symbol: Symbol, site: Site) -> bool:
        around = self.type_around(site)
        return isinstance(around, Defined) and symbol in around.symbols

    def _instance(self, type_: Meaning) -> Meaning:
        if not isinstance(type_, Defined):
            return type_
        symbol = type_.symbols[0]
        definition = symbol.definition
        if definition.kind == "type" and definition.returns:
            aliased = (*definition.returns, INSTANCE)
            meant = self._evaluated(aliased, symbol.file, definition.scope, definition.offset)
            return meant if isinstance(meant, Instance) else UNTYPED
        return Instance(symbol)

    def _result(self, function: Meaning) -> Meaning:
        if isinstance(function, Inherited):
            return function
        if not isinstance(function, Defined):
            return UNTYPED
        if function.symbols[0].is_type:
            return self._instance(function)
        results = {
            self._evaluated(one.definition.returns, one.file, one.position, one.definition.offset)
            for one in function.symbols
        }
        return results.pop() if len(results) == 1 else UNTYPED

    def _value(self, variable: Variable, called: bool = False) -> Meaning:
        _, value, scope, offset, *_ = variable.binding
        # From just before its end, so that `x = x.next()` means the earlier `x`.
        return self._evaluated(value, variable.file, scope, offset - 1, called)

    def _evaluated(
        self, steps: Reference, file: File, scope: int, offset: int, called: bool = False
    ) -> Meaning:
        site = Site(file, scope, offset)
        return (
            self._once((steps, site, called), lambda: self.meaning(steps, site, called)) or UNTYPED
        )

    def _once(self, key: Hashable, work: Callable[[], Meaning | None]) -> Meaning | None:
        """Remembers each answer. A question that leads back to itself has none."""
        if key not in self._known and self._depth < _DEEPEST:
            self._known[key] = None
            self._depth += 1
            self._known[key] = work()
            self._depth -= 1
        return self._known.get(key)
