"""Changes a memory's body or header."""

from collections.abc import Sequence
from typing import NamedTuple

from gitmem.citations.staleness import staleness_of
from gitmem.errors import GitmemError, InvalidInput
from gitmem.index.catalogue import Row
from gitmem.model import editing
from gitmem.model.document import Document, with_line_ends
from gitmem.model.encoding import encode
from gitmem.model.fields import source_entries
from gitmem.model.list_editing import set_items
from gitmem.model.parsing import Parsed, parse
from gitmem.model.vocabulary import FOR_CHANGED_CODE
from gitmem.writes import header_edits
from gitmem.writes.add import title_from
from gitmem.writes.draft import Draft
from gitmem.writes.rule_paths import from_the_root


class EditRequest(NamedTuple):
    raw: bytes | None = None
    body: str | None = None
    replace: tuple[str, str] | None = None
    append: str | None = None
    set: Sequence[tuple[str, object]] = ()
    unset: Sequence[str] = ()
    tag: Sequence[str] = ()
    untag: Sequence[str] = ()
    cite: Sequence[str] = ()
    uncite: Sequence[str] = ()


def edit(draft: Draft, name: str, change: EditRequest) -> None:
    row = draft.choose(name)
    draft.subject = f"Edit {row.id}"
    if change.raw is not None:
        _rewrite(draft, row.path, change.raw)
    if change.body is not None or any(change[1:]):
        _apply(draft, row, change)
    if _is_for_changed_code(draft, row):
        draft.subject += FOR_CHANGED_CODE


def _is_for_changed_code(draft: Draft, row: Row) -> bool:
    """Whether a stale memory was reworded and kept its pins, which its text so no longer fits."""
    before = draft.view.catalogue.contents(row.number)
    if not (before.sources and row.path in draft.changes):
        return False
    memory = draft.load(row.path)
    is_reworded = (memory.fields.title, memory.document.body) != (row.title, before.body)
    if not (is_reworded and memory.fields.sources):
        return False
    had = [citation.entry for citation in draft.view.catalogue.citations([row.number])]
    has_its_pins = source_entries(memory.document) == had
    return has_its_pins and staleness_of(draft.view, [row.number]).get(row.number) is False


def _apply(draft: Draft, row: Row, change: EditRequest) -> None:
    with draft.editing(row.path) as memory:
        document = _with_new_body(draft, memory, change)
        for key in change.unset:
            document = editing.unset_field(document, key)
        for key, value in change.set:
            typed = from_the_root(draft, key, header_edits.header_value(key, value))
            if isinstance(typed, list):
                document = set_items(document, header_edits.header_key(key), typed)
            else:
                document = editing.set_field(document, header_edits.header_key(key), typed)
        document = header_edits.without_tags(document, change.untag)
        document = header_edits.with_tags(document, change.tag)
        draft.save(row.path, _with_new_sources(draft, row, document, change.cite, change.uncite))


def _with_new_sources(
    draft: Draft, row: Row, document: Document, cite: Sequence[str], uncite: Sequence[str]
) -> Document:
    if not cite:
        return header_edits.without_sources(document, uncite)
    from gitmem.writes.correcting import with_sources_changed
    from gitmem.writes.reciting import with_code_cited_again

    document, cite = with_code_cited_again(draft, row, document, cite, uncite)
    return with_sources_changed(draft, document, cite, uncite)


def _rewrite(draft: Draft, path: str, data: bytes) -> None:
    """Replace the whole file, as an editor does."""
    for found in parse(path, data).problems if data != draft.read(path) else ():
        where = f"{found.path}:{found.line}: {found.message}"
        if found.severity == "error":
            raise GitmemError(where, "Nothing was saved.", code=found.code)
        draft.notes.append(where)
    draft.put(path, data)


def _with_new_body(draft: Draft, memory: Parsed, change: EditRequest) -> Document:
    document = old = memory.document
    for text in (change.body, change.append, *(change.replace or ())):
        encode(text or "")
    if change.body is not None:
        document = editing.set_body(document, change.body)
    if isinstance(change.replace, str):
        raise InvalidInput("`replace` is not a pair", 'Give replace=("old", "new").')
    if change.replace:
        document = _replaced(document, *change.replace)
    if change.append and change.append.strip():
        document = editing.append_to_body(document, change.append)
    if document.body == old.body or not old.entry("generated"):
        return document
    # A title that `add` copied from the first line would go on stating the old fact.
    if document.body and memory.fields.title == title_from(old.body) and old.entry("title"):
        document = editing.set_field(document, "title", title_from(document.body))
    return editing.set_field(document, "generated", draft.signature())


def _replaced(document: Document, old: str, new: str) -> Document:
    head, body = document.text[: document.body_start], document.text[document.body_start :]
    old, new = (with_line_ends(text, document.newline) for text in (old, new))
    first = body.find(old) if old else -1
    if first < 0:
        hint = "It must match the body exactly. `--set KEY=VALUE` changes the header."
        raise GitmemError(f"the body does not hold '{old}'", hint, code="no-match")
    if body.find(old, first + 1) >= 0:
        hint = "Include more of the text around it, so that it matches once."
        raise GitmemError(f"the body holds '{old}' more than once", hint, code="many-matches")
    return editing.with_body_changed(document, head + body.replace(old, new))
