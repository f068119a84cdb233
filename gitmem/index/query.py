"""Reads a query. Any text is valid: its words are alternatives, and quotes make a phrase."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from gitmem.index.words import Word, words_in

_MOST_CLAUSES = 256
_LONGEST_QUERY = 20_000
_NEIGHBOURS_WEIGHT = 0.5
_PAIR_WEIGHT, _PAIR_SLOP, _MOST_PAIRS = 0.3, 2, 16

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could did do does doing each for from had has have having he her here hers him his how
    i if in into is it its it's just me might more most must my of on once only or other our ours
    shall she should so some such than that the their theirs them then there these they this those
    to too very was we were what what's when where which while who whom whose why will with would
    you your yours""".split()  # noqa: SIM905
)
# English forms that no stemmer joins. A question asks `did we choose`; a memory says `chose`.
_IRREGULAR = """become,became begin,began,begun break,broke,broken bring,brought build,built
    buy,bought catch,caught child,children choose,chose,chosen come,came draw,drew,drawn
    drink,drank drive,drove,driven eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought
    find,found fly,flew,flown forget,forgot,forgotten freeze,froze,frozen get,got,gotten
    give,gave,given go,goes,went,gone grow,grew,grown hang,hung hear,heard hide,hid,hidden
    hold,held index,indices keep,kept know,knew,known lead,led learn,learnt lose,lost make,made
    man,men mean,meant meet,met pay,paid person,people ride,rode,ridden rise,rose,risen run,ran
    say,said see,saw,seen sell,sold send,sent shoot,shot show,shown sing,sang,sung sit,sat
    sleep,slept speak,spoke,spoken spend,spent stand,stood steal,stole,stolen stick,stuck
    swim,swam take,took,taken teach,taught tell,told think,thought throw,threw,thrown
    understand,understood wake,woke wear,wore,worn win,won woman,women write,wrote,written
    rewrite,rewrote,rewritten overwrite,overwrote,overwritten"""


class Clause(NamedTuple):
    """One word, or words that must stand together in this order."""

    words: tuple[str, ...]
    weight: float = 1.0
    quoted: bool = False
    slop: int = 0
    """How many other words may stand between them."""

    @property
    def other_forms(self) -> list[str]:
        """The irregular forms of a single word that is not quoted."""
        if not self.quoted and len(self.words) == 1 and (word := self.words[0]) in _IRREGULAR:
            for family in _IRREGULAR.split():
                if word in (forms := family.split(",")):
                    return [form for form in forms if form != word]
        return []


def read_query(text: str) -> list[Clause]:
    text = unicodedata.normalize("NFC", text[:_LONGEST_QUERY])
    clauses: list[Clause] = []
    common: list[Clause] = []
    pieces = re.split(r'"([^"]*)"', text.replace("“", '"').replace("”", '"'))
    for phrase in pieces[1::2]:
        if words := tuple(word.text for word in words_in(phrase)):
            clauses.append(Clause(words, quoted=True))
    for chunk in " ".join(pieces[::2]).split():
        for clause in _clauses(list(words_in(chunk))):
            is_common = len(clause.words) == 1 and clause.words[0] in STOP_WORDS
            is_acronym = len(chunk) > 1 and chunk.isupper()
            (common if is_common and not is_acronym else clauses).append(clause)
    return list(dict.fromkeys(clauses or common))[:_MOST_CLAUSES]


def close_pairs(clauses: Sequence[Clause]) -> list[Clause]:
    """A clause for each two adjacent query words, which matches where they are close together."""
    words = [clause.words[0] for clause in clauses if len(clause.words) == 1]
    pairs = pairwise(words[: _MOST_PAIRS + 1])
    return [Clause(pair, _PAIR_WEIGHT, slop=_PAIR_SLOP) for pair in pairs]


def _clauses(words: list[Word]) -> list[Clause]:
    """The clauses for what stands between two spaces, such as `std::vec` or a CJK sentence."""
    clauses: list[Clause] = []
    for unspaced, group in groupby(words, key=lambda word: word.unspaced):
        run = list(group)
        pairs = [(a.text, b.text) for a, b in pairwise(run) if a.end == b.start]
        if unspaced and pairs:
            clauses += map(Clause, pairs)
        else:
            clauses += [Clause((word.text,)) for word in run]
            clauses += [Clause(word.parts) for word in run if word.parts]
    if len(words) > 1:
        clauses.append(Clause(tuple(word.text for word in words), _NEIGHBOURS_WEIGHT))
    return clauses
