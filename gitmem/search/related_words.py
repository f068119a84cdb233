"""Finds other words on a query's subject in its best matches: pseudo-relevance feedback."""

from collections import Counter
from collections.abc import Mapping
from math import log

from gitmem.index.cache import View
from gitmem.index.query import STOP_WORDS, Clause
from gitmem.index.words import index_texts

_MEMORIES_READ, _CHARACTERS_READ = 4, 1500
_WORDS_TAKEN = 15


def related_words(view: View, scores: Mapping[int, float]) -> list[Clause]:
    shares: dict[str, float] = {}
    for number in sorted(scores, key=scores.__getitem__, reverse=True)[:_MEMORIES_READ]:
        words = index_texts(view.catalogue.contents(number).body[:_CHARACTERS_READ])[0].split()
        for word, count in Counter(words).items():
            if word not in STOP_WORDS and len(word) > 2 and word.isalpha():
                shares[word] = shares.get(word, 0) + scores[number] ** 2 * count / len(words)
    counts = {word: view.text.frequency(word) for word in shares}
    # A word that only one memory contains cannot raise another's score.
    worth = {word: shares[word] * log(view.text.size / n) for word, n in counts.items() if n > 1}
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:_WORDS_TAKEN]
    return [Clause((word,), shares[word], quoted=True) for word in best if worth[word]]
