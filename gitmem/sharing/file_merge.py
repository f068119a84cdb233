"""Merges the contents of one file, for `sync` and for the merge driver alike."""

from contextlib import suppress

from gitmem.model.document import Document
from gitmem.model.ids import fold, is_memory_name, last_segment
from gitmem.model.merging import Merged, merge_memory, merge_text
from gitmem.model.vocabulary import GLOBAL_SCOPE, MAX_MEMORY_BYTES
from gitmem.vcs.layout import SETTINGS_FILE


def merge_file(path: str, base: bytes, ours: bytes, theirs: bytes) -> Merged | None:
    """Three-way merge of settings, a memory or other text. None if they cannot be merged."""
    texts = [text for text in map(as_text, (base, ours, theirs)) if text is not None]
    if len(texts) < 3:
        return None
    if last_segment(path) == SETTINGS_FILE:
        from gitmem.sharing.settings_merge import merge_settings

        with suppress(ValueError):
            return merge_settings(*texts)
        return None
    if is_memory_name(path):
        merged = merge_memory(*texts)
        return merged if len(merged.text.encode()) <= MAX_MEMORY_BYTES else None
    # In a file of unknown syntax, two versions of a line could break it.
    merged = merge_text(*texts)
    return None if merged.conflicts else merged


def are_one_memory(ours: bytes, theirs: bytes) -> bool:
    """Whether two new files say the same in the same scope, as `add` would judge it."""

    def scope_and_body(data: bytes) -> tuple[str, str]:
        document = Document(data.decode(errors="surrogateescape"))
        scope = document.entry("scope")
        return fold(str(scope.node.value) if scope else GLOBAL_SCOPE), fold(document.body)

    if as_text(ours) is None or as_text(theirs) is None:
        return False
    scope, body = scope_and_body(ours)
    return bool(body) and (scope, body) == scope_and_body(theirs)


def as_text(data: bytes) -> str | None:
    """The bytes as text, or None if they are binary, too large or not UTF-8."""
    try:
        return None if b"\0" in data or len(data) > MAX_MEMORY_BYTES else data.decode()
    except UnicodeDecodeError:
        return None
