"""Brings the rows of one root up to date. Only files that changed are parsed."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from gitmem.extras import needing
from gitmem.index.cache import View
from gitmem.model.printable import printable
from gitmem.source_index import items, outline_format, queries, survey
from gitmem.source_index.chunks import document_kind
from gitmem.source_index.linking.manifests import Manifests
from gitmem.source_index.survey import Root, SkippedFile
from gitmem.source_index.syntax.grammars import grammar_for
from gitmem.source_index.tables import RootWriter
from gitmem.vcs.blobs import blob_id

MANIFEST = "manifest"


class RootUpdate:
    def __init__(self, code: View, root: Root) -> None:
        self._root = root
        self._code = code
        self._progress = code.cache.progress
        self._writer = RootWriter(code.database, root.name)
        self._before = queries.files_in(code, root.name)
        self._read: set[str] = set()
        self._unchanged = 0
        self._affects_others = False

    def run(self, paths: list[str]) -> dict[str, int]:
        """Index exactly these paths. Returns how many files were read, unchanged and removed."""
        present = set()
        for done, path in enumerate(paths, start=1):
            if self._update_file(path):
                present.add(printable(path))
            self._progress("Reading code", done, len(paths))
        gone = self._before.keys() - present
        for path in gone:
            self._put(path, "", "")
            self._writer.delete_file(path)
        if self._read or self._affects_others:
            self._link()
        removed = sum(not self._before[path].skipped for path in gone)
        return {"read": len(self._read), "unchanged": self._unchanged, "removed": removed}

    def _update_file(self, path: str) -> bool:
        """Index a file if it has changed. Returns whether it exists."""
        root, name = self._root, printable(path)
        old = self._before.get(name, queries.IndexedFile())
        if reason := survey.skip_reason(root, path):
            if reason != old.skipped:
                self._put(name, "", "", skipped=reason)
            return True
        if (stamp := survey.stamp_of(root, path)) is None:
            return False
        if stamp and stamp == old.stamp:
            if not old.skipped:
                self._unchanged += 1
            return True
        try:
            data = survey.read_file(root, path)
        except SkippedFile as skipped:
            self._put(path, stamp, "", skipped=str(skipped))
            return True
        if (revision := blob_id(data)) == old.revision:
            self._unchanged += 1
            self._writer.set_stamp(path, stamp)
        else:
            self._read.add(path)
            self._parse(path, stamp, revision, data)
        return True

    def _parse(self, path: str, stamp: str, revision: str, data: bytes) -> None:
        from gitmem.model.document import with_line_ends

        text = with_line_ends(data.decode("utf-8-sig", errors="replace"), "\n")
        lines, module = text.removesuffix("\n").split("\n"), items.file_id(self._root.name, path)
        undecoded = _first_undecoded_line(data)
        if grammar := grammar_for(path, text):
            with needing("code"):
                from gitmem.source_index.syntax.reader import read_outline
            outline = read_outline(grammar, text)
            self._put(
                path,
                stamp,
                revision,
                items.of_source(module, path, lines, outline.definitions),
                language=grammar.language,
                error_line=undecoded or outline.error_line,
                interface=outline_format.interface_of(outline),
                outline=outline_format.packed(outline),
            )
        elif kind := document_kind(path):
            chunks = items.of_document(module, path, lines, kind)
            self._put(path, stamp, revision, chunks, language=kind, error_line=undecoded)
        else:
            self._put(path, stamp, revision, language=MANIFEST, interface=revision, outline=text)

    def _put(
        self,
        path: str,
        stamp: str,
        revision: str,
        found: Sequence[items.IndexedItem] = (),
        **columns: Any,
    ) -> None:
        earlier = self._before.get(path, queries.IndexedFile()).interface
        self._affects_others |= columns.get("interface") != earlier
        modified = int(os.lstat(os.path.join(self._root.path, path)).st_mtime) if found else 0
        self._writer.put_items(path, columns.get("language", ""), found, modified)
        self._writer.put_file(path, stamp=stamp, revision=revision, **columns)

    def _link(self) -> None:
        """Trace the imports and calls of the files just read, or of all if an interface changed."""
        from gitmem.source_index.linking.relations import Linker

        root, manifests, outlines = self._root, {}, {}
        for path, language, kept in queries.outlines_in(self._code, root.name):
            if language == MANIFEST:
                manifests[path] = kept
            else:
                outlines[path] = language, outline_format.unpacked(kept)
        linker = Linker(outlines, Manifests(manifests, os.path.basename(root.path)))

        @cache
        def ends(path: str) -> dict[int, tuple[int, str]]:
            module, numbers = items.file_id(root.name, path), self._writer.numbers(path)
            ids = items.symbol_ids(module, outlines[path][1].definitions)
            return {position: (numbers[one], one) for position, one in ids.items()}

        paths = [path for path in outlines if self._affects_others or path in self._read]
        for done, path in enumerate(paths, start=1):
            relations = linker.relations_of(path)
            edges = [
                (ends(path)[source.position][0], rel, *ends(target.path)[target.position], line)
                for (source, rel, target), line in relations.edges.items()
            ]
            self._writer.put_relations(path, edges, relations.unresolved, relations.counts)
            self._progress("Tracing calls", done, len(paths))


def _first_undecoded_line(data: bytes) -> int | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return None
