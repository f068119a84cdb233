"""A file's imports, calls and base types as edges, with the sites that lead nowhere."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gitmem.indexed.linking.manifests import Manifests
from gitmem.indexed.linking.meanings import (
    NO_FILE,
    UNTYPED,
    Defined,
    File,
    Inherited,
    Meaning,
    Outside,
    Site,
    Space,
    Symbol,
    Unknown,
)
from gitmem.indexed.linking.resolver import Resolver
from gitmem.indexed.linking.systems import SYSTEMS
from gitmem.indexed.linking.systems.base import System
from gitmem.indexed.syntax.outline import TOP, Outline, Use, spelling


class End(NamedTuple):
    """A definition by its position in a file's outline, or with `TOP` the module."""

    path: str
    position: int


class Unresolved(NamedTuple):
    line: int
    kind: str
    name: str
    reason: str


@dataclass
class Relations:
    """`edges` gives the first line of each. `counts` is by kind and outcome."""

    edges: dict[tuple[End, str, End], int] = field(default_factory=dict)
    unresolved: list[Unresolved] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def resolved(self, kind: str, source: End, targets: list[End], use: Use) -> None:
        self.counts[f"{kind} resolved"] += 1
        for target in targets:
            self.edges.setdefault((source, f"{kind}s", target), use.line)

    def missed(self, kind: str, meaning: Meaning, use: Use) -> None:
        if isinstance(meaning, Outside):
            self.counts[f"{kind} external"] += 1
        else:
            self.counts[f"{kind} unresolved"] += 1
            reason = (meaning if isinstance(meaning, Unknown) else UNTYPED).reason
            self.unresolved.append(Unresolved(use.line, kind, spelling(use.target), reason))


class Linker:
    def __init__(self, outlines: dict[str, tuple[str, Outline]], manifests: Manifests) -> None:
        """`outlines` has each source file's language and outline, by path."""
        families: dict[type[System], list[File]] = {}
        for path, (language, outline) in outlines.items():
            families.setdefault(SYSTEMS[language], []).append(File(path, outline))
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
            heir = resolver.type_around(Site(file, use.scope, use.offset))
            if isinstance(heir, Defined) and isinstance(
                base := resolver.base(file, position), Defined
            ):
                ends = _end(heir.symbols[0]), "inherits", _end(base.symbols[0])
                if ends[0].path == path and ends[0] != ends[2]:
                    relations.edges.setdefault(ends, use.line)
        return relations


def _import(relations: Relations, resolver: Resolver, file: File, use: Use) -> None:
    """An import leads to the last module that it names, or else to its definition's."""
    meanings = resolver.trace(use.target, Site(file, use.scope, use.offset - 1))
    spaces = [one for one in meanings if isinstance(one, Space)]
    paths = spaces[-1].paths if spaces else ()
    defined = next((one for one in meanings if isinstance(one, Defined)), None)
    if defined and len(paths) != 1:
        paths = (defined.symbols[0].file.path,)
    last = meanings[-1]
    if isinstance(last, Outside) and len(paths) != 1:
        relations.missed("import", last, use)
    elif paths or not isinstance(last, Unknown):
        targets = [End(path, TOP) for path in paths if path != file.path]
        relations.resolved("import", End(file.path, TOP), targets, use)
    else:
        relations.missed("import", NO_FILE if spaces else last, use)


def _call(relations: Relations, resolver: Resolver, file: File, use: Use) -> None:
    site = Site(file, use.scope, use.offset)
    callee = resolver.callable(resolver.meaning(use.target, site, called=True), file)
    if isinstance(callee, Defined):
        caller = next((one for one in site.enclosing() if one.definition.is_symbol), None)
        fitting = [one for one in callee.symbols if one.definition.parameters == use.arguments]
        targets = list(map(_end, fitting or callee.symbols))
        relations.resolved("call", _end(caller) if caller else End(file.path, TOP), targets, use)
    elif not isinstance(callee, Inherited):
        # Whatever the receiver is, a method that no file here defines is not one of ours.
        is_foreign = len(use.target) > 1 and use.target[-1] not in resolver.tables.defined
        relations.missed("call", Outside() if is_foreign else callee, use)


def _end(symbol: Symbol) -> End:
    return End(symbol.file.path, symbol.position)
