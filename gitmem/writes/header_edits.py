"""The changes to a header that `add` and `edit` share."""

import re
import time
from collections.abc import Iterable, Sequence
from datetime import date

from gitmem.errors import InvalidInput
from gitmem.model import editing
from gitmem.model.dates import iso, parse_span
from gitmem.model.document import Document
from gitmem.model.fields import keyed, tags_of, words_of
from gitmem.model.header import Value
from gitmem.model.ids import fold
from gitmem.model.vocabulary import FIELD_KEYS, WORD_LIST_KEYS, canonical_key
from gitmem.writes.draft import Draft

_LAST_YEAR = 253_370_764_800
_ALWAYS_TEXT = ("title", "description")
# Not `{{date}}`, nor a text of which YAML would drop what follows `] #` as a comment.
_BRACKETED = r"(?!.*[\]}]\s+#)\s*(\[.*\]|\{[^{]*:.*\})\s*"


def header_key(key: str) -> str:
    if not key.strip() or not key.isprintable() or len(key) > 100:
        raise InvalidInput(f"{key[:100]!r} is not a header key", "Write it as KEY=VALUE.")
    name = canonical_key(key)
    return name if name in FIELD_KEYS else key.strip()


def header_value(key: str, value: object) -> Value:
    """Text stays text, but `[a, b]` and `{a: b}` are a list and a mapping, as in a header."""
    if not isinstance(value, str):
        return _from_python(value)
    name = canonical_key(key)
    if name == "stale_after" and (span := parse_span(value)) is not None:
        return iso(min(time.time() + span, _LAST_YEAR))
    if name not in _ALWAYS_TEXT and re.fullmatch(_BRACKETED, value):
        parsed = Document(f"---\n{'tags' if name == 'tags' else 'value'}: {value}\n---\n").fields
        value = next(iter(parsed.values()), value)
    if name in WORD_LIST_KEYS and isinstance(value, str):
        return list(tags_of(value) if name == "tags" else words_of(value))
    return value


def with_tags(document: Document, tags: Iterable[str]) -> Document:
    for tag in (tag for typed in tags for tag in tags_of(typed)):
        if not any(_is_tag(item, tag) for item in editing.items_of(document, "tags")):
            document = editing.add_item(document, "tags", tag)
    return document


def without_tags(document: Document, tags: Iterable[str]) -> Document:
    unwanted = [tag for typed in tags for tag in tags_of(typed)]
    if not unwanted:
        return document
    return editing.remove_items(document, "tags", lambda i: any(_is_tag(i, t) for t in unwanted))


def with_sources(draft: Draft, document: Document, resources: Sequence[str]) -> Document:
    if not resources:
        return document
    from gitmem.writes.citing import with_citations

    return with_citations(draft, document, resources)


def without_sources(document: Document, resources: Iterable[str]) -> Document:
    unwanted = set(map(str.strip, resources))
    if not unwanted:
        return document
    return editing.remove_items(document, "sources", lambda item: resource_in(item) in unwanted)


def _is_tag(item: Value, tag: str) -> bool:
    return isinstance(item, str) and fold(item).lstrip("#") == fold(tag)


def resource_in(item: Value) -> str:
    return str(keyed(item).get("resource") if isinstance(item, dict) else item).strip()


def _from_python(value: object) -> Value:
    if isinstance(value, dict):
        return {str(key): _from_python(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_from_python(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
