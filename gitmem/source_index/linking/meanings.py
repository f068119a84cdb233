"""What a name can stand for, and the tables in which names are looked up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gitmem.source_index.syntax.outline import TOP, TYPE_KINDS, Binding, Definition, Outline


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


class DefinedSymbol(NamedTuple):
    file: File
    position: int

    @property
    def definition(self) -> Definition:
        return self.file.outline.definitions[self.position]

    @property
    def is_type(self) -> bool:
        return self.definition.kind in TYPE_KINDS


class UseSite(NamedTuple):
    """A place in a file: the position of the definition around it, and a byte offset."""

    file: File
    scope: int
    offset: int

    def enclosing(self) -> Iterator[DefinedSymbol]:
        scope = self.scope
        while scope != TOP:
            yield (symbol := DefinedSymbol(self.file, scope))
            scope = symbol.definition.scope


class Variable(NamedTuple):
    file: File
    binding: Binding


Declaration: TypeAlias = DefinedSymbol | Variable


@dataclass(frozen=True, slots=True)
class Namespace:
    """A module, a package, or a namespace within one. Importing it imports `paths`."""

    unit: str
    prefix: str = ""
    paths: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Defined:
    """A function or a type, with several symbols if it is overloaded."""

    symbols: tuple[DefinedSymbol, ...]


@dataclass(frozen=True, slots=True)
class Instance:
    type: DefinedSymbol


@dataclass(frozen=True, slots=True)
class Inherited:
    """What `super` stands for."""

    type: DefinedSymbol


@dataclass(frozen=True, slots=True)
class Wrapped:
    """A value within Rust's `Option` or `Result`."""

    inner: "Meaning"


@dataclass(frozen=True, slots=True)
class External:
    """Something that is built in, or comes from a dependency."""


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str


Meaning: TypeAlias = Namespace | Defined | Instance | Inherited | Wrapped | External | Unknown

EXTERNAL = External()
UNTYPED = Unknown("the type of the value is not known")
AMBIGUOUS = Unknown("several files define it")
NO_FILE = Unknown("no indexed file has that path")
NO_MEMBER = Unknown("no definition of it was found there")


class NameTables:
    """Every name that is not local to a function, in the files of one module system."""

    def __init__(self, files: list[File]) -> None:
        self.in_unit: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        self.in_owner: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        """Members of all files, keyed by the unqualified names of the owner and of the member."""
        self.bases: dict[str, list[tuple[File, int]]] = defaultdict(list)
        """Base types, as a file and a position among its bases, by the subtype's last name."""
        self.namespaces: set[tuple[str, str]] = set()
        self.owners: set[tuple[str, str]] = set()
        self.defined: set[str] = set()
        for file in files:
            self._add(file)

    def _add(self, file: File) -> None:
        definitions = file.outline.definitions
        for position, definition in enumerate(definitions):
            if definition.is_symbol:
                self._declare(file, definition.name, DefinedSymbol(file, position))
                self.defined.add(last_name(definition.name))
                if definition.owner:
                    self.owners.add((file.unit, outer_name(definition.name)))
            elif definition.kind != "impl":
                self.namespaces.update((file.unit, name) for name in names_outward(definition.name))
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
    """For `a.b.c`: `a.b.c`, `a.b` and `a`."""
    steps = name.split(".") if name else []
    return [".".join(steps[:end]) for end in range(len(steps), 0, -1)]
