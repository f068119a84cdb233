"""Corrects where a source points. Its entry keeps its place, comments and other keys."""

from collections.abc import Sequence

from gitmem.citations.pins import KEYS
from gitmem.citations.resources import target_of
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.record_editing import update_record
from gitmem.writes.citing import Pinner, with_citations
from gitmem.writes.draft import Draft
from gitmem.writes.header_edits import resource_in


def with_sources_changed(
    draft: Draft, document: Document, cite: Sequence[str], uncite: Sequence[str]
) -> Document:
    """Cite and uncite. One that comes replaces one that goes, if both name one file or page.

    So does code that alone comes for code that alone goes: it has moved to another file.
    """
    pinner, coming, going = Pinner(draft), [], [one.strip() for one in uncite]
    has_moved = len(cite) == len(going) == 1 and all(map(target_of, (cite[0].strip(), *going)))
    for typed in map(str.strip, cite):
        cited = list(map(resource_in, editing.items_of(document, "sources")))
        alike = [
            one for one in going if one in cited and (has_moved or _file_of(one) == _file_of(typed))
        ]
        if not alike or (typed in cited and typed not in going):
            coming.append(typed)
            continue
        old = typed if typed in alike else alike[0]
        going.remove(old)
        entry = dict.fromkeys(("resource", *KEYS), "") | pinner.entry(typed)
        document = update_record(document, "sources", cited.index(old), entry)
    # Adding first keeps `sources` where it stands, even if all its old entries go.
    had = editing.items_of(document, "sources")
    leaving = [item for item in had if resource_in(item) in going]
    document = with_citations(draft, document, coming)
    return editing.remove_items(document, "sources", leaving.__contains__)


def _file_of(resource: str) -> str:
    target = target_of(resource)
    return target.path if target else resource.partition("#")[0]
