"""Saves a new memory, unless an active one in its scope already has the same text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gitmem.errors import Conflict, InvalidInput, TooLarge
from gitmem.index.catalogue import Row
from gitmem.model.dates import iso
from gitmem.model.document import Document, tidy_body
from gitmem.model.encoding import encode
from gitmem.model.fields import scope_of, source_entries, tags_of
from gitmem.model.header import Value
from gitmem.model.ids import fold, id_of, last_segment
from gitmem.model.printable import for_shell
from gitmem.model.rendering import render_header
from gitmem.model.vocabulary import DEFAULTS, GLOBAL_SCOPE, MAX_MEMORY_BYTES, SUGGESTED_TYPES
from gitmem.reads.names import find
from gitmem.reads.similar import similar_to
from gitmem.settings.locations import personal_folder
from gitmem.writes.draft import Draft
from gitmem.writes.header_edits import header_key, header_value, with_tags
from gitmem.writes.link import relation_named, with_link
from gitmem.writes.placement import Placement, checked_id, require_available
from gitmem.writes.rule_paths import from_the_root
from gitmem.writes.self_memory import linked_to_self

_LONGEST_TITLE = 120
_FIRST_KEYS = ("type", "title", "description", "aliases", "tags", "scope", "tier", "class")


class NewMemory(NamedTuple):
    text: str
    fields: Sequence[tuple[str, object]]
    tags: Sequence[str]
    links: Sequence[tuple[str, object]]
    sources: Sequence[str]


def add(
    draft: Draft, new: NewMemory, placement: Placement | None = None, may_share_title: bool = False
) -> None:
    """An operation that adds several memories gives each the same `placement`."""
    given = {
        header_key(key): from_the_root(draft, key, header_value(key, value))
        for key, value in new.fields
    }
    stated_title = " ".join(str(given.get("title", "")).split())
    body = _body_of(new.text) or stated_title
    if not body:
        raise InvalidInput("there is no text to save", 'Try: gitmem add "CI runs Python 3.13"')
    scope = _scope(draft, given)
    links = [
        (relation_named(rel), find(draft.view, str(name), writing=True)) for rel, name in new.links
    ]
    superseded = [row.id for rel, row in links if rel == "supersedes"]

    def active_in_scope(rows: list[Row]) -> list[Row]:
        active = (row for row in rows if not row.inactive and fold(row.scope) == fold(scope))
        return [row for row in active if row.id not in superseded]

    if same := active_in_scope(draft.view.catalogue.with_text(body)):
        path = draft.about(same[0]).path
        draft.subject = f"Edit {same[0].id}"
        draft.notes.append(f"{same[0].id} already says this.")
        current = draft.load(path).document
        ignored = [key for key in given if key != "scope" and _value_of(current, key) != given[key]]
        if ignored:
            edit = f"gitmem edit {for_shell(same[0].id)} --set KEY=VALUE"
            draft.notes.append(f"Its {', '.join(ignored)} stayed as before; `{edit}` changes that.")
        _add_to_lists(draft, path, new, links)
        return
    is_checked = stated_title and not may_share_title
    if taken := is_checked and active_in_scope(draft.view.catalogue.with_title(stated_title)):
        other = for_shell(taken[0].id)
        hint = f"Change it with `gitmem edit {other}`, or replace it with `--supersedes {other}`."
        message = f"{taken[0].id} already has the title '{taken[0].title}'"
        raise Conflict(message, hint, code="name-taken")
    tags: Value = list(tags_of(",".join(new.tags)))
    header = _header(draft, {"tags": tags, **given, "scope": scope}, body)
    kind = str(header["type"])
    placement = placement or Placement(draft.view, draft.now)
    path = draft.path = placement.new_path(kind, str(header["title"]))
    draft.subject = f"Add {id_of(path)}"
    document = Document(f"{render_header(header)}\n{body}\n")
    draft.save(path, linked_to_self(draft, document, kind))
    _add_to_lists(draft, path, new, links)
    if Document(body).fields:
        draft.notes.append(
            "Its header was saved as text. To keep a note as it is, copy the file in."
        )
    draft.similar = [id_ for id_ in similar_to(draft.view, body) if id_ not in superseded]
    if new.sources:
        draft.conflicts = [id_ for id_ in _contradicted(draft, path) if id_ not in superseded]


def _contradicted(draft: Draft, path: str) -> list[str]:
    """The memories that say otherwise of the code that the new one cites."""
    from gitmem.reads.same_code import disagreeing_with

    memory = draft.load(path)
    fields, document = memory.fields, memory.document
    if fields.class_ == "episodic":
        return []
    text, sources = f"{fields.title}\n{document.body}", source_entries(document)
    return [row.id for row in disagreeing_with(draft.view, text, fields.scope, sources)]


def create(draft: Draft, path: str, scope: str, heading: str) -> None:
    """Add an empty memory where a link expects one, with the heading that the link names."""
    memory_id = checked_id(id_of(path))
    require_available(draft.view, memory_id, None)
    top = memory_id.partition("/")[0]
    header: dict[str, Value] = {
        "type": top if top in SUGGESTED_TYPES else "fact",
        "title": last_segment(memory_id),
        **({} if scope == GLOBAL_SCOPE else {"scope": scope}),
        "created": iso(draft.now),
        "generated": draft.signature(),
    }
    draft.path, draft.subject = path, f"Add {memory_id}"
    body = f"## {heading}\n" if heading else ""
    draft.save(path, Document(f"{render_header(header)}\n{body}"))


def title_from(body: str) -> str:
    """A title made from the first line, without heading marks, and shortened if it is long."""
    pasted = Document(body)
    if pasted.fields:  # A whole note: its own header is part of the text.
        entry = pasted.entry("title")
        body = str(entry.node.value) if entry and entry.node.value else pasted.body or body
    first_lines = body.split("\n", 20)[:20]
    lines = (line for line in first_lines if not re.fullmatch(r"\s*(-*|```\w*)\s*", line))
    title = re.sub(r"^#{1,6}\s+", "", next(lines, body).strip())
    if len(title) <= _LONGEST_TITLE:
        return title
    if sentence := re.match(r".{20,}?(?=[.!?]\s|[。！？])", title[:_LONGEST_TITLE]):
        return sentence[0]
    return (title[:_LONGEST_TITLE].rpartition(" ")[0] or title[:_LONGEST_TITLE]) + "…"


def _value_of(document: Document, key: str) -> Value | None:
    entry = document.entry(key)
    return entry.node.value if entry else DEFAULTS.get(key)


def _body_of(text: str) -> str:
    if len(encode(text)) > MAX_MEMORY_BYTES:
        raise TooLarge
    return tidy_body(text)


def _scope(draft: Draft, given: dict[str, Value]) -> str:
    if "scope" in given:
        try:
            return scope_of(given["scope"])
        except ValueError as error:
            raise InvalidInput(f"scope: {error}", "Nothing was saved.", code="bad-value") from None
    if draft.view.layout.root == personal_folder():
        from gitmem.writes.projects import project_here

        return project_here(draft) or DEFAULTS["scope"]
    return DEFAULTS["scope"]


def _header(draft: Draft, given: dict[str, Value], body: str) -> dict[str, Value]:
    header: dict[str, Value] = {key: [] for key in _FIRST_KEYS}
    header.update({key: value for key, value in given.items() if value != DEFAULTS.get(key)})
    header["type"] = str(header["type"] or "").strip() or "fact"
    header["title"] = str(header["title"] or "").strip() or title_from(body)
    header.setdefault("created", iso(draft.now))
    if draft.intent.session:
        header.setdefault("session", draft.intent.session)
    header.setdefault("generated", draft.signature())
    return {key: value for key, value in header.items() if value != []}


def _add_to_lists(draft: Draft, path: str, new: NewMemory, links: list[tuple[str, Row]]) -> None:
    with draft.editing(path) as memory:
        document = with_tags(memory.document, new.tags)
        for rel, target in links:
            document = with_link(draft, document, path, rel, target)
        if new.sources:
            from gitmem.writes.citing import with_citations

            document = with_citations(draft, document, new.sources)
        draft.save(path, document)
