"""What a name can stand for, and the tables in which names are looked up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gitmem.indexed.syntax.outline import TOP, TYPE_KINDS, Binding, Definition, Outline


class File:
    def __init__(self, path: str, outline: Outline) -> None:
        self.path = path
        self.outline = outline
        self.unit = path
        """Files of one unit, such as a Go package, see each other's names."""
        self.locals: dict[str, list[Binding]] = defaultdict(list)
        for binding in outline.bindings:
            if binding.within:
                self.locals[binding.name].append(binding)


class Symbol(NamedTuple):
    file: File
    position: int

    @property
    def definition(self) -> Definition:
        return self.file.outline.definitions[self.position]

    @property
    def is_type(self) -> bool:
        return self.definition.kind in TYPE_KINDS


class Site(NamedTuple):
    file: File
    scope: int
    offset: int

    def enclosing(self) -> Iterator[Symbol]:
        scope = self.scope
        while scope != TOP:
            yield (symbol := Symbol(self.file, scope))
            scope = symbol.definition.scope


class Variable(NamedTuple):
    file: File
    binding: Binding


Declaration: TypeAlias = Symbol | Variable


@dataclass(frozen=True, slots=True)
class Space:
    """A module, a package, or a namespace within one. Importing it imports `paths`."""

    unit: str
    prefix: str = ""
    paths: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Defined:
    """A function or a type. Overloads make it several."""

    symbols: tuple[Symbol, ...]


@dataclass(frozen=True, slots=True)
class Instance:
    type: Symbol


@dataclass(frozen=True, slots=True)
class Inherited:
    """What `super` stands for."""

    type: Symbol


@dataclass(frozen=True, slots=True)
class Wrapped:
    inner: "Meaning"


@dataclass(frozen=True, slots=True)
class Outside:
    """Built in, or from a dependency."""


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str


Meaning: TypeAlias = Space | Defined | Instance | Inherited | Wrapped | Outside | Unknown

OUTSIDE = Outside()
UNTYPED = Unknown("the type of the value is not known")
AMBIGUOUS = Unknown("several files define it")
NO_FILE = Unknown("no indexed file has that path")
NO_MEMBER = Unknown("no definition of it was found there")


class Tables:
    """The names that outlast a function's run, for the files of one family of languages."""

    def __init__(self, files: list[File]) -> None:
        self.in_unit: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        self.in_owner: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        """By the last name of the owner, which may be in another file, and the member's."""
        self.bases: dict[str, list[tuple[File, int]]] = defaultdict(list)
        """By the last name of the heir: a file and a position among its bases."""
        self.spaces: set[tuple[str, str]] = set()
        self.owners: set[tuple[str, str]] = set()
        self.defined: set[str] = set()
        for file in files:
            self._add(file)

    def _add(self, file: File) -> None:
        definitions = file.outline.definitions
        for position, definition in enumerate(definitions):
            if definition.is_symbol:
                self._declare(file, definition.name, Symbol(file, position))
                self.defined.add(last_name(definition.name))
                if definition.owner:
                    self.owners.add((file.unit, outer_name(definition.name)))
            elif definition.kind != "impl":
                self.spaces.update((file.unit, name) for name in names_outward(definition.name))
        for binding in file.outline.bindings:
            if not binding.within:
                self._declare(file, binding.name, Variable(file, binding))
        for position, base in enumerate(file.outline.bases):
            if definitions and base.scope >= 0:
                self.bases[last_name(definitions[base.scope].name)].append((file, position))

    def _declare(self, file: File, name: str, declaration: Declaration) -> None:
        self.in_unit[file.unit, name].append(declaration)
        if owner := outer_name(name):
            self.in_owner[last_name(owner), last_name(name)].append(declaration)


def last_name(name: str) -> str:
    return name.rpartition(".")[2]


def outer_name(name: str) -> str:
    return name.rpartition(".")[0]


def names_outward(name: str) -> list[str]:
    """`a.b.c`, `a.b` and `a`."""
    steps = name.split(".") if name else []
    return [".".join(steps[:end]) for end in range(len(steps), 0, -1)]
