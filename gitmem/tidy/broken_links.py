"""Proposals for links that lead nowhere: point each at what it meant, or make it plain text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from gitmem.index.cache import View
from gitmem.index.catalogue import Edge, Row
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.ids import EXTENSION, last_segment, name_key
from gitmem.model.links import leaf_of
from gitmem.reads.problems import last_known_id, link_problems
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
    guesser = _TargetGuesser(view)
    repairs: dict[str, list[Repair]] = defaultdict(list)
    for edge in view.catalogue.edges_to_check():
        for problem in link_problems(view, [edge]):
            if problem.code == "broken-link" and edge.link.start < edge.link.end:
                target = edge.target or guesser.guess(edge.link.name)
                repairs[edge.source].append(Repair(edge, problem.message, target))
    for source, found in repairs.items():
        if (row := view.catalogue.get(source)) and not row.inactive:
            reason = _listed([one.problem for one in found])
            action = _listed([_action(one) for one in found])
            yield finding("broken-link", [row], reason, action, partial(_mend, row, found))


class _TargetGuesser:
    def __init__(self, view: View) -> None:
        self._view = view
        self._by_end: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for memory_id in view.catalogue.ids():
            leaf = name_key(last_segment(memory_id))
            for end in (leaf[:3], leaf[-3:]):  # One typo leaves the start or the end intact.
                self._by_end[end][leaf].append(memory_id)

    def guess(self, name: str) -> str | None:
        """The memory that once had this name, or else the only one that it is a typo for."""
        if latest := last_known_id(self._view, name):
            return latest if self._view.catalogue.get(latest) else None
        leaf = leaf_of(name)
        near = {**self._by_end[leaf[:3]], **self._by_end[leaf[-3:]]}
        close = get_close_matches(leaf, near, 2, _TYPO_SIMILARITY)
        ids = {id_ for one in close if _digits(one) == _digits(leaf) for id_ in near[one]}
        return ids.pop() if len(ids) == 1 else None


def _digits(name: str) -> list[str]:
    return re.findall(r"\d+", name)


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
        document, places = memory.document, {one.edge.link.start: one for one in repairs}
        text, in_header = document.text, []
        for start, repair in sorted(places.items(), reverse=True):
            if start < document.body_start and not repair.target:
                in_header.append(repair.edge.link)
            else:
                text = _repaired(text, repair)
        document = Document(text)
        for link in in_header:
            document = editing.remove_items(document, link.rel, partial(_links_to, link.text))
        draft.save(row.path, document)


def _links_to(destination: str, item: object) -> bool:
    return f"[[{destination}" in str(item)


def _repaired(text: str, repair: Repair) -> str:
    link = repair.edge.link
    before, after = text[: link.start], text[link.end :]
    if repair.edge.target:  # The memory exists, but not the anchor in it.
        return text[: link.end] + re.sub(r"^#[^\]|)>]*", "", after)
    if repair.target:
        destination = repair.target if link.wiki else quote(f"/{repair.target}{EXTENSION}")
        return before + destination + after
    opener = r"!?\[\[\s*$" if link.wiki else r"!?\[([^\[\]]*)\]\(<?$"
    opening = re.search(opener, before[-_LONGEST_LABEL:])
    closing = re.match(r"[^\]|]*(?:\|([^\]]*))?\]\]" if link.wiki else r"[^)\n]*\)", after)
    if not (opening and closing):
        return text
    label = (closing[1] or link.text) if link.wiki else opening[1]
    return before.removesuffix(opening[0]) + label + after[closing.end() :]
