"""A bundle in the Open Knowledge Format 0.2, with an `index.md` in each folder.

A manifest of the files written lets the next export remove those files, and no others.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from gitmem.errors import Conflict, InvalidInput
from gitmem.exchange.exporters.okf_concept import Concept
from gitmem.exchange.exporting import Export, escaped
from gitmem.files import names_in, read_bytes, remove_empty_folders, remove_file, replace_file
from gitmem.model.ids import EXTENSION, fold, folder_of, id_of, last_segment
from gitmem.model.parsing import parse
from gitmem.model.printable import counted
from gitmem.model.slugs import numbered

_MANIFEST = ".gitmem-export.json"
_RESERVED = ("index", "log")
_FOLDERS = "Subdirectories"


def write(export: Export) -> tuple[int, bool]:
    earlier = _earlier_files(export)
    catalogue = export.view.catalogue
    paths = _paths(catalogue.ids())
    files: dict[str, str] = {}
    entries = []
    for row, data in export.memories():
        memory = parse(row.path, data)
        if memory.errors:
            export.skips.add("`gitmem check` finds an error in it", row.id)
            continue
        path = paths[row.id]
        if (first := catalogue.get(row.id)) and first.number != row.number:
            # The names of two files differ only in Unicode form. Links lead to the first.
            taken = set(map(fold, [*paths.values(), *files]))
            names = (name + EXTENSION for name in numbered(id_of(path)))
            path = next(name for name in names if fold(name) not in taken)
        files[path] = Concept(row, memory, catalogue.edges_from(row.number), paths).text()
        entries.append((path, row.type, row.title, memory.fields.description))
    files.update(_indexes(entries))
    return len(entries), _replace(export.target, earlier, files)


def _paths(ids: list[str]) -> dict[str, str]:
    """Each memory's path in the bundle. One with a name that OKF reserves gets another."""
    taken, paths = set(map(fold, ids)), {}
    for memory_id in ids:
        name = memory_id
        if fold(last_segment(name)) in _RESERVED:
            name = next(one for one in numbered(f"{memory_id}-note") if fold(one) not in taken)
        paths[memory_id] = name + EXTENSION
    return paths


def _indexes(entries: list[tuple[str, str, str, str]]) -> Iterator[tuple[str, str]]:
    """The path and text of each folder's index: its concepts by type, then its folders."""
    sections: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    sizes: dict[str, int] = defaultdict(int)
    for path, kind, title, description in entries:
        folder = folder_of(path)
        sections[folder][kind].append(_entry(title, last_segment(path), description))
        while folder:
            sizes[folder] += 1
            folder = folder_of(folder)
    for folder, size in sorted(sizes.items()):
        name = last_segment(folder)
        entry = _entry(name, f"{name}/index.md", counted(size, "concept"))
        sections[folder_of(folder)][_FOLDERS].append(entry)
    for folder in {"", *sections}:
        titles = sorted(sections[folder], key=lambda title: (title == _FOLDERS, title))
        parts = [f"# {escaped(title)}\n\n" + "".join(sections[folder][title]) for title in titles]
        if folder:
            yield f"{folder}/index.md", "\n".join(parts)
        else:
            yield "index.md", "\n".join(['---\nokf_version: "0.2"\n---\n', *parts])


def _entry(title: str, address: str, description: str) -> str:
    about = f" - {escaped(description)}" if description else ""
    return f"* [{escaped(title)}]({quote(address)}){about}\n"


def _earlier_files(export: Export) -> set[str]:
    """The files that the last export wrote. Without one, the target must be new or empty."""
    target = export.target
    if target.is_relative_to(root := export.view.layout.root) and not any(
        part.startswith(".") for part in target.relative_to(root).parts
    ):
        message = f"{target} is inside the store, where each file would be one more memory"
        raise InvalidInput(message, "Name a folder outside the store.")
    with suppress(OSError, ValueError, TypeError):
        return set(map(str, json.loads((target / _MANIFEST).read_bytes())))
    if target.is_file() or any(not name.startswith(".") for name in names_in(str(target))):
        message = f"{target} exists, and is not an earlier export"
        raise Conflict(message, "Name a new or empty folder.", code="name-taken")
    return set()


def _replace(target: Path, earlier: set[str], files: dict[str, str]) -> bool:
    """Write what differs, and remove what the last export wrote and this one does not."""
    for path in files:
        file = target / path
        if file.resolve() != file or (path not in earlier and file.exists()):
            message = f"{file} is in the way, and no export wrote it"
            raise Conflict(message, "Nothing was written. Move it away.", code="name-taken")
    stale = [target / path for path in earlier - files.keys() if path.endswith(EXTENSION)]
    changed = [
        path for path, text in files.items() if read_bytes(str(target / path)) != text.encode()
    ]
    target.mkdir(parents=True, exist_ok=True)
    # The manifest goes first, so that an interrupted export can be run again.
    _write_manifest(target, earlier | files.keys())
    for file in stale:
        if file.resolve() == file and file.is_relative_to(target):
            remove_file(str(file))
            remove_empty_folders(str(file.parent), str(target))
    for path in changed:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_bytes(files[path].encode())
    _write_manifest(target, set(files))
    return bool(changed or stale)


def _write_manifest(target: Path, paths: set[str]) -> None:
    replace_file(str(target / _MANIFEST), json.dumps(sorted(paths), indent=0).encode())
