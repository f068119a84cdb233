"""Turns a file's imports, calls and base types into edges, and lists those it cannot trace."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gitmem.source_index.linking.manifests import Manifests
from gitmem.source_index.linking.meanings import (
    EXTERNAL,
    NO_FILE,
    UNTYPED,
    Defined,
    DefinedSymbol,
    External,
    File,
    Inherited,
    Meaning,
    Namespace,
    Unknown,
    UseSite,
)
from gitmem.source_index.linking.resolver import Resolver
from gitmem.source_index.linking.systems.base import ModuleSystem
from gitmem.source_index.linking.systems.c import C
from gitmem.source_index.linking.systems.ecmascript import EcmaScript
from gitmem.source_index.linking.systems.go import Go
from gitmem.source_index.linking.systems.java import Java
from gitmem.source_index.linking.systems.python import Python
from gitmem.source_index.linking.systems.rust import Rust
from gitmem.source_index.syntax.outline import TOP, NameUse, Outline, spelling

_SYSTEMS: dict[str, type[ModuleSystem]] = {
    "python": Python,
    "javascript": EcmaScript,
    "typescript": EcmaScript,
    "go": Go,
    "rust": Rust,
    "java": Java,
    "c": C,
    "cpp": C,
}


class EdgeEnd(NamedTuple):
    """A definition by its position in a file's outline, or with `TOP` the module."""

    path: str
    position: int


class Unresolved(NamedTuple):
    """An import or call that leads nowhere. Its `repr` goes into a stored digest."""

    line: int
    kind: str
    name: str
    reason: str


@dataclass
class Relations:
    """`edges` has the first line of each edge. `counts` has keys such as `call resolved`."""

    edges: dict[tuple[EdgeEnd, str, EdgeEnd], int] = field(default_factory=dict)
    unresolved: list[Unresolved] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def resolved(self, kind: str, source: EdgeEnd, targets: list[EdgeEnd], use: NameUse) -> None:
        self.counts[f"{kind} resolved"] += 1
        for target in targets:
            self.edges.setdefault((source, f"{kind}s", target), use.line)

    def missed(self, kind: str, meaning: Meaning, use: NameUse) -> None:
        if isinstance(meaning, External):
            self.counts[f"{kind} external"] += 1
        else:
            self.counts[f"{kind} unresolved"] += 1
            reason = (meaning if isinstance(meaning, Unknown) else UNTYPED).reason
            self.unresolved.append(Unresolved(use.line, kind, spelling(use.target), reason))


class Linker:
    def __init__(self, outlines: dict[str, tuple[str, Outline]], manifests: Manifests) -> None:
        """`outlines` has each source file's language and outline, by path."""
        families: dict[type[ModuleSystem], list[File]] = {}
        for path, (language, outline) in outlines.items():
            families.setdefault(_SYSTEMS[language], []).append(File(path, outline))
        self._files: dict[str, tuple[File, Resolver]] = {}
        for system, files in families.items():
            resolver = Resolver(system(files, manifests))
            self._files |= {file.path: (file, resolver) for file in files}

    def relations_of(self, path: str) -> Relations:
        file, resolver = self._files[path]
        relations = Relations()
        for use in file.outline.imports:
            _import(relations, resolver, file, use)
        for use in file.outline.calls:
            _call(relations, resolver, file, use)
        for position, use in enumerate(file.outline.bases):
            subtype = resolver.names.type_around(UseSite(file, use.scope, use.offset))
            if not isinstance(subtype, Defined):
                continue
            if isinstance(base := resolver.names.base(file, position), Defined):
                source, target = _end(subtype.symbols[0]), _end(base.symbols[0])
                if source.path == path and source != target:
                    relations.edges.setdefault((source, "inherits", target), use.line)
        return relations


def _import(relations: Relations, resolver: Resolver, file: File, use: NameUse) -> None:
    """Link an import to the last module that it names, or else to the file of its definition."""
    meanings = resolver.trace(use.target, UseSite(file, use.scope, use.offset - 1))
    namespaces = [one for one in meanings if isinstance(one, Namespace)]
    paths = namespaces[-1].paths if namespaces else ()
    defined = next((one for one in meanings if isinstance(one, Defined)), None)
    if defined and len(paths) != 1:
        paths = (defined.symbols[0].file.path,)
    last = meanings[-1]
    if isinstance(last, External) and len(paths) != 1:
        relations.missed("import", last, use)
    elif paths or not isinstance(last, Unknown):
        targets = [EdgeEnd(path, TOP) for path in paths if path != file.path]
        relations.resolved("import", EdgeEnd(file.path, TOP), targets, use)
    else:
        relations.missed("import", NO_FILE if namespaces else last, use)


def _call(relations: Relations, resolver: Resolver, file: File, use: NameUse) -> None:
    site = UseSite(file, use.scope, use.offset)
    callee = resolver.callable(resolver.meaning(use.target, site, called=True), file)
    if isinstance(callee, Defined):
        caller = next((one for one in site.enclosing() if one.definition.is_symbol), None)
        fitting = [one for one in callee.symbols if one.definition.parameters == use.arguments]
        targets = list(map(_end, fitting or callee.symbols))
        source = _end(caller) if caller else EdgeEnd(file.path, TOP)
        relations.resolved("call", source, targets, use)
    elif not isinstance(callee, Inherited):
        # Whatever the receiver is, a method that no file here defines is not one of ours.
        is_foreign = len(use.target) > 1 and use.target[-1] not in resolver.names.tables.defined
        relations.missed("call", EXTERNAL if is_foreign else callee, use)


def _end(symbol: DefinedSymbol) -> EdgeEnd:
    return EdgeEnd(symbol.file.path, symbol.position)
