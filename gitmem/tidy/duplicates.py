"""Finds duplicates and likely conflicts, without comparing every pair.

Texts that are alike share their rarest words. So each memory is filed under each pair of its
rarest words, and compared only with the next few memories filed there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import combinations

from gitmem.delivery.likeness import Wording, is_stub, statement_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.dates import iso
from gitmem.model.ids import fold
from gitmem.model.lifecycle import may_supersede
from gitmem.model.printable import stated_day
from gitmem.model.vocabulary import TIERS, TRUST_LEVELS
from gitmem.search.embeddings.optional import similar_pairs
from gitmem.tidy.finding import Finding, finding
from gitmem.tidy.merge import merge
from gitmem.tidy.subjects import Subject, has_prose, is_template, lines_of, subject_of
from gitmem.writes.link import link

_RAREST = 5
_NEIGHBOURS = 3
_SAME_MEANING = 0.92


def alike(view: View) -> Iterator[Finding]:
    rows: dict[int, Row] = {}
    wordings: dict[int, Wording] = {}
    subjects: dict[int, Subject] = {}
    stubs: set[int] = set()
    for row, subject in _with_prose(view):
        rows[row.number], subjects[row.number] = row, subject
        wordings[row.number] = Wording(statement_of(row, subject.text))
        if is_stub(subject.text):
            stubs.add(row.number)
    cosines = {(a, b): cosine for a, b, cosine in similar_pairs(view, rows, _SAME_MEANING)}
    merged: set[int] = set()
    for pair in sorted(_candidates(wordings) | cosines.keys()):
        older, newer = sorted((rows[number] for number in pair), key=_age)
        # A stub is compared by its title, where another word or number is another subject.
        has_other_subject = not stubs.isdisjoint(pair) and fold(older.title) != fold(newer.title)
        if has_other_subject or subjects[older.number].is_other_than(subjects[newer.number]):
            continue
        old, new = wordings[older.number], wordings[newer.number]
        if old.repeats(new) or (pair in cosines and not old.differs_decisively(new)):
            if _may_merge(older, newer) and newer.number not in merged and stubs.isdisjoint(pair):
                merged.add(newer.number)
                yield _duplicate(older, newer, old.overlap(new), cosines.get(pair))
        elif _may_conflict(older, newer) and (difference := old.contradiction(new)):
            says = [f"says '{words}'" if words else "does not" for words in difference]
            contrast = f"{newer.id} {says[1]} and {older.id} {says[0]}"
            reason = f"They make the same statement, but {contrast}."
            action = f"Let the newer, {newer.id}, supersede {older.id}."
            supersede = partial(link, name=newer.id, relation="supersedes", other=older.id)
            yield finding("conflict", [newer, older], reason, action, supersede)


def _with_prose(view: View) -> Iterator[tuple[Row, Subject]]:
    """The active memories that say something of their own."""
    catalogue = view.catalogue
    rows = catalogue.select(EVERYTHING.active(), "created", 0, 0)
    given = lines_of(catalogue.contents(row.number).body for row in rows if is_template(row))
    for row in rows:
        subject = subject_of(row, catalogue.contents(row.number).body, given)
        if has_prose(subject.text):
            yield row, subject


def _candidates(wordings: Mapping[int, Wording]) -> set[tuple[int, int]]:
    counts = Counter(stem for wording in wordings.values() for stem in wording.set)
    filed: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number in sorted(wordings, key=lambda number: wordings[number].stems):
        shared = sorted((counts[stem], stem) for stem in wordings[number].set if counts[stem] > 1)
        rarest = [stem for _, stem in shared[:_RAREST]]
        for key in combinations(rarest, min(len(rarest), 2)) if rarest else ():
            filed[key].append(number)
    return {
        (min(one, other), max(one, other))
        for numbers in filed.values()
        for at, one in enumerate(numbers[:-1], start=1)
        for other in numbers[at : at + _NEIGHBOURS]
    }


def _age(row: Row) -> tuple[int, int, int]:
    return row.created, row.updated, row.number


def _may_merge(one: Row, other: Row) -> bool:
    """Whether they share a scope and, if they are events, a day: an event can happen twice."""
    days = {stated_day(iso(row.created)) for row in (one, other)}
    is_again = one.class_ == "episodic" and len(days) > 1
    return fold(one.scope) == fold(other.scope) and not is_again


def _may_conflict(older: Row, newer: Row) -> bool:
    """Events never conflict, and a narrower scope may differ from a wider one on purpose."""
    are_claims = "episodic" not in (older.class_, newer.class_)
    return are_claims and may_supersede(newer.scope, older.scope)


def _duplicate(older: Row, newer: Row, overlap: float, cosine: float | None) -> Finding:
    def standing(row: Row) -> tuple[int, int]:
        return TIERS.index(row.tier), -TRUST_LEVELS.index(row.trust)

    kept, other = sorted((older, newer), key=standing)
    reason = f"They share {overlap:.0%} of their words"
    reason += f", and their cosine is {cosine:.2f}." if cosine else "."
    action = f"Merge {other.id} into {kept.id}, with its text, tags, links and sources."
    return finding("duplicate", [kept, other], reason, action, partial(merge, kept, other))
