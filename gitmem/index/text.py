"""The Tantivy index: a disposable view of the catalogue, which catches up when it is searched.

It holds nothing that the catalogue does not, so there is no repair and no migration: an index
that is unreadable, or is not the one that the catalogue last wrote, is built again.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from math import log
from typing import Any, NamedTuple

import tantivy
from tantivy import Filter, Occur, Query, TextAnalyzerBuilder, Tokenizer

from gitmem.index.catalogue import Catalogue, Row
from gitmem.index.database import Damaged, Progress
from gitmem.index.query import Clause
from gitmem.index.words import index_texts
from gitmem.model.ids import fold
from gitmem.model.printable import printable

_WEIGHTS = {"title": 2.0, "aliases": 2.0, "tags": 1.5, "body": 1.0}
# A word counts fully in its best field, and this much in each other one.
_OTHER_FIELDS = 0.3
_OTHER_FORMS = 0.8
# Added when the query is a memory's whole title or alias.
_WHOLE_NAME_PER_CLAUSE = 10.0
_WRITER_HEAP_BYTES = 50_000_000
_LONGEST_NAME = 500
_SCORE_DIGITS = 4
_LEAST_WHOLE_SCORE = 0.001
_BATCH = 500


class Matches(NamedTuple):
    scores: dict[int, float]
    total: int


class SearchFilter(NamedTuple):
    """Which memories a search may find: the numbers in `only`, or all, except `without`."""

    only: Sequence[int] | None = None
    without: Sequence[int] = ()
    scopes: Sequence[str] = ()
    """If any are given, a memory must have one of these folded scopes."""
    trust: str | None = None


@cache
def _schema() -> tantivy.Schema:
    schema = tantivy.SchemaBuilder()
    schema.add_unsigned_field("number", indexed=True, fast=True)
    for field in _WEIGHTS:
        schema.add_text_field(field, tokenizer_name="stems")
    for field in ("scope", "trust", "names"):
        schema.add_text_field(field, tokenizer_name="raw", index_option="basic")
    schema.add_text_field("spellings", tokenizer_name="whitespace", index_option="basic")
    return schema.build()


@cache
def _stemmer() -> tantivy.TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.whitespace())
    return builder.filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()


def stems(words: str) -> list[str]:
    """The indexed form of each of these space-separated words."""
    return _stemmer().analyze(words)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A Rust panic arrives as a BaseException whose class cannot be imported.
        if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
            raise Damaged(f"the text index failed: {error}") from error
        raise


class TextIndex:
    def __init__(self, folder: str | None) -> None:
        with _as_damage():
            self._index = tantivy.Index(_schema(), folder)
            self._index.register_tokenizer("stems", _stemmer())
            self._index.config_reader("manual")
        self._take_searcher()

    def reload(self) -> None:
        """See what was written since this was opened."""
        with _as_damage():
            self._index.reload()
        self._take_searcher()

    def _take_searcher(self) -> None:
        with _as_damage():
            self._searcher = self._index.searcher()
        self.size = self._searcher.num_docs

    def whole_score(self, clauses: Sequence[Clause]) -> float:
        """About what a memory with all of these words scores. It differs from store to store."""
        counts = [count for clause in clauses if (count := self.count_matches(clause))] or [1]
        rarities = [log((self.size + 1) / (count + 0.5)) for count in counts]
        return max(len(clauses) * sum(rarities) / len(rarities), _LEAST_WHOLE_SCORE)

    def search(
        self,
        clauses: Sequence[Clause],
        among: SearchFilter,
        limit: int,
        name: str = "",
        ties: bool = False,
    ) -> Matches:
        """At least the `limit` best matches (0 for all); with `ties`, also any tied with the last.

        A memory whose title or alias is `name` comes first.
        """
        any_clause = [(Occur.Should, _clause_query(clause)) for clause in clauses]
        parts = [(Occur.Must, Query.boolean_query(any_clause))]
        for form in _name_forms(name) if name else ():
            whole = Query.term_query(_schema(), "names", form, "basic")
            bonus = _WHOLE_NAME_PER_CLAUSE * len(clauses)
            parts.append((Occur.Should, Query.const_score_query(whole, bonus)))
        query = Query.boolean_query([*parts, *_conditions(among)])
        asked = limit + 1 if limit and not ties else 2 * limit
        while True:
            found = self._run(query, asked)
            scores = list(found.scores.values())
            if len(scores) == found.total or not ties or scores[-1] < scores[limit - 1]:
                return found
            asked *= 8

    def allowed(self, among: SearchFilter, numbers: Iterable[int]) -> set[int]:
        """Which of these memories a search with this filter could find."""
        wanted = list(numbers)
        query = Query.boolean_query([(Occur.Must, _one_of("number", wanted)), *_conditions(among)])
        return set(self._run(query, len(wanted)).scores) if wanted else set()

    def count_matches(self, clause: Clause) -> int:
        """About how many memories hold a word in any of its forms, or several in a row."""
        if len(clause.words) > 1:
            return self._run(_clause_query(clause), 1).total
        return self.count_stem(*stems(clause.words[0]))

    def count_stem(self, stem: str) -> int:
        with _as_damage():
            return max(self._searcher.doc_freq(field, stem) for field in _WEIGHTS)

    def frequency(self, word: str) -> int:
        """How many memories hold a word as it is spelt."""
        with _as_damage():
            return self._searcher.doc_freq("spellings", word)

    def with_spelling_near(self, word: str, distance: int, limit: int) -> list[int]:
        near = Query.fuzzy_term_query(_schema(), "spellings", word, distance)
        return list(self._run(near, limit).scores)

    def _run(self, query: Query, limit: int) -> Matches:
        with _as_damage():
            # Tantivy panics at a limit of 0, and reserves memory for a large one.
            limit = max(1, min(limit or self.size, self.size))
            result: Any = self._searcher.search(query, limit)
            numbers = self._searcher.fast_field_values("number", [at for _, at in result.hits])
        # A very common word's score would round to 0, which means no match, so it stays unrounded.
        scores = (round(score, _SCORE_DIGITS) or score for score, _ in result.hits)
        pairs = zip(numbers, scores, strict=True)
        return Matches({int(number or 0): score for number, score in pairs}, result.count)

    def write(self, catalogue: Catalogue, progress: Progress) -> None:
        """Index the memories that the catalogue lists as unindexed; drop any that are gone."""
        numbers = catalogue.unindexed()
        with _as_damage():
            writer = self._index.writer(_WRITER_HEAP_BYTES, num_threads=1)
            try:
                writer.garbage_collect_files()  # A killed writer's files would block their names.
                if self.size:
                    writer.delete_documents_by_query(_one_of("number", numbers))
                for start in range(0, len(numbers), _BATCH):
                    for row in catalogue.numbered(numbers[start : start + _BATCH]).values():
                        writer.add_document(_document(catalogue, row))
                    progress("Indexing words", min(start + _BATCH, len(numbers)), len(numbers))
                writer.commit()
            finally:
                writer.wait_merging_threads()


def _document(catalogue: Catalogue, row: Row) -> tantivy.Document:
    contents = catalogue.contents(row.number)
    document = tantivy.Document()
    document.add_unsigned("number", row.number)
    document.add_text("scope", fold(row.scope)[:_LONGEST_NAME])
    document.add_text("trust", row.trust)
    texts = ([row.title], [*contents.aliases, contents.when], row.tags, contents.prose)
    for field, values in zip(_WEIGHTS, texts, strict=True):
        for value in filter(None, values):
            indexed = index_texts(value)
            for words in indexed:
                document.add_text(field, words)
            document.add_text("spellings", " ".join(indexed))
            if field in ("title", "aliases"):
                for form in _name_forms(value):
                    document.add_text("names", form)
    return document


def _name_forms(name: str) -> tuple[str, str]:
    """A name without and with its accents: `Clúster` beats `Cluster` only if typed that way."""
    name = name[:_LONGEST_NAME]
    return index_texts(name)[0], "=" + fold(printable(name))


def _clause_query(clause: Clause) -> Query:
    terms: list[Any] = stems(" ".join(clause.words))
    in_fields = [
        Query.boost_query(
            Query.phrase_query(_schema(), field, terms, clause.slop)
            if len(terms) > 1
            else Query.term_query(_schema(), field, terms[0], "freq"),
            weight * clause.weight,
        )
        for field, weight in _WEIGHTS.items()
    ]
    query = Query.disjunction_max_query(in_fields, _OTHER_FIELDS)
    forms = (clause._replace(words=(form,), quoted=True) for form in clause.other_forms)
    others = [Query.boost_query(_clause_query(form), _OTHER_FORMS) for form in forms]
    return Query.disjunction_max_query([query, *others]) if others else query


def _conditions(among: SearchFilter) -> Iterator[tuple[Occur, Query]]:
    if among.only is not None:
        yield Occur.Must, _one_of("number", among.only)
    if among.without:
        yield Occur.MustNot, _one_of("number", among.without)
    if among.scopes:
        yield Occur.Must, _one_of("scope", among.scopes)
    if among.trust:
        yield Occur.Must, _one_of("trust", [among.trust])


def _one_of(field: str, values: Sequence[object]) -> Query:
    return Query.const_score_query(Query.term_set_query(_schema(), field, values), 0.0)
