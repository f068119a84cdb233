"""Finds the active memories that share most of their words with a text."""

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.query import STOP_WORDS, Clause
from gitmem.index.words import index_texts

# Up to this many memories are compared directly, which is quicker than indexing them first.
MOST_UNINDEXED = 12

_COMPARED_CHARACTERS = 4000
_SEARCHED_WORDS = 12
_CANDIDATES = 10
_MOST = 5
_SHARED_ENOUGH = 0.5


def similar_to(view: View, text: str) -> list[str]:
    from gitmem.index.text import stems  # Other writes have no use for Tantivy.

    ours = set(stems(" ".join(_words(text))))
    shares = {}
    for row in sharing_words(view, text):
        texts = (row.title, view.catalogue.contents(row.number).body)
        others = [set(stems(" ".join(_words(other)))) for other in texts]
        shares[row.id] = max(2 * len(ours & other) / (len(ours) + len(other)) for other in others)
    close = [memory_id for memory_id, share in shares.items() if share > _SHARED_ENOUGH]
    return sorted(close, key=lambda memory_id: -shares[memory_id])[:_MOST]


def sharing_words(view: View, text: str) -> list[Row]:
    """The few that are worth comparing: those with its rarest words, and any not yet indexed."""
    from gitmem.index.text import SearchFilter

    words = _words(text)
    if not words:
        return []
    known = {word: count for word in words if (count := view.text.frequency(word))}
    rarest = sorted(known, key=known.__getitem__)[:_SEARCHED_WORDS] or words[:_SEARCHED_WORDS]
    among = SearchFilter(without=view.catalogue.inactive_numbers())
    found = view.text.search([Clause((word,)) for word in rarest], among, _CANDIDATES)
    candidates = view.catalogue.numbered([*found.scores, *view.catalogue.unindexed()])
    return [row for row in candidates.values() if not row.inactive]


def _words(text: str) -> list[str]:
    words = index_texts(text[:_COMPARED_CHARACTERS])[0].split()
    return [word for word in dict.fromkeys(words) if word not in STOP_WORDS]
