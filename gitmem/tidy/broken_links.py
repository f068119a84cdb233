"""Proposals for links that lead nowhere: point each at what it meant, or make it plain text."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote

from gitmem.index.cache import View
from gitmem.index.catalogue import Edge, Row, with_repeats
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.header_links import is_relation
from gitmem.model.ids import EXTENSION, folder_of, last_segment, name_key
from gitmem.model.links import leaf_of
from gitmem.model.relinking import Splice, spliced
from gitmem.reads.problems import faulty_links, last_known_id
from gitmem.tidy.finding import Finding, finding
from gitmem.writes.draft import Draft

_TYPO_SIMILARITY = 0.88
_MOST_SHOWN = 3
_LONGEST_LABEL = 500


class Repair(NamedTuple):
    edge: Edge
    problem: str
    target: str | None
    """The id to point the link at, or None to make it plain text."""


def broken(view: View) -> Iterator[Finding]:
    """One proposal per memory with broken links. Ambiguous links are left to `gitmem check`."""
    guess = cache(_TargetGuesser(view).guess)
    is_logseq = cache(lambda folder: _is_in_logseq_graph(view, folder))
    repairs: dict[str, list[Repair]] = defaultdict(list)
    for edge, problem in faulty_links(view, view.catalogue.edges_to_check()):
        if problem.code == "broken-link" and edge.link.start < edge.link.end:
            # In Logseq a page needs no file: it is the list of the blocks that link to it.
            is_page = edge.link.wiki and is_logseq(folder_of(edge.source_path))
            target = edge.target or guess(edge.link.name, not is_page)
            if target or not is_page:
                repairs[edge.source].append(Repair(edge, problem.message, target))
    for source, found in repairs.items():
        if (row := view.catalogue.get(source)) and not row.inactive:
            reason = _listed([one.problem for one in found])
            action = _listed([_action(one) for one in found])
            yield finding("broken-link", [row], reason, action, partial(_mend, row, found))


def _is_in_logseq_graph(view: View, folder: str) -> bool:
    """An import brings only the notes, so then their folders must tell."""
    config = view.layout.file(posixpath.join(folder, "logseq/config.edn"))
    if last_segment(folder) in ("pages", "journals") or os.path.isfile(config):
        return True
    return bool(folder) and _is_in_logseq_graph(view, folder_of(folder))


class _TargetGuesser:
    def __init__(self, view: View) -> None:
        self._view = view
        self._filed: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for memory_id in view.catalogue.ids():
            leaf = name_key(last_segment(memory_id))
            for key in _keys(leaf):
                self._filed[key][leaf].append(memory_id)

    def guess(self, name: str, may_be_typo: bool) -> str | None:
        """The memory that once had this name, or else the only one that it is a typo for."""
        if latest := last_known_id(self._view, name):
            return latest if self._view.catalogue.get(latest) else None
        if not may_be_typo:
            return None
        leaf = leaf_of(name)
        near = {one: ids for key in _keys(leaf) for one, ids in self._filed[key].items()}
        close = get_close_matches(leaf, near, 2, _TYPO_SIMILARITY)
        ids = {id_ for one in close for id_ in near[one]}
        return ids.pop() if len(ids) == 1 else None


def _keys(leaf: str) -> list[str]:
    """One typo leaves a name's start or its end intact. Another number is no typo."""
    numbers = " ".join(re.findall(r"\d+", leaf))
    return [f"{end} {numbers}" for end in (leaf[:3], leaf[-3:])]


def _action(repair: Repair) -> str:
    text = repair.edge.link.text
    return f"point '{text}' at {repair.target}" if repair.target else f"make '{text}' plain text"


def _listed(parts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(parts))
    text = "; ".join(distinct[:_MOST_SHOWN])
    if len(distinct) > _MOST_SHOWN:
        text += f"; and {len(distinct) - _MOST_SHOWN} more"
    return f"{text[0].upper()}{text[1:]}."


def _mend(row: Row, repairs: Sequence[Repair], draft: Draft) -> None:
    draft.subject = f"Mend the links of {row.id}"
    with draft.editing(row.path) as memory:
        document, splices, in_header = memory.document, [], []
        by_key = {one.edge.link.on_its_line: one for one in repairs}
        edges = with_repeats((one.edge for one in repairs), memory.markup.links)
        for edge in {edge.link.start: edge for edge in edges}.values():
            repair = by_key[edge.link.on_its_line]._replace(edge=edge)
            if not repair.target and is_relation(document, repair.edge.link):
                in_header.append(repair.edge.link)
            elif splice := _repaired(document.text, repair):
                splices.append(splice)
        document = Document(spliced(document.text, splices))
        for link in in_header:
            document = editing.remove_items(document, link.rel, partial(_links_to, link.text))
        draft.save(row.path, document)


def _links_to(destination: str, item: object) -> bool:
    return f"[[{destination}" in str(item)


def _repaired(text: str, repair: Repair) -> Splice | None:
    link = repair.edge.link
    before = text[max(link.start - _LONGEST_LABEL, 0) : link.start]
    after = text[link.end : link.end + _LONGEST_LABEL]
    if repair.edge.target:  # The memory exists, but not the anchor in it.
        anchor = re.match(r"#[^\]|)>]*" if link.wiki else r'#[^)>"\n]*?(?= "|[)>"\n]|$)', after)
        return anchor and Splice(link.end, link.end + anchor.end(), "")
    if repair.target:
        destination = repair.target if link.wiki else quote(f"/{repair.target}{EXTENSION}")
        return Splice(link.start, link.end, destination)
    is_bare = link.wiki and not before.endswith("]([[")
    opening = re.search(r"!?\[\[\s*$" if is_bare else r"!?\[([^\[\]]*)\]\((?:<|\[\[)?$", before)
    closing = re.match(r"[^\]|]*(?:\|([^\]]*))?\]\]" if is_bare else r"[^)\n]*\)", after)
    if not (opening and closing):
        return None
    label = (closing[1] or link.text) if is_bare else opening[1]
    return Splice(link.start - len(opening[0]), link.end + closing.end(), label)
