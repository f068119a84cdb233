"""Finds the words of the store that a query's unknown words were probably meant to be."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from gitmem.index.catalogue import Catalogue
from gitmem.index.query import Clause
from gitmem.index.text import TextIndex
from gitmem.index.words import index_texts

_SHORTEST = 4
_TWO_EDITS_FROM = 9
_MOST_WORDS = 8
_MEMORIES_READ = 10


def corrections(text: TextIndex, catalogue: Catalogue, clauses: Sequence[Clause]) -> dict[str, str]:
    """The nearest spelling of each word. Quoted words, numbers and short words are left alone."""
    words = [one.words[0] for one in clauses if len(one.words) == 1 and not one.quoted]
    suspects = [
        word for word in words if len(word) >= _SHORTEST and not any(map(str.isdigit, word))
    ]
    found = {word: _nearest(text, catalogue, word) for word in suspects[:_MOST_WORDS]}
    return {word: meant for word, meant in found.items() if meant}


def _nearest(text: TextIndex, catalogue: Catalogue, word: str) -> str | None:
    for edits in (1, 2) if len(word) >= _TWO_EDITS_FROM else (1,):
        # Tantivy says which memories hold a near word, but not the word.
        numbers = text.with_spelling_near(word, edits, _MEMORIES_READ)
        nearby = set()
        for row in catalogue.numbered(numbers).values():
            contents = catalogue.contents(row.number)
            whole = " ".join([row.title, *row.tags, *contents.aliases, *contents.prose])
            nearby.update(" ".join(index_texts(whole)).split())
        ranked = [
            (SequenceMatcher(None, word, other).ratio(), text.frequency(other), other)
            for other in nearby
            if abs(len(other) - len(word)) <= edits and len({*word} ^ {*other}) <= 2 * edits
        ]
        if ranked:
            meant = max(ranked)[2]
            return None if meant == word else meant
    return None
