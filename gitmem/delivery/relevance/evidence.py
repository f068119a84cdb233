"""Gathers the evidence on each candidate, for each way in which a prompt can be read."""

from typing import NamedTuple

from gitmem.delivery.relevance.candidates import Candidate, candidates_for
from gitmem.delivery.relevance.conversation import Conversation
from gitmem.delivery.relevance.prompts import Prompt, readings_of
from gitmem.delivery.relevance.signals import Signals, signals_of
from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.search.embeddings.optional import nearness_to


class Evidence(NamedTuple):
    """A candidate's signals, for the whole prompt or for one of its lines."""

    candidate: Candidate
    signals: Signals
    prompt: Prompt
    is_of_a_line: bool


class Gathered(NamedTuple):
    evidence: list[Evidence]
    matching: int
    """How many memories share a word with the prompt or its context."""
    notes: tuple[str, ...]


def gathered(view: View, visibility: Visibility, text: str, before: Conversation) -> Gathered:
    evidence: list[Evidence] = []
    all_notes: list[str] = []
    most = 0
    for place, reading in enumerate(readings_of(text)):
        prompt = Prompt(view, reading, before)
        nearness, notes = nearness_to(view, prompt.text) if prompt.words.rarities else (None, ())
        candidates, matching = candidates_for(view, visibility, prompt, nearness)
        pairs = zip(candidates, signals_of(prompt, candidates, nearness), strict=True)
        evidence += [Evidence(*pair, prompt, is_of_a_line=place > 0) for pair in pairs]
        most = max(most, matching)
        all_notes += notes
    return Gathered(evidence, most, tuple(all_notes))
