"""Picks the few memories that are worth scoring for a prompt, however large the store."""

from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from gitmem.delivery.rarity import Rarity
from gitmem.delivery.relevance.bags import Bag, words_of
from gitmem.delivery.relevance.prompts import Prompt
from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.index.catalogue import Row

if TYPE_CHECKING:
    from gitmem.search.embeddings.nearness import Nearness

MOST_BY_WORDS = 24
_MOST_BY_MEANING = 8
# Some may turn out to be archival or faded.
_READ_FOR_EACH = 4
# In characters. Of a longer text, only the opening and the places with the prompt's words count.
_READ_WHOLE_UP_TO, _OPENING, _AROUND_A_WORD, _MOST_PLACES = 1200, 500, 60, 8


class Candidate(NamedTuple):
    row: Row
    name: Bag
    """The title, with the `when` line, aliases and tags."""
    whole: Bag
    error: list[str]
    """The words of a pasted error that it quotes, if any."""
    has_error_name: bool


def candidates_for(
    view: View, visibility: Visibility, prompt: Prompt, nearness: "Nearness | None"
) -> tuple[list[Candidate], int]:
    """The candidates, and how many memories share a word with the prompt or its context."""
    among = visibility.among._replace(without=visibility.hidden())

    def offerable(scores: dict[int, float], most: int) -> list[Row]:
        rows = sorted(
            view.catalogue.numbered(scores).values(), key=lambda r: (-scores[r.number], r.id)
        )
        view.fading.prepare(rows)
        return [*islice((row for row in rows if visibility.may_offer(row, asked=False)), most)]

    found = view.text.search([*prompt.clauses.values()], among, _READ_FOR_EACH * MOST_BY_WORDS)
    quoting, naming = prompt.errors.quoted_by(among), prompt.errors.named_by(among)
    rows = offerable(found.scores, MOST_BY_WORDS)
    rows += offerable(dict.fromkeys(naming, 0.0) | dict.fromkeys(quoting, 1.0), _MOST_BY_MEANING)
    if nearness and prompt.words.rarities:
        rows += offerable(nearness.best(among, ()), _MOST_BY_MEANING)
    candidates = [
        Candidate(
            row, *_bags_of(view, row, prompt), quoting.get(row.number, []), row.number in naming
        )
        for row in dict.fromkeys(rows)
    ]
    return candidates, found.total


def _bags_of(view: View, row: Row, prompt: Prompt) -> tuple[Bag, Bag]:
    contents = view.catalogue.contents(row.number)
    names = "\n".join([row.title, contents.when, *contents.aliases, *row.tags])
    text = _passages("\n".join(contents.prose), prompt)
    return _bags(names[:_READ_WHOLE_UP_TO], text, prompt.rarity)


@lru_cache(maxsize=512)  # A server meets the same candidates again and again.
def _bags(names: str, text: str, rarity: Rarity) -> tuple[Bag, Bag]:
    name = words_of(names)
    return Bag(name, rarity), Bag([*name, *name, *words_of(text)], rarity)


def _passages(text: str, prompt: Prompt) -> str:
    if len(text) <= _READ_WHOLE_UP_TO:
        return text
    lowered = text.lower()
    # A stem may end otherwise than its words, as `retri` does.
    found = (lowered.find(stem.removesuffix("i"), _OPENING) for stem in prompt.clauses)
    spans = [[0, _OPENING]]
    for place in sorted(islice((place for place in found if place >= 0), _MOST_PLACES)):
        if place - _AROUND_A_WORD > spans[-1][1]:
            spans.append([place - _AROUND_A_WORD, 0])
        spans[-1][1] = place + _AROUND_A_WORD
    return "\n".join(text[start:end] for start, end in spans)
