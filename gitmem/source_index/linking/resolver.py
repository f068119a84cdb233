"""Follows a reference step by step. It goes by scope and declared types, and never by likeness."""

from gitmem.indexed.linking.answers import Answers
from gitmem.indexed.linking.meanings import (
    NO_MEMBER,
    OUTSIDE,
    UNTYPED,
    Defined,
    File,
    Inherited,
    Instance,
    Meaning,
    Outside,
    Site,
    Space,
    Tables,
    Unknown,
    Variable,
    Wrapped,
)
from gitmem.indexed.linking.members import Members
from gitmem.indexed.linking.scopes import Scopes
from gitmem.indexed.linking.systems.base import System
from gitmem.indexed.syntax.outline import (
    BUILTIN,
    CALL,
    INSTANCE,
    MODULE,
    UNKNOWN,
    UNWRAP,
    WRAP,
    Reference,
)

_UNWRAPPING = ("unwrap", "expect")


class Resolver:
    def __init__(self, system: System) -> None:
        self._system = system
        self.tables = Tables(list(system.files.values()))
        self.scopes, self.members = Scopes(self, system), Members(self, system)
        self.once = Answers().once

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
            self.scopes.lookup(name, site, called)
            or self._system.unbound(
                site.file,
                next((one.name for one in namespaces if one.kind == "namespace"), ""),
                name,
            )
            or (UNTYPED if name in own else OUTSIDE)
        )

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
        return self.members.of(owner, step, asker, called) or NO_MEMBER

    def callable(self, meaning: Meaning, asker: File) -> Meaning:
        """To call a JavaScript module is to call what it exports."""
        if isinstance(meaning, Space):
            return (
                self.scopes.declared(meaning.unit, meaning.prefix, "default", asker, True)
                or UNTYPED
            )
        return meaning

    def base(self, file: File, position: int) -> Meaning:
        use = file.outline.bases[position]
        outside = file.outline.definitions[use.scope].scope
        return self._evaluated(use.target, file, outside, use.offset)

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

    def value(self, variable: Variable, called: bool = False) -> Meaning:
        _, value, scope, offset, *_ = variable.binding
        # From just before its end, so that `x = x.next()` means the earlier `x`.
        return self._evaluated(value, variable.file, scope, offset - 1, called)

    def _evaluated(
        self, steps: Reference, file: File, scope: int, offset: int, called: bool = False
    ) -> Meaning:
        site = Site(file, scope, offset)
        return (
            self.once((steps, site, called), lambda: self.meaning(steps, site, called)) or UNTYPED
        )
