"""Offers the memories that bear on a prompt or hold a command's error, each with its cause."""

from math import log

from gitmem.delivery.failures import Errors, failure_lines
from gitmem.delivery.offers import FULL, NAMED, Cause, Offers, of_causes
from gitmem.delivery.rarity import rarity_for
from gitmem.delivery.relevance.bags import Bag, words_of
from gitmem.delivery.relevance.candidates import MOST_BY_WORDS
from gitmem.delivery.relevance.conversation import Conversation
from gitmem.delivery.relevance.evidence import Evidence, gathered
from gitmem.delivery.relevance.scorer import FOR_A_LINE, Verdict, chosen, scorer_for, verdict_on
from gitmem.delivery.relevance.signals import MEANING
from gitmem.delivery.visibility import Visibility
from gitmem.index.cache import View
from gitmem.index.query import Clause

_MOST_WORDS_SHOWN, _MOST_WORDS_MARKED = 6, 10
_CLOSE_IN_MEANING = 0.35
_PER_IRRELEVANT = log(0.5)


def for_prompt(text: str, before: Conversation, view: View, visibility: Visibility) -> Offers:
    if not view.text.size:
        return Offers([])
    evidence, matching, notes = gathered(view, visibility, text, before)
    judged = sorted(((_verdict(view, one), one) for one in evidence), key=lambda j: -j[0].log_odds)
    best_of_each: dict[int, tuple[Verdict, Evidence]] = {}
    for verdict, one in judged:
        best_of_each.setdefault(one.candidate.row.number, (verdict, one))
    judged = list(best_of_each.values())
    verdicts = [verdict for verdict, _ in judged]
    told = [(*judged[place], in_full) for place, in_full in chosen(verdicts).items()]
    causes = {
        one.candidate.row.number: Cause(verdict.chance, FULL if in_full else NAMED, _why(one))
        for verdict, one, in_full in told
    }
    likely = sum(verdict.is_likely for verdict in verdicts)
    total = max(matching, likely) if likely >= MOST_BY_WORDS else likely
    offers = of_causes(view, visibility, causes, _shared_clauses([one for _, one, _ in told]))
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


def _shared_clauses(told: list[Evidence]) -> list[Clause]:
    """The few words by which to choose a passage. Each takes time to mark."""
    held = {
        stem: clause
        for prompt in dict.fromkeys(one.prompt for one in told)
        for stem, clause in prompt.clauses.items()
        if any(stem in one.candidate.whole.rarities for one in told)
    }
    return list(held.values())[:_MOST_WORDS_MARKED]


def _verdict(view: View, evidence: Evidence) -> Verdict:
    """Each time that a memory was marked as irrelevant since it last helped halves its odds."""
    candidate, signals, _, is_of_a_line = evidence
    scorer = scorer_for(signals)
    marks = view.fading.use(candidate.row).irrelevant
    log_odds = scorer.log_odds(signals) + FOR_A_LINE * is_of_a_line + _PER_IRRELEVANT * marks
    return verdict_on(scorer, log_odds, signals, bool(candidate.error), candidate.has_error_name)


def _why(evidence: Evidence) -> str:
    candidate, signals, prompt, _ = evidence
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
