"""Reads from a project's manifests the names by which its own code is imported."""

import json
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gitmem.model.ids import last_segment

_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


@dataclass
class Manifests:
    """The texts of `go.mod`, `Cargo.toml`, `package.json` and `tsconfig.json`, by path."""

    texts: dict[str, str]
    root_name: str
    """The name of the root's folder, which may itself be a Python package."""

    @cached_property
    def go_modules(self) -> list[tuple[str, str]]:
        """Each module's import path and folder, a nested module before the one around it."""
        declaration = re.compile(r'(?m)^module\s+"?([^\s"]+)')
        found = ((declaration.search(text), folder) for folder, text in self._named("go.mod"))
        return sorted({match[1]: folder for match, folder in found if match}.items(), reverse=True)

    @cached_property
    def crates(self) -> dict[str, str]:
        crates = {}
        for folder, text in self._named("Cargo.toml"):
            try:
                manifest = tomllib.loads(text)
            except tomllib.TOMLDecodeError:
                continue
            if name := _text(manifest, "lib", "name") or _text(manifest, "package", "name"):
                library = _text(manifest, "lib", "path") or "src/lib.rs"
                crates[name.replace("-", "_")] = folder + library
        return crates

    @cached_property
    def packages(self) -> dict[str, tuple[str, str]]:
        """The folder and main file of each npm package, by its name."""
        read = ((folder, _json(text)) for folder, text in self._named("package.json"))
        return {_text(one, "name"): (folder, _text(one, "main")) for folder, one in read}

    @cached_property
    def path_aliases(self) -> dict[str, list[tuple[str, str]]]:
        """For each folder, the patterns of `paths` and `baseUrl`, with what they stand for."""
        aliases: dict[str, list[tuple[str, str]]] = {}
        for path, text in self.texts.items():
            if re.search(r"[jt]sconfig[^/]*$", path):
                config, folder = _json(text), path[: -len(last_segment(path))]
                base = _text(config, "compilerOptions", "baseUrl")
                paths = _value(config, "compilerOptions", "paths")
                aliases.setdefault(folder, []).extend(
                    (pattern, f"{folder}{base or '.'}/{target}")
                    for pattern, targets in (paths.items() if isinstance(paths, dict) else ())
                    for target in (targets if isinstance(targets, list) else ())
                )
                if base:
                    aliases[folder].append(("*", f"{folder}{base}/*"))
        return aliases

    def _named(self, name: str) -> list[tuple[str, str]]:
        """The folder (empty, or ending in a slash) and text of each manifest of this name."""
        texts = self.texts.items()
        return [(path[: -len(name)], text) for path, text in texts if last_segment(path) == name]


def is_manifest(path: str) -> bool:
    names = r"go\.mod|Cargo\.toml|package\.json|[jt]sconfig(\.\w+)?\.json"
    return bool(re.fullmatch(names, last_segment(path)))


def _json(text: str) -> object:
    """Parse JSON with the comments and trailing commas that TypeScript allows, or give None."""
    plain = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)
    try:
        return json.loads(re.sub(r",(\s*[}\]])", r"\1", plain))
    except (ValueError, RecursionError):
        return None


def _value(table: Any, *keys: str) -> object:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _text(table: object, *keys: str) -> str:
    value = _value(table, *keys)
    return value if isinstance(value, str) else ""
