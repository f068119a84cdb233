"""The best matches show which other words belong to the subject. Matches that share them rise."""

from collections import Counter
from collections.abc import Mapping
from heapq import nlargest
from math import log

from gitmem.index.cache import View
from gitmem.index.query import STOP_WORDS, Clause
from gitmem.index.words import index_texts

_MEMORIES_READ, _CHARACTERS_READ = 4, 1500
_WORDS_TAKEN = 15


def related_words(view: View, scores: Mapping[int, float]) -> list[Clause]:
    shares: dict[str, float] = {}
    for number in nlargest(_MEMORIES_READ, scores, key=scores.__getitem__):
        words = index_texts(view.catalogue.contents(number).body[:_CHARACTERS_READ])[0].split()
        for word, count in Counter(words).items():
            if word not in STOP_WORDS and len(word) > 2 and word.isalpha():
                shares[word] = shares.get(word, 0) + scores[number] ** 2 * count / len(words)
    holders = {word: view.text.frequency(word) for word in shares}
    # A word that only one memory holds can lift no other.
    worth = {
        w: shares[w] * log(view.text.size / count) for w, count in holders.items() if count > 1
    }
    best = nlargest(_WORDS_TAKEN, worth, key=worth.__getitem__)
    return [Clause((word,), shares[word], quoted=True) for word in best if worth[word]]
