"""Offers the memories that bear on a prompt or hold a command's error, each with its cause."""

from itertools import islice
from math import log

from gitmem.delivery.failures import Errors, failure_lines
from gitmem.delivery.offers import FULL, NAMED, Cause, Offers, of_causes
from gitmem.delivery.rarity import rarity_for
from gitmem.delivery.relevance.bags import Bag, words_of
from gitmem.delivery.relevance.candidates import MOST_BY_WORDS, Candidate, candidates_for
from gitmem.delivery.relevance.conversation import Conversation
from gitmem.delivery.relevance.prompts import Prompt
from gitmem.delivery.relevance.scorer import Verdict, chosen, scorer_for, verdict_on
from gitmem.delivery.relevance.signals import MEANING, Signals, signals_of
from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.index.query import Clause
from gitmem.search.embeddings.optional import nearness_to

_MOST_WORDS_SHOWN, _MOST_WORDS_MARKED = 6, 10
_CLOSE_IN_MEANING = 0.35
_PER_IRRELEVANT = log(0.5)


def for_prompt(text: str, before: Conversation, view: View, visibility: Visibility) -> Offers:
    if not view.text.size:
        return Offers([])
    prompt = Prompt(view, text, before)
    nearness, notes = nearness_to(view, prompt.text) if prompt.words.rarities else (None, ())
    candidates, matching = candidates_for(view, visibility, prompt, nearness)
    signals = signals_of(prompt, candidates, nearness)
    verdicts = [_verdict(view, *pair) for pair in zip(candidates, signals, strict=True)]
    causes = {
        candidates[place].row.number: Cause(
            verdicts[place].chance,
            FULL if in_full else NAMED,
            _why(prompt, candidates[place], signals[place]),
        )
        for place, in_full in chosen(verdicts).items()
    }
    likely = sum(verdict.is_likely for verdict in verdicts)
    total = max(matching, likely) if likely >= MOST_BY_WORDS else likely
    told = [one.whole for one in candidates if one.row.number in causes]
    offers = of_causes(view, visibility, causes, _shared_clauses(prompt, told))
    return Offers(offers, max(total - len(causes), 0), notes)


def for_failure(output: str, view: View, visibility: Visibility) -> Offers:
    lines = failure_lines(output)
    errors = Errors(view, lines, rarity_for(view, words_of("\n".join(lines))))
    among = visibility.among._replace(without=visibility.hidden())
    held = errors.named_by(among) | errors.quoted_by(among)
    causes = {
        row.number: Cause(len(held[row.number]), FULL, _holding(held[row.number]))
        for row in sorted(view.catalogue.numbered(held).values(), key=lambda row: row.id)
        if visibility.may_offer(row, asked=False)
    }
    return Offers(of_causes(view, visibility, causes, errors.clauses))


def _shared_clauses(prompt: Prompt, memories: list[Bag]) -> list[Clause]:
    """The few words by which to choose a passage. Each takes time to mark."""
    held = (stem for stem in prompt.clauses if any(stem in one.rarities for one in memories))
    return [prompt.clauses[stem] for stem in islice(held, _MOST_WORDS_MARKED)]


def _verdict(view: View, candidate: Candidate, signals: Signals) -> Verdict:
    """Each time that a memory was marked as irrelevant since it last helped halves its odds."""
    scorer = scorer_for(signals)
    marks = view.fading.use(candidate.row).irrelevant
    log_odds = scorer.log_odds(signals) + _PER_IRRELEVANT * marks
    return verdict_on(scorer, log_odds, signals, bool(candidate.error), candidate.has_error_name)


def _why(prompt: Prompt, candidate: Candidate, signals: Signals) -> str:
    if candidate.error:
        return _holding(candidate.error)
    reasons = []
    if words := _shared(prompt.words, candidate.whole):
        reasons.append(f"shares {words}")
    elif words := _shared(prompt.proposal, candidate.whole):
        reasons.append(f"shares {words} with the agent's last reply")
    if signals.get(MEANING, 0) >= _CLOSE_IN_MEANING:
        reasons.append("is close in meaning")
    return "; ".join(reasons) or "fits what the session is about"


def _shared(said: Bag, memory: Bag) -> str:
    """The rarest words in common, in the order said and as the memory spells them."""
    shared = [stem for stem in said.rarities if stem in memory.rarities]
    rarest = sorted(shared, key=lambda stem: -said.rarities[stem])[:_MOST_WORDS_SHOWN]
    return ", ".join(memory.spellings[stem].replace(" ", "") for stem in shared if stem in rarest)


def _holding(words: list[str]) -> str:
    return f"holds the error: {' '.join(words)}"
