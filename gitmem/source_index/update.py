"""Brings the rows of one root up to date. Only files that changed are parsed."""

import json
import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from gitmem.index.cache import View
from gitmem.indexed import entries, stored, survey
from gitmem.indexed.chunks import document_kind
from gitmem.indexed.linking.manifests import Manifests
from gitmem.indexed.rows import Edge, RootRows
from gitmem.indexed.survey import Root, Skipped
from gitmem.indexed.syntax.grammars import grammar_for
from gitmem.model.printable import printable
from gitmem.vcs.files import blob_id

if TYPE_CHECKING:
    from gitmem.indexed.linking.relations import Relations

MANIFEST = "manifest"


class Update:
    def __init__(self, code: View, root: Root) -> None:
        self._root = root
        self._database = code.database
        self._progress = code.cache.progress
        self._rows = RootRows(code.database, root.name)
        query = "select path, stamp, revision, interface, skipped from source_files where root = ?"
        self._before = {path: rest for path, *rest in code.database.execute(query, (root.name,))}
        self._read: set[str] = set()
        self._unchanged = 0
        self._affects_others = False

    def run(self, paths: list[str]) -> dict[str, int]:
        present = set()
        for done, path in enumerate(paths, start=1):
            if self._look_at(path):
                present.add(printable(path))
            self._progress("Reading code", done, len(paths))
        gone = self._before.keys() - present
        for path in gone:
            self._put(path, "", "")
            self._database.execute(
                "delete from source_files where root = ? and path = ?", (self._root.name, path)
            )
        if self._read or self._affects_others:
            self._link()
        removed = sum(not self._before[path][3] for path in gone)
        return {"read": len(self._read), "unchanged": self._unchanged, "removed": removed}

    def _look_at(self, path: str) -> bool:
        """Whether the file is there."""
        root, name = self._root, printable(path)
        old_stamp, old_revision, _, old_reason = self._before.get(name, ("", "", "", None))
        if reason := survey.reason_by_name(root, path):
            if reason != old_reason:
                self._put(name, "", "", skipped=reason)
            return True
        if (stamp := survey.stamp_of(root, path)) is None:
            return False
        if stamp and stamp == old_stamp:
            self._unchanged += not old_reason
            return True
        try:
            data = survey.read_file(root, path)
        except Skipped as skipped:
            self._put(path, stamp, "", skipped=str(skipped))
            return True
        if (revision := blob_id(data)) == old_revision:
            self._unchanged += 1
            update = "update source_files set stamp = ? where root = ? and path = ?"
            self._database.execute(update, (stamp, root.name, path))
        else:
            self._read.add(path)
            self._parse(path, stamp, revision, data)
        return True

    def _parse(self, path: str, stamp: str, revision: str, data: bytes) -> None:
        from gitmem.indexed.syntax.reader import read_outline
        from gitmem.model.document import with_line_ends

        text = with_line_ends(data.decode("utf-8-sig", errors="replace"), "\n")
        lines, module = text.removesuffix("\n").split("\n"), entries.file_id(self._root.name, path)
        undecoded = _first_undecoded_line(data)
        if grammar := grammar_for(path, text):
            outline = read_outline(grammar, text)
            self._put(
                path,
                stamp,
                revision,
                entries.of_source(module, path, lines, outline.definitions),
                language=grammar.language,
                error_line=undecoded or outline.error_line,
                interface=stored.interface_of(outline),
                outline=stored.packed(outline),
            )
        elif kind := document_kind(path):
            chunks = entries.of_document(module, path, lines, kind)
            self._put(path, stamp, revision, chunks, language=kind, error_line=undecoded)
        else:
            self._put(path, stamp, revision, language=MANIFEST, interface=revision, outline=text)

    def _put(
        self,
        path: str,
        stamp: str,
        revision: str,
        found: Sequence[entries.Entry] = (),
        **columns: Any,
    ) -> None:
        earlier = self._before[path][2] if path in self._before else None
        self._affects_others |= columns.get("interface") != earlier
        modified = int(os.lstat(os.path.join(self._root.path, path)).st_mtime) if found else 0
        self._rows.put(path, columns.get("language", ""), list(found), modified)
        row = {
            "root": self._root.name,
            "path": path,
            "stamp": stamp,
            "revision": revision,
            **columns,
        }
        self._database.execute(
            f"replace into source_files ({', '.join(row)}) values ({', '.join('?' * len(row))})",
            tuple(row.values()),
        )

    def _link(self) -> None:
        from gitmem.indexed.linking.relations import Linker

        root, run = self._root, self._database.execute
        query = (
            "select path, language, outline from source_files where root = ? and outline not null"
        )
        manifests, outlines = {}, {}
        for path, language, kept in run(f"{query} order by path", (root.name,)):
            if language == MANIFEST:
                manifests[path] = kept
            else:
                outlines[path] = language, stored.unpacked(kept)
        linker = Linker(outlines, Manifests(manifests, os.path.basename(root.path)))

        @cache
        def ends(path: str) -> dict[int, tuple[int, str]]:
            ids = entries.symbol_ids(
                entries.file_id(root.name, path), outlines[path][1].definitions
            )
            numbers = self._rows.numbers(path)
            return {position: (numbers[one], one) for position, one in ids.items()}

        paths = [path for path in outlines if self._affects_others or path in self._read]
        for done, path in enumerate(paths, start=1):
            relations = linker.relations_of(path)
            edges = [
                (ends(path)[source.position][0], rel, *ends(target.path)[target.position], line)
                for (source, rel, target), line in relations.edges.items()
            ]
            self._put_relations(path, edges, relations)
            self._progress("Tracing calls", done, len(paths))

    def _put_relations(self, path: str, edges: list[Edge], relations: "Relations") -> None:
        """A new definition elsewhere leaves those of most files as they were."""
        counts = json.dumps(relations.counts, sort_keys=True)
        digest = blob_id(ascii((edges, relations.unresolved, counts)).encode())
        changed = self._database.execute(
            "update source_files set counts = ?1, relations = ?2"
            " where root = ?3 and path = ?4 and relations is not ?2",
            (counts, digest, self._root.name, path),
        )
        if changed.rowcount:
            self._rows.forget_edges(path)
            self._rows.add_edges(edges)
            sites = [(self._root.name, path, *site) for site in relations.unresolved]
            self._database.executemany("insert into unresolved values (?, ?, ?, ?, ?, ?)", sites)


def _first_undecoded_line(data: bytes) -> int | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return None
