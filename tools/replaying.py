"""Puts a trial's prompts to a real store, and counts what given scores would have told."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from labelled import write_files

from gitmem import Store
from gitmem.delivery.audience import BY_NAME
from gitmem.delivery.framing import framed
from gitmem.delivery.offers import FULL, of_rows
from gitmem.delivery.relevance.evidence import gathered
from gitmem.delivery.relevance.scorer import FOR_A_LINE, MOST, chosen, verdict_on
from gitmem.delivery.visibility import Visibility

_CHARACTERS_PER_TOKEN = 3.5


class Measured(NamedTuple):
    """A candidate for one prompt. Its `lengths` are in characters: by name, and in full."""

    name: str
    signals: dict[str, float]
    is_of_a_line: bool
    quotes_error: bool
    names_error: bool
    lengths: tuple[int, int]


class Figures(NamedTuple):
    recall: float
    spoke: float
    full_recall: float
    full_precision: float
    full_spoke: float
    tokens: float

    def __str__(self):
        return "{:13.1%} {:6.1%} {:14.1%} {:9.1%} {:5.1%} {:7.0f}".format(*self)


def measured(trial, folder, embed):
    write_files(folder, trial.files)
    store = Store.init(folder)
    if embed:
        store.embed()

    def question(view):
        visibility = Visibility(view, "larder")  # The sample store's project.
        rows = view.catalogue.select(visibility.offerable(), "title", 0, 0)
        lengths = {
            one.row.number: (len(one.note.line) + 3, len(one.note.facts + one.note.texts[0]) + 10)
            for one in of_rows(view, visibility, rows, "", FULL).best
        }
        return [_candidates(view, visibility, case, lengths) for case in trial.cases]

    return store._gateway.read(question, words=True)


def _candidates(view, visibility, case, lengths):
    return [
        Measured(
            Path(one.row.path).stem,
            signals,
            is_of_a_line,
            bool(one.error),
            one.has_error_name,
            lengths[one.row.number],
        )
        for one, signals, _, is_of_a_line in gathered(
            view, visibility, case.text, case.before
        ).evidence
    ]


class Replay:
    """The scored cases of trials that are reported together."""

    def __init__(self):
        self._steps, self._useful = [], {}
        self.is_fitted = False

    def add(self, trial, cases, scores):
        self.is_fitted, store = trial.weight > 0, len(self._steps)
        self._useful |= {(store, session): names for session, names in trial.useful().items()}
        for case, candidates, some in zip(trial.cases, cases, scores, strict=True):
            ranked = _best_of_each(candidates, some)
            erring = [pair for pair in ranked[MOST:] if pair[0].quotes_error or pair[0].names_error]
            self._steps.append(((store, case.session), case.needed, ranked[:MOST] + erring))

    def figures(self, scorer):
        """A need is met if its memory was told by the first prompt of the session that has it."""
        named, full, needs = defaultdict(set), defaultdict(set), {}
        spoke = full_spoke = characters = 0
        for session, needed, scored in self._steps:
            candidates = [one for one, _ in scored]
            verdicts = [
                verdict_on(scorer, score, one.signals, one.quotes_error, one.names_error)
                for one, score in scored
            ]
            told = [
                (candidates[place], in_full)
                for place, in_full in chosen(verdicts).items()
                if candidates[place].name not in (full if in_full else named)[session]
            ]
            named[session].update(one.name for one, _ in told)
            full[session].update(one.name for one, in_full in told if in_full)
            if told:
                depths = [in_full for _, in_full in told]
                spoke, full_spoke = spoke + 1, full_spoke + any(depths)
                characters += len(framed("" if all(depths) else BY_NAME))
                characters += sum(one.lengths[in_full] for one, in_full in told)
            for name in needed:
                needs.setdefault((session, name), (name in named[session], name in full[session]))
        right = [name in self._useful[session] for session, some in full.items() for name in some]
        count = len(self._steps)
        return Figures(
            recall=_share([was_named for was_named, _ in needs.values()]),
            spoke=spoke / count,
            full_recall=_share([was_full for _, was_full in needs.values()]),
            full_precision=_share(right),
            full_spoke=full_spoke / count,
            tokens=characters / _CHARACTERS_PER_TOKEN / count,
        )


def _best_of_each(candidates, scores):
    """Each memory once, with its highest score. The best come first."""
    pairs = zip(candidates, scores, strict=True)
    scored = [(one, score + FOR_A_LINE * one.is_of_a_line) for one, score in pairs]
    best = {}
    for one, score in sorted(scored, key=lambda pair: -pair[1]):
        best.setdefault(one.name, (one, score))
    return list(best.values())


def _share(truths):
    return sum(truths) / max(len(truths), 1)
