"""Turns an import record into the text of a memory."""

import json
import os
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from gitmem.errors import InvalidInput
from gitmem.exchange.records import Damage, ImportRecord, target_key
from gitmem.model import editing
from gitmem.model.dates import iso, parse_date
from gitmem.model.document import Document, tidy_body
from gitmem.model.fields import as_list
from gitmem.model.header import Value
from gitmem.model.ids import EXTENSION, folder_of
from gitmem.model.markup import read_markup
from gitmem.model.relinking import Splice, spliced
from gitmem.model.rendering import render_header
from gitmem.model.slugs import slugify
from gitmem.model.vocabulary import DEFAULTS, FIELD_KEYS, MAX_HEADER_BYTES, canonical_key
from gitmem.model.wikilinks import label_of
from gitmem.writes.add import title_from
from gitmem.writes.link import relation_named

_LONGEST_TITLE = 1000
# Past this a value goes into the body, or a thousand links would overfill the header.
_LONGEST_VALUE = MAX_HEADER_BYTES // 8
_ANCHOR = re.compile(r"""(?:#[^\s)>"']*)?""")


def kind_and_title(record: ImportRecord) -> tuple[str, str]:
    kind, title = (" ".join(str(record.fields.get(key, "")).split()) for key in ("type", "title"))
    return kind or "note", title[:_LONGEST_TITLE] or title_from(tidy_body(record.body))


def links_of(record: ImportRecord, ids: Mapping[str, str]) -> dict[str, Value]:
    """A record's relations as header keys. A target that is not in `ids` keeps its own name."""
    taken = set(map(canonical_key, record.fields))
    links: dict[str, dict[str, None]] = {}
    for name, key in record.relations:
        target = ids.get(key) or " ".join(key.translate(str.maketrans("[]|#", "()--")).split())
        links.setdefault(_relation(name, taken), {})[f"[[{target}]]"] = None
    return {rel: list(targets) for rel, targets in links.items()}


def relinked(record: ImportRecord, ids: Mapping[str, str], file: str) -> str:
    """A record's body, with each link that has a target leading there from this file."""
    if not record.targets:
        return record.body
    body, splices = record.body, set()
    markup = read_markup(Document(body))
    for link, (start, end) in zip(markup.links, markup.extents, strict=True):
        target = record.targets.get(target_key(link))
        if target is None:
            continue
        if isinstance(target, Path):
            address = _address_of(target, file)
        else:
            here = "/" + folder_of(ids[record.key])
            address = quote(posixpath.relpath(f"/{ids[target]}{EXTENSION}", here))
        if link.wiki:  # It could only name a memory, and not a file outside the store.
            address += f"#{quote(link.anchor)}" if link.anchor and isinstance(target, Path) else ""
            text = (
                address
                if body.endswith("](", 0, start)
                else f"[{label_of(body[start:end])}]({address})"
            )
            splices.add(Splice(start, end, text))
        elif isinstance(target, Path):
            splices.add(Splice(link.start, link.end, address))
        elif anchor := _ANCHOR.match(body, link.end):
            splices.add(Splice(link.start, anchor.end(), address))
    return spliced(body, splices)


def _address_of(target: Path, file: str) -> str:
    try:
        return quote(Path(os.path.relpath(target, os.path.dirname(file))).as_posix())
    except ValueError:  # On Windows, no relative path leads to another drive.
        return target.as_uri()


def new_text(record: ImportRecord, added: dict[str, Value], last: dict[str, Value]) -> str:
    """A new memory's text. Keys go in this order: gitmem's own, `added`, unknown, `last`."""
    kind, title = kind_and_title(record)
    given = {**record.fields, **added, "type": kind, "title": title}
    ours = {canonical_key(key): value for key, value in given.items()}
    header = {key: ours[key] for key in FIELD_KEYS if key in ours}
    for key in ("created", "stale_after"):
        with suppress(KeyError, ValueError):
            header[key] = iso(parse_date(str(header[key])))
    others = {key: given[key] for key in (*added, *given) if canonical_key(key) not in header}
    paragraphs = [tidy_body(record.body)]
    for key in [key for key, value in others.items() if len(str(value)) > _LONGEST_VALUE]:
        paragraphs.append(_as_paragraph(key, others.pop(key), is_link=key in added))
    header = {key: value for key, value in header.items() if value and value != DEFAULTS.get(key)}
    body = "\n\n".join(filter(None, paragraphs)) or title
    return f"{render_header({**header, **others, **last})}\n{body}\n"


def with_fields(document: Document, fields: dict[str, Value]) -> str:
    """A note's text with these keys set, and its other bytes as they were."""
    new = {key: value for key, value in fields.items() if not document.entry(key)}
    try:
        for key in (key for key in fields if key not in new):
            document = editing.set_field(document, key, fields[key])
        root = document.root
        if root is None or root.style == "flow" or document.header[root.start - 1 :][:1] == " ":
            if document.has_header or document.error:
                for key, value in new.items():
                    document = editing.set_field(document, key, value)
                return document.text
            start = document.body_start
            addition = render_header(new, document.newline) + document.newline
        else:
            # The usual header, in one splice: parsing again for each key would double the time.
            start, newline = document.header_end, document.newline
            addition = render_header(new, newline)[3 + len(newline) : -3 - len(newline)]
    except editing.EditRefused as error:
        raise Damage(str(error), code=error.code) from None
    return document.text[:start] + addition + document.text[start:]


def _relation(name: str, taken: set[str]) -> str:
    """The header key for another tool's relation, avoiding the keys that are taken."""
    words = slugify(name.replace("_", " "), "related to", 50).replace("-", " ")
    # Some verbs, such as `created`, are keys with another meaning.
    for spelling in (words, f"{words} link", f"link {words}"):
        with suppress(InvalidInput):
            if (rel := relation_named(spelling)) not in taken:
                return rel
    return "related_to"


def _as_paragraph(key: str, value: Value, is_link: bool) -> str:
    if is_link:
        return "\n".join(f"- {key}:: {link}" for link in as_list(value))
    if isinstance(value, str):
        return f"## {key}\n\n{tidy_body(value)}"
    return f"## {key}\n\n```json\n{json.dumps(value, ensure_ascii=False)}\n```"
