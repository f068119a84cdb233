"""The changes to a header that `add` and `edit` share."""

import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date

from gitmem.errors import GitmemError, InvalidInput
from gitmem.model import editing
from gitmem.model.dates import iso, names_a_time, parse_date, parse_span
from gitmem.model.document import Document
from gitmem.model.fields import keyed, tags_of, words_of
from gitmem.model.header import Value
from gitmem.model.ids import fold
from gitmem.model.vocabulary import (
    FIELD_KEYS,
    MAX_HEADER_BYTES,
    MAX_HEADER_DEPTH,
    WORD_LIST_KEYS,
    canonical_key,
)
from gitmem.model.word_lists import from_line

_START_OF_YEAR_9999 = 253_370_764_800
_MOST_TAGS_ONE_BY_ONE = 20
_ALWAYS_TEXT = ("title", "description")
# Text to read as a YAML list or mapping. It excludes `{{date}}`, and text with `] #`, where YAML
# would drop the rest as a comment.
_BRACKETED = r"(?!.*[\]}]\s+#)\s*(\[.*\]|\{[^{]*:.*\})\s*"


def header_key(key: str) -> str:
    if not key.strip() or not key.isprintable() or len(key) > 100:
        raise InvalidInput(f"{key[:100]!r} is not a header key", "Write it as KEY=VALUE.")
    name = canonical_key(key)
    return name if name in FIELD_KEYS else key.strip()


def header_value(key: str, value: object) -> Value:
    """A caller's value as a header value. Text like `[a, b]` or `{a: b}` is read as YAML."""
    _refuse_too_large(value)
    name = canonical_key(key)
    if name in ("created", "stale_after") and isinstance(value, str | date):
        return _stored_date(name, str(_from_python(value)))
    if not isinstance(value, str):
        return _from_python(value)
    if name not in _ALWAYS_TEXT and re.fullmatch(_BRACKETED, value):
        parsed = Document(f"---\n{'tags' if name == 'tags' else 'value'}: {value}\n---\n").fields
        value = next(iter(parsed.values()), value)
    if name in WORD_LIST_KEYS and isinstance(value, str):
        return [*from_line(value, tags_of if name == "tags" else words_of)]
    return value


def _stored_date(key: str, typed: str) -> str:
    """A typed date is local, and a stored one UTC. The day of `created` needs no zone."""
    if key == "stale_after" and (span := parse_span(typed)) is not None:
        return iso(min(time.time() + span, _START_OF_YEAR_9999))
    with suppress(ValueError):
        moment = parse_date(typed, local=True)
        if moment != parse_date(typed) and (key == "stale_after" or names_a_time(typed)):
            return iso(moment)
    return typed


def with_tags(document: Document, tags: Sequence[str]) -> Document:
    if not tags:
        return document
    _refuse_too_large(list(tags))
    items = editing.items_of(document, "tags")
    present = set(map(_tag_key, items))
    new: dict[str, Value] = {}
    for tag in (tag for typed in tags for tag in tags_of(typed) if fold(tag) not in present):
        new.setdefault(fold(tag), tag)
    if len(new) > _MOST_TAGS_ONE_BY_ONE:  # Each `add_item` parses the header again.
        return editing.set_field(document, "tags", [*items, *new.values()])
    for item in new.values():
        document = editing.add_item(document, "tags", item)
    return document


def without_tags(document: Document, tags: Iterable[str]) -> Document:
    unwanted = {fold(tag) for typed in tags for tag in tags_of(typed)}
    if not unwanted:
        return document
    return editing.remove_items(document, "tags", lambda item: _tag_key(item) in unwanted)


def without_sources(document: Document, resources: Iterable[str]) -> Document:
    unwanted = set(map(str.strip, resources))
    if not unwanted:
        return document
    return editing.remove_items(document, "sources", lambda item: resource_in(item) in unwanted)


def _tag_key(item: Value) -> str | None:
    return fold(item).lstrip("#") if isinstance(item, str) else None


def _refuse_too_large(value: object) -> None:
    """Refuse early a value that no header could hold. A smaller one may still not fit."""
    level, size = [value], 0
    for _ in range(MAX_HEADER_DEPTH + 1):
        below: list[object] = []
        for one in level:
            size += len(one) if isinstance(one, str | list | tuple | dict) else 0
            if size > MAX_HEADER_BYTES:
                message = f"the header is over {MAX_HEADER_BYTES // 1024} KiB"
                raise GitmemError(message, "Nothing was saved.", code="too-large")
            if isinstance(one, list | tuple | dict):
                below += one.values() if isinstance(one, dict) else one
        level = below
    if level:
        message = f"the header nests over {MAX_HEADER_DEPTH} deep"
        raise GitmemError(message, "Nothing was saved.", code="too-large")


def resource_in(item: Value) -> str:
    """A source's resource. Unlike `resource_of`, this does not raise on a malformed entry."""
    return str(keyed(item).get("resource") if isinstance(item, dict) else item).strip()


def _from_python(value: object) -> Value:
    if isinstance(value, dict):
        return {str(key): _from_python(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_from_python(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
