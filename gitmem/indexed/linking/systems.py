"""Each language's rules for finding a module, and for what its files and methods can see."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from gitmem.indexed.linking.manifests import Manifests
from gitmem.indexed.linking.meanings import (
    AMBIGUOUS,
    NO_FILE,
    OUTSIDE,
    File,
    Meaning,
    Space,
    Symbol,
    names_outward,
    outer_name,
)
from gitmem.indexed.syntax.outline import MODULE, THIS_MODULE, qualified
from gitmem.model.ids import folder_of, last_segment


class System:
    own_names: tuple[str, ...] = ()
    """What a method calls its own object or type."""
    sees_own_members = False
    """Whether a method may name its type's members alone."""
    calls_variables = True
    exports_imports = True

    def __init__(self, files: list[File], manifests: Manifests) -> None:
        self.files = {file.path: file for file in files}
        self.manifests = manifests
        self.units: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for file in files:
            file.unit = self.unit_of(file)
            self.units[file.unit] += (file.path,)

    def unit_of(self, file: File) -> str:
        return file.path

    def locate(self, file: File, name: str) -> Meaning:
        """The module that a file imports by this name."""
        raise NotImplementedError

    def below(self, space: Space, name: str) -> Meaning | None:
        """A module within a package."""
        return None

    def unbound(self, file: File, namespace: str, name: str) -> Meaning | None:
        """A name that needs no import."""
        return None

    def nearest(self, file: File, symbols: list[Symbol]) -> list[Symbol]:
        """Of definitions of one name in several files, those that this file may mean."""
        return symbols

    def first_of(self, paths: Iterable[str]) -> Space | None:
        found = (path for path in map(posixpath.normpath, paths) if path in self.files)
        return next((Space(self.files[path].unit, "", (path,)) for path in found), None)


class Python(System):
    own_names = ("self", "cls")

    def locate(self, file: File, name: str) -> Meaning:
        if name.startswith("."):
            folder = posixpath.normpath(
                posixpath.join(folder_of(file.path), *[".."] * len(name[1:]))
            )
            return self._package(folder) or (NO_FILE if ".." in folder else Space(f"{folder}/"))
        if name == self.manifests.root_name and (root := self._package(".")):
            return root
        tops = [folder for folder in _upward(file.path) if not self._package(folder or ".")]
        if name in sys.stdlib_module_names:
            return (self._module(posixpath.join(tops[0], name)) if tops else None) or OUTSIDE
        near = [posixpath.join(top, inside, name) for top in tops for inside in ("", "src")]
        far = self._packages_by_name.get(name, [])
        for path in (*near, *(far if len(far) == 1 else ())):
            if module := self._module(path):
                return module
        bare = next((Space(f"{path}/") for path in near if path in self._folders), None)
        return bare or (AMBIGUOUS if far else OUTSIDE)

    def below(self, space: Space, name: str) -> Meaning | None:
        if last_segment(space.unit) not in ("", "__init__.py", "__init__.pyi"):
            return None
        path = posixpath.normpath(posixpath.join(folder_of(space.unit), name))
        return self._module(path) or (Space(f"{path}/") if path in self._folders else None)

    def _module(self, path: str) -> Space | None:
        return self._package(path) or self.first_of([f"{path}.py", f"{path}.pyi"])

    def _package(self, folder: str) -> Space | None:
        return self.first_of([f"{folder}/__init__.py", f"{folder}/__init__.pyi"])

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.files for folder in _upward(path)}

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for folder in self._folders:
            if folder and self._package(folder) and not self._package(folder_of(folder) or "."):
                packages[last_segment(folder)].append(folder)
        return packages


class EcmaScript(System):
    own_names = ("this",)
    _SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")

    def __init__(self, files: list[File], manifests: Manifests) -> None:
        super().__init__(files, manifests)
        self._packages = manifests.packages()
        self._aliases = manifests.path_aliases()

    def locate(self, file: File, name: str) -> Meaning:
        name = name.partition("?")[0]
        if name.startswith("."):
            is_asset = re.search(r"\.(json|s?css|less|svg|png|jpe?g|html|wasm|node|md)$", name)
            found = self._module(posixpath.join(folder_of(file.path), name))
            return found or (OUTSIDE if is_asset else NO_FILE)
        return next(filter(None, map(self._module, self._meant(file, name))), OUTSIDE)

    def _meant(self, file: File, name: str) -> Iterator[str]:
        for folder in _upward(file.path):
            for pattern, target in self._aliases.get(folder and f"{folder}/", ()):
                if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), name):
                    yield target.replace("*", found[1]) if "*" in pattern else target
        package = re.match(r"(@[^/]+/[^/]+|[^/]+)/?(.*)", name)
        if package and package[1] in self._packages:
            folder, main = self._packages[package[1]]
            inside = package[2] or "index"
            yield from (f"{folder}src/{inside}", folder + (package[2] or main), folder + inside)

    def _module(self, path: str) -> Space | None:
        # TypeScript imports a `.ts` file by the name that it has once compiled.
        stem = re.sub(r"\.[cm]?jsx?$", "", path)
        stems = (stem, f"{path or '.'}/index")
        return self.first_of([path, *(one + suffix for one in stems for suffix in self._SUFFIXES)])


class Go(System):
    exports_imports = False

    def unit_of(self, file: File) -> str:
        return folder_of(file.path) + "\0test" * file.outline.package.endswith("_test")

    def locate(self, file: File, name: str) -> Meaning:
        for module, folder in self._modules:
            if f"{name}/".startswith(f"{module}/"):
                unit = (folder + name[len(module) + 1 :]).rstrip("/")
                paths = [path for path in self.units.get(unit, ()) if not path.endswith("_test.go")]
                return Space(unit, "", tuple(paths)) if paths else NO_FILE
        return OUTSIDE

    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        return sorted(self.manifests.go_modules().items(), reverse=True)


class Rust(System):
    own_names = ("self", "Self")
    _FOLDER_MODULES = ("mod.rs", "lib.rs", "main.rs")

    def locate(self, file: File, name: str) -> Meaning:
        folders = (file.path.removesuffix(".rs"), folder_of(file.path) or ".")
        return (
            self.first_of(f"{one}/{name}{end}" for one in folders for end in (".rs", "/mod.rs"))
            or NO_FILE
        )

    def below(self, space: Space, name: str) -> Meaning | None:
        """Also finds a module that is declared inside a macro."""
        if name == "super":
            return self.unbound(self.files[space.unit], space.prefix, name)
        is_folder = last_segment(space.unit) in self._FOLDER_MODULES
        folder = (folder_of(space.unit) or ".") if is_folder else space.unit.removesuffix(".rs")
        return self.first_of([f"{folder}/{name}.rs", f"{folder}/{name}/mod.rs"])

    def unbound(self, file: File, namespace: str, name: str) -> Meaning | None:
        if name == THIS_MODULE or (name == "super" and namespace):
            return Space(file.unit, outer_name(namespace) if name == "super" else namespace)
        if name == "super":
            return self._parent(file.path) or NO_FILE
        if name == "crate":
            root = Space(file.unit, "", (file.path,))
            while parent := self._parent(root.unit):
                root = parent
            return root
        return self.first_of([self._crates[name]]) if name in self._crates else None

    def _parent(self, path: str) -> Space | None:
        if last_segment(path) in self._FOLDER_MODULES[1:]:
            return None
        folder = folder_of(path.removesuffix("/mod.rs")) or "."
        owners = (f"{folder}.rs", *(f"{folder}/{name}" for name in self._FOLDER_MODULES))
        return self.first_of(owner for owner in owners if posixpath.normpath(owner) != path)

    @cached_property
    def _crates(self) -> dict[str, str]:
        return self.manifests.crates()


class Java(System):
    own_names = ("this",)
    sees_own_members = True
    calls_variables = exports_imports = False

    def unit_of(self, file: File) -> str:
        return file.outline.package

    def locate(self, file: File, name: str) -> Meaning:
        return Space("")

    def below(self, space: Space, name: str) -> Meaning | None:
        package = qualified(space.unit, name)
        if package in self._packages:
            return Space(package, "", self.units.get(package, ()))
        return OUTSIDE

    def unbound(self, file: File, namespace: str, name: str) -> Meaning | None:
        return Space(name) if name in self._packages else None

    @cached_property
    def _packages(self) -> set[str]:
        return {name for package in self.units for name in names_outward(package)}


class C(System):
    """C and C++, whose names are all in one unit."""

    own_names = ("this",)
    sees_own_members = True
    exports_imports = False

    def unit_of(self, file: File) -> str:
        return ""

    def locate(self, file: File, name: str) -> Meaning:
        is_system, name = name.startswith("<"), name.strip("<>")
        if not is_system and (beside := self.first_of([f"{folder_of(file.path) or '.'}/{name}"])):
            return beside
        ending = "/" + ("include/" if is_system and "/" not in name else "") + name
        found = [path for path in self._by_name[last_segment(name)] if f"/{path}".endswith(ending)]
        if not found:
            return OUTSIDE if is_system else NO_FILE
        closest = _closest(file.path, found)
        return Space("", "", tuple(closest)) if len(closest) == 1 else AMBIGUOUS

    def nearest(self, file: File, symbols: list[Symbol]) -> list[Symbol]:
        """A function is taken to be in the header that is included, or in the file named so."""
        symbols = [
            one for one in symbols if not (one.definition.is_static and _is_compiled(one.file.path))
        ]
        if len({one.file for one in symbols}) < 2:
            return symbols
        included = {_stem(use.target[0].strip(f"{MODULE}<>")) for use in file.outline.imports}
        symbols = [one for one in symbols if _stem(one.file.path) in included] or symbols
        closest = _closest(file.path, [one.file.path for one in symbols])
        return [one for one in symbols if one.file.path in closest]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.files:
            paths[last_segment(path)].append(path)
        return paths


SYSTEMS: dict[str, type[System]] = {
    "python": Python,
    "javascript": EcmaScript,
    "typescript": EcmaScript,
    "go": Go,
    "rust": Rust,
    "java": Java,
    "c": C,
    "cpp": C,
}


def _upward(path: str) -> list[str]:
    """The folders that hold a file, the nearest first and the root, which is empty, last."""
    steps = path.split("/")
    return ["/".join(steps[:end]) for end in range(len(steps) - 1, -1, -1)]


def _closest(path: str, others: list[str]) -> list[str]:
    for folder in _upward(path)[:-1]:
        if inside := [other for other in others if other.startswith(f"{folder}/")]:
            return inside
    return others


def _stem(path: str) -> str:
    return last_segment(path).partition(".")[0]


def _is_compiled(path: str) -> bool:
    return path.rpartition(".")[2].startswith("c")
