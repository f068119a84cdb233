"""Deletes, retires, restores and reviews."""

from collections.abc import Sequence

from gitmem.errors import InvalidInput, NotFound, some_of
from gitmem.index.catalogue import Row
from gitmem.model import editing
from gitmem.model.fields import content_digest, keyed
from gitmem.model.header import Value
from gitmem.model.lifecycle import is_obsolete
from gitmem.model.merging import CONFLICTS_KEY
from gitmem.model.printable import for_shell
from gitmem.reads.hand_edits import is_too_large, new_secret
from gitmem.reads.names import find, find_id
from gitmem.reads.show import superseding
from gitmem.reads.versions import last_version, text_at, text_of
from gitmem.writes.draft import Draft
from gitmem.writes.link import with_link

_WAY_BACK = {
    "superseded": "`gitmem show {id}` names its successor; unlink or retire that one",
    "disputed": "`gitmem review {id} accept` ends the dispute",
    "expired": "`gitmem edit {id} --unset stale_after` ends the expiry",
    "obsolete": "`gitmem edit {id} --unset status` changes that",
}
_UNRETIRE = "`gitmem restore {id}` ends that"
_HIDDEN_AS = {"superseded_by": "superseded", "status": "obsolete"}


def delete(draft: Draft, name: str) -> None:
    row = draft.choose(name)
    draft.subject = f"Delete {row.id}"
    data = draft.read(row.path) or b""
    if not (is_too_large(draft.view, row.path, data) or new_secret(draft.view, data, [row.path])):
        way_back = f"`gitmem restore {for_shell(row.id)}` brings it back"
        draft.notes.append(f"History keeps its text: {way_back}.")
    draft.put(row.path, None)
    note_dangling_links(draft, [row])


def note_dangling_links(draft: Draft, gone: list[Row]) -> None:
    sources = {edge.source for row in gone for edge in draft.view.catalogue.edges_to(row.number)}
    if others := sorted(sources - {row.id for row in gone}):
        draft.notes.append(f"Links to it now lead nowhere in {some_of(others)}.")


def retire(draft: Draft, name: str, superseded_by: str | None) -> None:
    row = draft.choose(name)
    draft.subject = f"Retire {row.id}"
    mark = _signed_reason(draft, "retiring")
    with draft.editing(row.path) as memory:
        document = memory.document
        if not memory.fields.retired:
            document = editing.set_field(document, "retired", mark)
            _note_other_branches(draft, row)
        if superseded_by is not None:
            successor = find(draft.view, superseded_by, writing=True)
            document = with_link(draft, document, row.path, "superseded_by", successor)
        draft.save(row.path, document)


def _note_other_branches(draft: Draft, row: Row) -> None:
    from gitmem.citations.branches.other_tips import branches_that_fit

    if branches := branches_that_fit(draft.view, row):
        draft.notes += [
            f"It is retired everywhere, but its code is still as cited on {some_of(branches, 4)}.",
            f"If it is true there, `gitmem restore {for_shell(row.id)}` undoes this. Then update "
            "or supersede it instead: each branch is told what fits its code.",
        ]


def restore(draft: Draft, name: str, at: str | None) -> None:
    view = draft.view
    memory_id = find_id(view, name, writing=True)
    row = view.catalogue.get(memory_id)
    draft.subject = f"Restore {memory_id}"
    if row is None:
        last = last_version(view, memory_id)
        if last is None:
            raise NotFound(f"history has no text of {memory_id}", "`gitmem log` lists what it has.")
        draft.check_revision(memory_id, last.blob)
        draft.require_free(last.path)
        draft.path = last.path
        draft.put(last.path, text_of(view, last))
        if at:
            _bring_back_text(draft, memory_id, last.path, text_at(view, memory_id, at))
    elif at is not None:
        _bring_back_text(draft, memory_id, draft.about(row).path, text_at(view, memory_id, at))
        draft.subject += f" as of {at[:12] if len(at) == 40 else at}"
    else:
        _end_retirement(draft, draft.about(row))


def review(draft: Draft, name: str, verdict: str, shown: Sequence[str] | None = None) -> None:
    if verdict not in ("accept", "dispute"):
        raise InvalidInput(f"'{verdict}' is not a verdict", "Use accept or dispute.")
    row = draft.choose(name)
    draft.subject = f"{verdict.title()} {row.id}"
    with draft.editing(row.path) as memory:
        document = memory.document
        if verdict == "dispute":
            document = editing.set_field(document, "disputed", _signed_reason(draft, "disputing"))
        else:
            digest = content_digest(memory.fields.title, document.body)
            reviews = editing.items_of(document, "verified")
            mine = [one for one in reviews if keyed(one).get("by") == draft.intent.actor]
            if memory.fields.disputed or digest not in (keyed(one).get("digest") for one in mine):
                document = editing.unset_field(document, "disputed")
                document = editing.remove_items(document, "verified", mine.__contains__)
                entry: Value = {**draft.signature(), "digest": digest}
                document = editing.add_item(document, "verified", entry)
            document = editing.unset_field(document, CONFLICTS_KEY)
            if memory.fields.sources:
                from gitmem.writes.repinning import with_current_pins

                document = with_current_pins(draft, row, document, shown)
        draft.save(row.path, document)


def _bring_back_text(draft: Draft, memory_id: str, path: str, text: bytes) -> None:
    """Put an earlier text in place, with the marks that now hide the memory."""
    present = draft.load(path)
    fields = present.fields
    hides = {
        "retired": fields.retired,
        "disputed": fields.disputed,
        "superseded_by": fields.has_successor,
        "status": is_obsolete(fields.status),
    }
    draft.put(path, text)
    for key in (key for key in hides if hides[key]):
        entry = present.document.entry(key)
        # A header with a typo has no entries, and only shows that the mark was there.
        unread = fields.status if key == "status" else "true"
        with draft.editing(path) as memory:
            value = entry.node.value if entry else unread
            draft.save(path, editing.set_field(memory.document, key, value))
        reason = _HIDDEN_AS.get(key, key)
        way_back = _WAY_BACK[reason] if reason in ("disputed", "obsolete") else _UNRETIRE
        draft.notes.append(f"It is still {reason}: {way_back.format(id=for_shell(memory_id))}.")


def _end_retirement(draft: Draft, row: Row) -> None:
    with draft.editing(row.path) as memory:
        document = editing.unset_field(memory.document, "retired")
        draft.save(row.path, editing.unset_field(document, "superseded_by"))
    for reason in row.inactive:
        if reason in _WAY_BACK and (reason != "superseded" or superseding(draft.view, row)):
            way_back = _WAY_BACK[reason].format(id=for_shell(row.id))
            draft.notes.append(f"It is still {reason}: {way_back}.")
    if not row.inactive and not draft.changes:
        draft.notes.append("It is neither deleted nor retired. `--at COMMIT` brings back a text.")


def _signed_reason(draft: Draft, doing: str) -> Value:
    if not draft.intent.reason:
        raise InvalidInput(f"{doing} needs a reason", 'Say why with -m "...".', code="needs-reason")
    return {**draft.signature(), "reason": draft.intent.reason}
