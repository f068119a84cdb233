"""Whether a memory speaks of what a change altered."""

import re
from collections.abc import Iterable

from gitmem.index.cache import View


def mentions_any(view: View, number: int, words: Iterable[str]) -> bool:
    """Case and plurals do not matter, and `retry count` mentions `retry_count`."""
    row = view.catalogue.numbered([number]).get(number)
    if row is None:
        return True
    text = _plain(" ".join([row.title, *view.catalogue.contents(number).prose]))
    return any(plain.strip() and plain in text for plain in map(_plain, words))


def _plain(text: str) -> str:
    words = re.findall(r"[^\W_]+", text.casefold())
    return f" {' '.join(word.removesuffix('s') if len(word) > 3 else word for word in words)} "
