"""Keeps the vectors in step with the memories, a bounded step at a time."""

import os
import re
import time
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from gitmem.errors import GitmemError
from gitmem.extras import needing
from gitmem.index.cache import View
from gitmem.index.database import read_state
from gitmem.index.snippets import as_prose
from gitmem.model.ids import last_segment
from gitmem.ranking.embeddings import Embeddings
from gitmem.ranking.meaning.choice import Choice, chosen, unusable
from gitmem.ranking.meaning.vectors import Vectors
from gitmem.vcs.layout import file_stamp

if TYPE_CHECKING:
    from gitmem.ranking.meaning.encoder import Encoder
    from gitmem.ranking.meaning.nearness import Nearness, Space

_STEP_SECONDS, _LEAST_IN_A_STEP = 0.25, 8
_SAVED_TOGETHER = 64

# By the file of vectors: a server loads them once, and again only after a change.
_spaces: dict[str, tuple[object, "Space"]] = {}


def nearness_to(view: View, query: str) -> "Nearness | None":
    choice = chosen(view.layout)
    (vector,) = _encoder(choice).passages(query, most=1)
    from gitmem.ranking.meaning.nearness import Nearness

    space = _space(view, choice)
    return Nearness(view, space, vector) if len(space.numbers) else None


def similar_pairs(
    view: View, numbers: Iterable[int] | None, at_least: float
) -> list[tuple[int, int, float]]:
    choice = chosen(view.layout)
    return _space(view, choice).pairs(numbers, at_least)


def embed_some(view: View) -> bool:
    choice = chosen(view.layout)
    vectors = Vectors(view, choice.revision)
    waiting = _waiting(view, vectors.revisions())
    return len(_step(view, choice, waiting)) < len(waiting)


def embed_all(view: View, choice: Choice) -> None:
    vectors = Vectors(view, choice.revision)
    revisions = set(view.catalogue.numbered_revisions().values())
    try:
        vectors.keep_only(revisions)
        done = vectors.load(revisions).keys()
    except GitmemError:  # The damaged file is gone now.
        done = vectors.load(revisions).keys()
    waiting = _waiting(view, done)
    made = _made(view, choice, waiting)
    for start in range(0, len(waiting), _SAVED_TOGETHER):
        vectors.save(islice(made, _SAVED_TOGETHER))
        view.cache.progress("Embedding", min(start + _SAVED_TOGETHER, len(waiting)), len(waiting))


def embeddings_of(view: View) -> Embeddings:
    revisions = view.catalogue.numbered_revisions().values()
    name, done, problem = "unknown", set[str](), None
    try:
        choice = chosen(view.layout)
        name, done = choice.name, Vectors(view, choice.revision).revisions()
        for path in (choice.network, choice.tokenizer):
            if not os.path.exists(path):
                raise unusable(f"{path} is gone")
    except GitmemError as error:
        problem = error.message
    embedded = sum(revision in done for revision in revisions)
    return Embeddings(name, embedded, len(revisions) - embedded, problem)


def _encoder(choice: Choice) -> "Encoder":
    with needing("embed"):
        from gitmem.ranking.meaning.encoder import encoder_for
    return encoder_for(choice)


def _space(view: View, choice: Choice) -> "Space":
    with needing("embed"):
        from gitmem.ranking.meaning.nearness import Space
    vectors = Vectors(view, choice.revision)
    stamp = choice, read_state(view.database), file_stamp(vectors.path)
    if (known := _spaces.get(vectors.path)) and known[0] == stamp:
        return known[1]
    revisions = view.catalogue.numbered_revisions()
    found = vectors.load(set(revisions.values()))
    found |= _step(view, choice, _waiting(view, found.keys()))
    space = Space({n: found[one] for n, one in revisions.items() if one in found}, choice.width)
    _spaces[vectors.path] = stamp, space
    return space


def _waiting(view: View, done: Container[str]) -> dict[str, int]:
    """The number of a memory for each revision without a vector, the latest first."""
    revisions = reversed(view.catalogue.numbered_revisions().items())
    return {revision: number for number, revision in revisions if revision not in done}


def _step(view: View, choice: Choice, waiting: dict[str, int]) -> dict[str, bytes]:
    made: dict[str, bytes] = {}
    deadline = None
    for revision, data in _made(view, choice, waiting):
        made[revision] = data
        deadline = deadline or time.monotonic() + _STEP_SECONDS
        if len(made) >= _LEAST_IN_A_STEP and time.monotonic() > deadline:
            break
    if made:
        Vectors(view, choice.revision).save(made.items())
    return made


def _made(view: View, choice: Choice, waiting: dict[str, int]) -> Iterator[tuple[str, bytes]]:
    for revision, number in waiting.items():
        encoder = _encoder(choice)
        from gitmem.ranking.meaning.nearness import packed

        yield revision, packed(encoder.passages(_text_of(view, number)))


def _text_of(view: View, number: int) -> str:
    row, contents = view.catalogue.numbered([number])[number], view.catalogue.contents(number)
    text = "\n".join(filter(None, [contents.summary, as_prose(contents.body)]))
    # A file name such as `0042` stands in for a title, and says nothing.
    is_code = row.title == last_segment(row.id) and not re.search(r"[^\W\d]{3}", row.title)
    return text if is_code or text.startswith(row.title) else f"{row.title}\n{text}"
