"""Measures the evidence that a memory bears on a prompt. What each signal is worth is fitted.

After any change here, or to what a signal is made of, run `tools/fit_relevance.py`.
"""

from collections.abc import Sequence
from math import log, log1p
from typing import TYPE_CHECKING, TypeAlias

from gitmem.delivery.relevance.candidates import Candidate
from gitmem.delivery.relevance.prompts import Prompt

if TYPE_CHECKING:
    from gitmem.search.embeddings.nearness import Nearness

Signals: TypeAlias = dict[str, float]

MEANING = "meaning"
_ROUTINES = ("preference", "procedure")
# In a store of fewer memories than this, each is likelier to be the one that is meant.
_SMALL_STORE = 35
# Added to what is divided by, so that next to nothing is not a large share of it.
_LITTLE_WORTH, _LITTLE_LIKENESS = 0.3, 0.05


def signals_of(
    prompt: Prompt, candidates: Sequence[Candidate], nearness: "Nearness | None"
) -> list[Signals]:
    """Each candidate's signals. One that the model has not embedded yet has none of meaning."""
    worth = sum(prompt.worths.values())
    occasion = {
        "prompt_is_slight": 1 / (1 + worth),
        "said_so_far": log1p(prompt.session.length**2),
        "said_before": log1p(prompt.context.length**2),
        "store_is_small": max(log((_SMALL_STORE + 5) / (prompt.store_size + 5)), 0),
    }
    in_session = [prompt.session.likeness(one.whole) for one in candidates]
    best = max(in_session, default=0) + _LITTLE_LIKENESS
    cosines = nearness.cosines([one.row.number for one in candidates]) if nearness else {}
    closest = max(cosines.values(), default=0)
    found = []
    for candidate, likeness in zip(candidates, in_session, strict=True):
        signals = occasion | _of_words(prompt, candidate, worth) | {"fits_session": likeness / best}
        signals["routine_fits_session"] = signals["is_routine"] * signals["fits_session"]
        if (cosine := cosines.get(candidate.row.number)) is not None:
            signals |= {MEANING: cosine, "meaning_below_best": closest - cosine}
        found.append(signals)
    return found


def _of_words(prompt: Prompt, candidate: Candidate, worth: float) -> Signals:
    words, worths, memory = prompt.words, prompt.worths, candidate.whole
    shared = {stem: worths[stem] for stem in words.shared_with(memory)}
    new = shared.keys() - prompt.context.rarities.keys()
    return {
        "likeness": words.likeness(memory),
        "likeness_of_a_part": prompt.likeness_of_best_part(memory),
        "share_of_prompt": sum(shared.values()) / (worth + _LITTLE_WORTH),
        "shares_a_word": bool(shared),
        "best_word": max(shared.values(), default=0),
        "new_words": log1p(sum(shared[stem] for stem in new)),
        "words_in_title": log1p(len(words.shared_with(candidate.name))),
        "word_pairs": log1p(sum(worths[a] + worths[b] for a, b in words.pairs & memory.pairs)),
        "was_proposed": prompt.proposal.likeness(memory) / (1 + worth),
        "is_routine": candidate.row.type.lower() in _ROUTINES,
        "memory_size": log1p(memory.length),
    }
