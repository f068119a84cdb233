"""Follows a reference step by step, by scope and declared types. It never guesses from a name."""

from gitmem.source_index.linking.meanings import (
    EXTERNAL,
    NO_MEMBER,
    UNTYPED,
    Defined,
    External,
    File,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    Unknown,
    UseSite,
    Wrapped,
)
from gitmem.source_index.linking.names import NameLookup
from gitmem.source_index.linking.systems.base import ModuleSystem
from gitmem.source_index.syntax.outline import (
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
    def __init__(self, system: ModuleSystem) -> None:
        self._system = system
        self.names = NameLookup(system, self.meaning)

    def meaning(self, steps: Reference, site: UseSite, called: bool = False) -> Meaning:
        return self.trace(steps, site, called)[-1]

    def trace(self, steps: Reference, site: UseSite, called: bool = False) -> list[Meaning]:
        """What a reference means after each of its steps."""
        if not steps:
            return [UNTYPED]
        calls = [*(step == CALL for step in steps[1:]), called]
        meanings = [self._first(steps[0], site, calls[0])]
        for step, is_called in zip(steps[1:], calls[1:], strict=True):
            meanings.append(self._next(meanings[-1], step, site.file, is_called))
        return meanings

    def _first(self, name: str, site: UseSite, called: bool) -> Meaning:
        if name.startswith(MODULE):
            return self._system.locate(site.file, name[1:])
        if name in (BUILTIN, UNKNOWN):
            return EXTERNAL if name == BUILTIN else UNTYPED
        own = self._system.self_names
        is_super = name == "super" and "Self" not in own
        if (is_super or name in own) and (around := self.names.type_around(site)):
            if is_super:
                return Inherited(around.symbols[0]) if isinstance(around, Defined) else UNTYPED
            return around if name in ("cls", "Self") else self._instance(around)
        if found := self.names.lookup(name, site, called):
            return found
        outer = (one.definition for one in site.enclosing())
        namespace = next((one.name for one in outer if one.kind == "namespace"), "")
        found = self._system.implicit(site.file, namespace, name)
        return found or (UNTYPED if name in own else EXTERNAL)

    def _next(self, owner: Meaning, step: str, asker: File, called: bool) -> Meaning:
        if isinstance(owner, External | Unknown):
            # A dependency's function may hand back one of the project's objects.
            return UNTYPED if step == CALL and isinstance(owner, External) else owner
        if step == WRAP:
            return Wrapped(owner)
        if isinstance(owner, Wrapped):
            if step == INSTANCE:
                return Wrapped(self._instance(owner.inner))
            if step in (UNWRAP, CALL):
                return owner.inner
            return owner if step in _UNWRAPPING else EXTERNAL
        if step == UNWRAP:
            return UNTYPED
        if step == INSTANCE:
            return self._instance(self.callable(owner, asker))
        if step == CALL:
            return self._result(self.callable(owner, asker))
        return self.names.member(owner, step, asker, called) or NO_MEMBER

    def callable(self, meaning: Meaning, asker: File) -> Meaning:
        """What runs when this is called: itself, or a JavaScript module's default export."""
        if isinstance(meaning, Namespace):
            exported = self.names.declared(meaning.unit, meaning.prefix, "default", asker, True)
            return exported or UNTYPED
        return meaning

    def _instance(self, type_: Meaning) -> Meaning:
        if not isinstance(type_, Defined):
            return type_
        symbol = type_.symbols[0]
        definition = symbol.definition
        if definition.kind == "type" and definition.returns:
            aliased = (*definition.returns, INSTANCE)
            meant = self.names.evaluate(aliased, symbol.file, definition.scope, definition.offset)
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
            self.names.evaluate(
                one.definition.returns, one.file, one.position, one.definition.offset
            )
            for one in function.symbols
        }
        return results.pop() if len(results) == 1 else UNTYPED
