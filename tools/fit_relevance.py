"""Fits the weights that decide what a prompt is told, and checks them on sessions held out.

    .venv/bin/python tools/fit_relevance.py --write

A set is {"memories": [{id, type, title, text}], "prompts": [{session, before, text, needed, fine}]}
and may lack either part. Its prompts are put to its own memories, and to each other set's as
noise. The signals come from gitmem's own code, on real stores. Each session is scored by weights
that were fitted without it, and the thresholds are chosen on those scores.
"""

import argparse
import json
import os
import pickle
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from labelled import ROOT, derived_trials, real_trials
from replaying import Replay, measured

from gitmem.delivery.relevance.scorer import WEIGHTS_FILE, Scorer, scorers

DATA = ROOT.parent / "shared" / "data"
SETS = ("cli-team.json", "web-team-prompts.json", "blog-memories.json")
FOLDS, PENALTY = 5, 5.0
# What a pair counts for in the fit. One that is fine elsewhere in its session is hardly noise.
NEEDED, FINE, FINE_ELSEWHERE, NOISE = 10.0, 0.2, 0.5, 1.0
# The thresholds are the lowest that keep within these.
LEAST_PRECISION, MOST_TOKENS, MOST_FOREIGN_NAMED, MOST_FOREIGN_FULL = 0.59, 59, 0.08, 0.015
MOST_GENERIC_NAMED = 0.095
# A text costs several names, so no more are told in full than it takes to meet this share of needs.
ENOUGH_IN_FULL = 0.36
THRESHOLDS = np.arange(-3, 3, 0.05).round(2).tolist()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", type=Path, nargs="*", default=[DATA / "sessions" / s for s in SETS])
    parser.add_argument("--check", type=Path, action="append", default=[], help="a set not to fit")
    parser.add_argument("--notes", type=Path, default=DATA / "notes", help="unrelated notes")
    parser.add_argument("--embed", action="store_true", help="fit the weights for a model")
    parser.add_argument("--signals", type=Path, help="a file in which to keep the signals")
    parser.add_argument("--write", action="store_true", help="replace the weights in gitmem")
    given = parser.parse_args()
    if given.signals and given.signals.exists():
        trials = pickle.loads(given.signals.read_bytes())
    else:
        trials = measure(given)
        if given.signals:
            given.signals.write_bytes(pickle.dumps(trials))
    scorer, held_out = fit(trials)
    replays = defaultdict(Replay)
    for (trial, cases), scores in zip(trials, held_out, strict=True):
        replays[trial.name].add(trial, cases, scores)
    scorer = with_thresholds(scorer, replays)
    report(scorer, replays)
    if given.write:
        weights = json.loads(Path(WEIGHTS_FILE).read_text("utf-8"))
        weights["meaning" if given.embed else "words"] = scorer._asdict()
        Path(WEIGHTS_FILE).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


def measure(given):
    """Each trial, with the candidates for each of its cases."""

    def load(paths):
        return {one.stem: {"prompts": [], **json.loads(one.read_text("utf-8"))} for one in paths}

    trials = list(real_trials(load(given.sets), weight=1))
    own = next(trial for trial in trials if trial.name.startswith("own"))
    trials += [*derived_trials(own, given.notes), *real_trials(load(given.check), weight=0)]
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"HOME": home, "GIT_CONFIG_GLOBAL": f"{home}/config"}
        Path(home, "config").write_text("[user]\nname = Ada\nemail = ada@example.com\n")
        return [
            (trial, measured(trial, Path(home, str(place)), given.embed))
            for place, trial in enumerate(trials)
        ]


def fit(trials):
    """The scorer that is fitted to all, and for each trial, case and candidate a held-out score."""
    pairs = [
        (one.signals, *label(one, case, useful), trial.weight, case.session)
        for trial, cases in trials
        for useful in [trial.useful()]
        for case, candidates in zip(trial.cases, cases, strict=True)
        for one in candidates
    ]
    signals, bears, counts, weights, sessions = zip(*pairs, strict=True)
    names = list(max(signals, key=len))
    x = np.array([[one.get(name, 0) for name in names] for one in signals], float)
    # The model is not asked about a prompt that says nothing. The weights for words score those.
    lacks_meaning = np.array([len(one) < len(names) for one in signals])
    y, w = np.array(bears), np.array(counts) * weights * ~lacks_meaning
    folds = np.array([zlib.crc32(session.encode()) % FOLDS for session in sessions])
    slopes, bias = regression(x, y, w)
    scores = x @ slopes + bias
    for fold in range(FOLDS):
        fold_slopes, fold_bias = regression(x, y, w * (folds != fold))
        held = (folds == fold) & (np.array(weights) > 0)
        scores[held] = x[held] @ fold_slopes + fold_bias
    for place in np.flatnonzero(lacks_meaning):
        scores[place] = scorers()["words"].log_odds(signals[place])
    each = iter(scores.tolist())
    held_out = [[[next(each) for _ in some] for some in cases] for _, cases in trials]
    by_name = dict(zip(names, slopes.round(3).tolist(), strict=True))
    return Scorer(by_name, round(float(bias), 3), 0, 0), held_out


def label(candidate, case, useful):
    """Whether the memory bears on the case, and how much that counts."""
    name = candidate.name
    if candidate.is_of_a_line:  # The labels are of whole prompts.
        return False, 0.0
    if name in case.needed or name in case.fine:
        return True, NEEDED if name in case.needed else FINE
    return False, FINE_ELSEWHERE if name in useful[case.session] else NOISE


def regression(x, y, w):
    """Logistic regression by Newton's method, with a ridge penalty on standardised signals."""
    mean, spread = x.mean(axis=0), x.std(axis=0) + 1e-9
    z = np.c_[(x - mean) / spread, np.ones(len(x))]
    ridge = np.diag([PENALTY] * x.shape[1] + [0])
    b = np.zeros(z.shape[1])
    for _ in range(100):
        p = 1 / (1 + np.exp(-z @ b))
        step = np.linalg.solve(z.T * (w * p * (1 - p)) @ z + ridge, z.T @ (w * (y - p)) - ridge @ b)
        b += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-4:
            break
    return b[:-1] / spread, b[-1] - (b[:-1] * mean / spread).sum()


def with_thresholds(scorer, replays):
    def lowest(among, holds):
        """Going down from the highest, the last threshold before two in a row that fail."""
        best, failures = among[-1], 0
        for threshold in reversed(among):
            best, failures = (threshold, 0) if holds(threshold) else (best, failures + 1)
            if failures == 2 and best != among[-1]:
                break
        return best

    def figures(kind, named_from, full_from):
        trial = scorer._replace(named_from=named_from, full_from=full_from)
        fitted = (one for name, one in replays.items() if name.startswith(kind) and one.is_fitted)
        return [one.figures(trial) for one in fitted]

    def is_precise(at):
        return all(one.full_precision >= LEAST_PRECISION for one in figures("own", at, at)) and all(
            one.full_spoke <= MOST_FOREIGN_FULL for one in figures("foreign", at, at)
        )

    def is_quiet(at):
        return (
            all(one.tokens <= MOST_TOKENS for one in figures("own", at, full_from))
            and all(one.spoke <= MOST_FOREIGN_NAMED for one in figures("foreign", at, full_from))
            and all(one.spoke <= MOST_GENERIC_NAMED for one in figures("generic", at, full_from))
        )

    def has_enough(at):
        return all(one.full_recall >= ENOUGH_IN_FULL for one in figures("own", at, at))

    least = lowest([one for one in THRESHOLDS if one <= 1], is_precise)
    above = (one for one in reversed(THRESHOLDS) if least <= one <= least + 1)
    full_from = next(filter(has_enough, above), least)
    named_from = lowest([one for one in THRESHOLDS if one <= full_from], is_quiet)
    return scorer._replace(named_from=named_from, full_from=full_from)


def report(scorer, replays):
    print(json.dumps(scorer._asdict(), indent=2))
    print(f"{'':44} named: recall  spoke   full: recall precision spoke  tokens")
    for name, replay in replays.items():
        print(f"{name[:44]:44}", replay.figures(scorer))
    for name, replay in replays.items():
        if name.startswith("own"):
            print(f"\n{name}, at other thresholds; last, the most that any foreign store spoke")
            for named, full in [
                (-1, 0),
                (-0.5, 0),
                (0, 0),
                (0.5, 0),
                (0, -0.5),
                (0, 0.5),
                (-0.5, 1),
                (-0.5, 9),
            ]:
                other = scorer._replace(
                    named_from=scorer.named_from + named, full_from=scorer.full_from + full
                )
                noise = (one.figures(other).spoke for n, one in replays.items() if "foreign" in n)
                at = f"named from {other.named_from:.2f}, in full from {other.full_from:.2f}"
                print(f"{at:44}", replay.figures(other), f"{max(noise, default=0):7.1%}")


if __name__ == "__main__":
    main()
