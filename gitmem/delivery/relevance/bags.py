"""Turns a text into a bag: its stems, each weighted by how much it says."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import hypot, log

from gitmem.delivery.rarity import Rarity
from gitmem.index.text import stems
from gitmem.index.words import index_texts, is_unspaced

_SAYS_SOMETHING = 0.1


def words_of(text: str) -> list[str]:
    """A text's words in order, then the parts of its identifiers.

    In a script without spaces, each two adjacent characters stand for a word, as in a query.
    """
    words = " ".join(index_texts(text)).split()
    if text.isascii():
        return words
    return [
        f"{word} {then}" if is_unspaced(word) else word
        for word, then in pairwise([*words, ""])
        if not is_unspaced(word) or is_unspaced(then)
    ]


class Bag:
    def __init__(self, words: Sequence[str], rarity: Rarity) -> None:
        said = [word for word in words if rarity[word] >= _SAYS_SOMETHING]
        joined = " ".join(said)
        if not joined.isascii():
            joined = " ".join([word.replace(" ", "") for word in said])
        self._stems = stems(joined)
        self.spellings = dict(zip(self._stems, said, strict=False))
        self.rarities = {stem: rarity[word] for stem, word in self.spellings.items()}

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each stem's rarity, raised if it is repeated."""
        weights = dict(self.rarities)
        for stem, count in Counter(self._stems).items():
            if count > 1:
                weights[stem] *= 1 + log(count)
        return weights

    @cached_property
    def length(self) -> float:
        return hypot(*self.weights.values())

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """The stems that stand side by side, but for words that say nothing."""
        return set(pairwise(self._stems))

    def shared_with(self, other: "Bag") -> set[str]:
        return self.rarities.keys() & other.rarities.keys()

    def likeness(self, memory: "Bag") -> float:
        """The cosine, less for a bag so small that it could match by chance."""
        ours, theirs = self.weights, memory.weights
        product = sum([ours[stem] * theirs[stem] for stem in self.shared_with(memory)])
        return product and product / (hypot(self.length, 1) * memory.length)
