"""File names that are legal on every platform and safe inside a wikilink."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count

MAX_SLUG_BYTES = 80
_MAX_SEGMENT_BYTES = 250
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(\..*)?", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"\\|?*#^\[\]\x00-\x1f\x7f-\x9f\u2028\u2029]')


def slugify(text: str, fallback: str, max_bytes: int = MAX_SLUG_BYTES) -> str:
    """The letters and digits of any script, in lower case, with hyphens between words."""
    letters = unicodedata.normalize("NFC", re.sub("['’]", "", text[:400]).lower())
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in letters)
    slug = "-".join(word for word in kept.split() if any(map(str.isalnum, word)))
    if len(slug.encode()) > max_bytes:
        cut = slug.encode()[: max_bytes + 1].decode(errors="ignore")
        slug = cut.rpartition("-")[0] or cut[:-1]
    if _DEVICE.fullmatch(slug):
        slug += f"-{fallback}"
    return slug or fallback


def numbered(stem: str) -> Iterator[str]:
    """Yield `stem`, `stem-2`, `stem-3` and so on, for the caller to take the first that is free."""
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def fault_in_id(memory_id: str) -> str | None:
    """Why an id that a user chose cannot name a file, if it cannot."""
    if found := _FORBIDDEN.search(memory_id):
        return f"{found[0]!r} cannot stand in a file name or a link"
    for segment in memory_id.split("/"):
        if not segment or segment.startswith("."):
            return "each part of the path needs a name that does not start with a dot"
        if segment != segment.strip() or segment.endswith("."):
            return "a part of the path starts or ends with a space, or ends with a dot"
        if _DEVICE.fullmatch(segment):
            return f"Windows reserves the name '{segment}'"
        if len(segment.encode(errors="replace")) > _MAX_SEGMENT_BYTES:
            return "a part of the path is too long"
    return None
