"""One memory as an OKF 0.2 concept: a `type`, markdown links, and OKF's three statuses."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from gitmem.exchange.exporting import escaped
from gitmem.index.catalogue import Edge, Row, with_repeats
from gitmem.model.dates import iso
from gitmem.model.document import tidy_body
from gitmem.model.fields import as_list, content_digest, keyed, source_entries
from gitmem.model.header import Value
from gitmem.model.header_links import is_relation
from gitmem.model.ids import EXTENSION, fold, folder_of
from gitmem.model.parsing import Parsed
from gitmem.model.rendering import render_header
from gitmem.model.vocabulary import FIELD_KEYS, canonical_key

_STATUSES = ("draft", "stable", "deprecated")
_WIKILINK_END = re.compile(r"[^\]|]*(?:\|([^\]]*))?\]\]")


class Concept:
    """Renders one memory. `paths` maps the id of every memory to its path in the bundle."""

    def __init__(self, row: Row, memory: Parsed, edges: Sequence[Edge], paths: Mapping[str, str]):
        self._row, self._memory, self._paths = row, memory, paths
        self._edges = with_repeats(edges, memory.markup.links)

    def text(self) -> str:
        typed = [edge for edge in self._edges if is_relation(self._memory.document, edge.link)]
        header = self._header()
        lines = []
        for rel in dict.fromkeys(edge.link.rel for edge in typed):
            edges = [edge for edge in typed if edge.link.rel == rel]
            header = {key: value for key, value in header.items() if canonical_key(key) != rel}
            header[rel] = ["/" + self._path_of(edge) for edge in edges]
            # In OKF the prose around a link says what it means.
            words = escaped(rel.replace("_", " "))
            lines += [f"- {words} [{escaped(e.link.name)}]({self._address(e)})" for e in edges]
        relations = "# Relations\n\n" + "\n".join(lines) if lines else ""
        body = "\n\n".join(filter(None, [self._body(), relations]))
        return f"{render_header(header)}\n{body}\n"

    def _header(self) -> dict[str, Value]:
        row, document, fields = self._row, self._memory.document, self._memory.fields
        header: dict[str, Value] = {"type": "", "title": ""}
        for key, value in document.fields.items():
            header[name if (name := canonical_key(key)) in FIELD_KEYS else key] = value
        header |= {"type": fields.type, "title": fields.title, "created": iso(row.created)}
        understood: dict[str, Value] = {
            "description": fields.description,
            "tags": list(fields.tags),
            "sources": list(source_entries(document)) if fields.sources else [],
            "stale_after": "" if fields.stale_after is None else iso(fields.stale_after)[:10],
            "verified": self._reviews(header.get("verified", [])),
        }
        header |= {key: value for key, value in understood.items() if key in header}
        status = fold(fields.status) if fold(fields.status) in _STATUSES else ""
        if set(row.inactive) - {"expired"}:
            status = "deprecated"
        if fields.status and status != fold(fields.status):
            header["task_status" if fold(row.type) == "task" else "original_status"] = fields.status
        header["status"] = status
        return {key: value for key, value in header.items() if value or key not in FIELD_KEYS}

    def _reviews(self, verified: Value) -> list[Value]:
        """Only reviews of the current text, as OKF has no digest to show that one is outdated."""
        digest = content_digest(self._memory.fields.title, self._memory.document.body)
        reviews = [keyed(review) for review in as_list(verified) if isinstance(review, dict)]
        return [review for review in reviews if review.pop("digest", digest) == digest]

    def _body(self) -> str:
        document = self._memory.document
        text, pieces, done = document.text, [], document.body_start
        for edge in sorted(self._edges, key=lambda edge: edge.link.start):
            link = edge.link
            if link.start < done:
                continue
            if link.wiki and (ending := _WIKILINK_END.match(text, link.start)):
                start = text.rindex("[[", 0, link.start)
                if edge.target and text[start - 1 : start] == "!":
                    start -= 1  # Only an image can be embedded.
                label = ending[1] or escaped(link.text)
                address = self._address(edge)
                has_label = text.endswith("](", 0, start)  # As in Logseq's `[label]([[name]])`.
                pieces += [
                    text[done:start],
                    address if has_label else f"[{label.strip()}]({address})",
                ]
                done = ending.end()
            elif edge.target and link.start < link.end:
                pieces += [text[done : link.start], self._address(edge).partition("#")[0]]
                done = link.end
        return tidy_body("".join([*pieces, text[done:]]))

    def _path_of(self, edge: Edge) -> str:
        if edge.target:
            return self._paths[edge.target]
        return edge.link.name.strip("/") + ("" if edge.optional else EXTENSION)

    def _address(self, edge: Edge) -> str:
        """A link's URL, relative so that it works on a forge and wherever the bundle is put."""
        here = folder_of(self._paths[self._row.id])
        anchor = re.sub(r"[^\w\s-]", "", edge.anchor.lower()).replace(" ", "-")
        path = posixpath.relpath("/" + self._path_of(edge), "/" + here)
        return quote(path) + (f"#{quote(anchor)}" if anchor else "")
