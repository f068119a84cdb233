"""C and C++: all files share their names, and an include is found by the end of its path."""

from collections import defaultdict
from functools import cached_property

from gitmem.model.ids import folder_of, last_segment
from gitmem.source_index.linking.meanings import (
    AMBIGUOUS,
    EXTERNAL,
    NO_FILE,
    DefinedSymbol,
    File,
    Meaning,
    Namespace,
)
from gitmem.source_index.linking.systems.base import ModuleSystem, folders_above
from gitmem.source_index.syntax.outline import MODULE


class C(ModuleSystem):
    self_names = ("this",)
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
            return EXTERNAL if is_system else NO_FILE
        closest = _closest(file.path, found)
        return Namespace("", "", tuple(closest)) if len(closest) == 1 else AMBIGUOUS

    def nearest(self, file: File, symbols: list[DefinedSymbol]) -> list[DefinedSymbol]:
        """Prefer a definition in a file named like an included header, then the closest."""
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


def _closest(path: str, others: list[str]) -> list[str]:
    for folder in folders_above(path)[:-1]:
        if inside := [other for other in others if other.startswith(f"{folder}/")]:
            return inside
    return others


def _stem(path: str) -> str:
    return last_segment(path).partition(".")[0]


def _is_compiled(path: str) -> bool:
    return path.rpartition(".")[2].startswith("c")
