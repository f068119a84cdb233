"""Reads a prompt as people send it: with typos, pasted text, and the talk that came before."""

import re
from functools import cached_property
from itertools import islice, pairwise
from math import hypot, log, sqrt

from gitmem.delivery.failures import Errors, error_lines
from gitmem.delivery.rarity import rarity_for
from gitmem.delivery.relevance.bags import Bag, words_of
from gitmem.delivery.relevance.conversation import EARLIER_PROMPTS, Conversation
from gitmem.index.cache import View
from gitmem.index.query import Clause
from gitmem.index.text import stems
from gitmem.index.words import is_unspaced

# A slash command's name, and the two lines that Claude Code puts around every accepted plan.
_HOSTS_WORDS = (
    r"\A/[\w:-]+(?!\S)|\AImplement the following plan:"
    r"|\nIf you need specific details from before .*"
)
# In characters.
_PROMPT_READ, _REPLY_READ, _EARLIER_READ, _PROPOSAL_READ = 6000, 2000, 1000, 400
_PASTED_FROM, _LONGEST_TYPED_LINE = 400, 300
_WORDS_IN_A_PART = 8
_TYPED_UP_TO, _SHORTEST_TYPO, _MOST_TYPOS, _LONGEST_PARTICLE = 60, 5, 3, 4
_PROMPT_TERMS, _CONTEXT_TERMS, _CONTEXT_WEIGHT = 32, 8, 0.3
# A small store says little about which words are usual in it, so it counts as this much larger.
_UNSEEN_MEMORIES = 10
_LEAST_IN_STORE = 0.2  # A word that every memory has is still what the prompt is about.


class Prompt:
    """A prompt as one store sees it."""

    def __init__(self, view: View, text: str, before: Conversation) -> None:
        self._view = view
        self.store_size = view.text.size
        self._counts: dict[str, int] = {}
        self.text = _ends_of(text, _PROMPT_READ)
        parts = [words_of(part) for part in _parts_of(self.text)]
        words = [word for part in parts for word in part]
        earlier = (_ends_of(one, _EARLIER_READ) for one in before.prompts[-EARLIER_PROMPTS:])
        context = words_of("\n".join([*earlier, _ends_of(before.reply, _REPLY_READ)]))
        self.rarity = rarity = rarity_for(view, " ".join(words).split())
        if len(words) <= _TYPED_UP_TO:
            parts = [self._as_meant(part) for part in parts]
            words = [word for part in parts for word in part]
        self.words, self.context = Bag(words, rarity), Bag(context, rarity)
        self._parts = [Bag(part, rarity) for part in parts]
        self.proposal = Bag(words_of(before.reply[-_PROPOSAL_READ:]), rarity)
        """The end of the last reply, which is what `ok, do it` refers to."""
        self.session = Bag([*context, *words], rarity)
        self.errors = Errors(view, error_lines(text), rarity)

    @cached_property
    def worths(self) -> dict[str, float]:
        """How much each stem of the prompt says: its rarity in the language and in the store."""
        size, worths = self.store_size + _UNSEEN_MEMORIES + 1, {}
        for stem, rarity in self.words.rarities.items():
            in_store = log(size / (max(self._count(stem), 1) + 0.5)) / log(size / 1.5)
            worths[stem] = rarity * sqrt(max(in_store, _LEAST_IN_STORE))
        return worths

    @cached_property
    def clauses(self) -> dict[str, Clause]:
        """By stem, what to search for: the best words of the prompt and of what came before."""
        own = {stem: self.words.weights[stem] * worth for stem, worth in self.worths.items()}
        clauses = self._best(self.words, own, _PROMPT_TERMS, 1)
        for bag in (self.proposal, self.context):
            others = {stem: weight for stem, weight in bag.weights.items() if stem not in clauses}
            clauses |= self._best(bag, others, _CONTEXT_TERMS, _CONTEXT_WEIGHT)
        return clauses

    def likeness_of_best_part(self, memory: Bag) -> float:
        """How like a memory the closest sentence or line is. A long prompt would drown it."""
        products: dict[int, float] = {}
        for stem in self._in_parts.keys() & memory.weights.keys():
            for place, weight in self._in_parts[stem]:
                products[place] = products.get(place, 0) + weight * memory.weights[stem]
        return max(products.values()) / memory.length if products else 0

    @cached_property
    def _in_parts(self) -> dict[str, list[tuple[int, float]]]:
        """For each stem, the parts that have it, with its share of each."""
        found: dict[str, list[tuple[int, float]]] = {}
        for place, part in enumerate(self._parts):
            length = hypot(part.length, 1)
            for stem, weight in part.weights.items():
                found.setdefault(stem, []).append((place, weight / length))
        return found

    def _best(
        self, bag: Bag, order: dict[str, float], most: int, scale: float
    ) -> dict[str, Clause]:
        """A clause for each of the best stems that any memory has."""
        known = filter(self._count, sorted(order, key=order.__getitem__, reverse=True))
        return {
            stem: Clause(
                tuple(bag.spellings[stem].split()), scale * bag.rarities[stem], quoted=True
            )
            for stem in islice(known, most)
        }

    def _count(self, stem: str) -> int:
        """About how many memories have a stem."""
        if stem not in self._counts:
            text = self._view.text
            is_pair = is_unspaced(stem) and len(stem) == 2
            self._counts[stem] = (
                min(map(text.frequency, stem)) if is_pair else text.count_stem(stem)
            )
        return self._counts[stem]

    def _as_meant(self, words: list[str]) -> list[str]:
        """The words with typos mended, and with `timeout` added for `timed out`."""
        text = self._view.text
        plain = [word for word in words if word.isascii() and word.isalpha()]
        joined = [
            stems(a)[0] + b for a, b in pairwise(plain) if len(b) <= _LONGEST_PARTICLE < len(a + b)
        ]
        odd = (w for w in plain if len(w) >= _SHORTEST_TYPO and not self.rarity.is_a_word(w))
        suspects = [Clause((word,)) for word in odd if not text.count_stem(stems(word)[0])]
        meant: dict[str, str] = {}
        if 0 < len(suspects) <= _MOST_TYPOS:
            from gitmem.index.typos import corrections

            meant = corrections(text, self._view.catalogue, suspects)
        compounds = (word for word in joined if self.rarity[word] == 1 and text.frequency(word))
        return [*(meant.get(word, word) for word in words), *compounds]


def readings_of(prompt: str) -> list[str]:
    """The whole prompt, then what may be a question beside pasted text: its first and last line."""
    text = re.sub(_HOSTS_WORDS, "", prompt).strip()
    lines = text.split("\n")
    ends = (lines[0], lines[-1]) if len(text) > _PASTED_FROM else ()
    # A heading, an item of a list or an indented line belongs to what was pasted.
    return [text, *(one for one in ends if len(one) <= _LONGEST_TYPED_LINE and one[0].isalpha())]


def _ends_of(text: str, most: int) -> str:
    """What is asked stands before or after what is pasted, so a long text loses its middle."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}\n{text[-most // 3 :]}"


def _parts_of(text: str) -> list[str]:
    """The lines and sentences, with short ones joined to the next."""
    parts = [""]
    for piece in re.split(r"\n+|(?<=[.?!])\s+|(?<=。)", text):
        if len(parts[-1].split()) < _WORDS_IN_A_PART:
            parts[-1] += f" {piece}"
        else:
            parts.append(piece)
    return parts
