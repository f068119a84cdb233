"""What a project's manifests say of the names by which its own code is imported."""

import json
import re
import tomllib
from typing import Any, NamedTuple

from gitmem.model.ids import last_segment

_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


class Manifests(NamedTuple):
    """The texts of `go.mod`, `Cargo.toml`, `package.json` and `tsconfig.json`, by path."""

    texts: dict[str, str]
    root_name: str
    """The name of the root's folder, which may itself be a Python package."""

    def go_modules(self) -> dict[str, str]:
        found = (
            (re.search(r'(?m)^module\s+"?([^\s"]+)', text), folder)
            for folder, text in self._named("go.mod")
        )
        return {match[1]: folder for match, folder in found if match}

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

    def packages(self) -> dict[str, tuple[str, str]]:
        """For each name, its folder and its main file."""
        read = ((folder, _json(text)) for folder, text in self._named("package.json"))
        return {_text(one, "name"): (folder, _text(one, "main")) for folder, one in read}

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
                aliases[folder] += [("*", f"{folder}{base}/*")] if base else []
        return aliases

    def _named(self, name: str) -> list[tuple[str, str]]:
        """Folders are empty or end in a slash."""
        texts = self.texts.items()
        return [(path[: -len(name)], text) for path, text in texts if last_segment(path) == name]


def is_manifest(path: str) -> bool:
    names = r"go\.mod|Cargo\.toml|package\.json|[jt]sconfig(\.\w+)?\.json"
    return bool(re.fullmatch(names, last_segment(path)))


def _json(text: str) -> object:
    """TypeScript allows comments and trailing commas."""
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
