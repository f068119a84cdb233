"""Embeds the memories that have no vector yet, and loads the vectors for searching.

Only `embed_all` waits for all of them. Anything else embeds one short batch, the latest first.
"""

import re
import time
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from gitmem.errors import GitmemError
from gitmem.extras import needing
from gitmem.files import file_stamp
from gitmem.index.cache import View
from gitmem.index.snippets import as_prose
from gitmem.model.ids import last_segment
from gitmem.search.embeddings.chosen_model import ChosenModel, chosen
from gitmem.search.embeddings.vector_cache import VectorCache

if TYPE_CHECKING:
    from gitmem.search.embeddings.encoder import Encoder
    from gitmem.search.embeddings.nearness import Nearness, VectorSpace

_BATCH_SECONDS, _SMALLEST_BATCH = 0.25, 8
_SAVED_TOGETHER = 64

# Loaded vectors by the path of their file, so that a server loads them again only after a change.
_spaces: dict[str, tuple[object, "VectorSpace"]] = {}


def nearness_to(view: View, query: str) -> "Nearness | None":
    choice = chosen(view.layout)
    (vector,) = _encoder(choice).passages(query, most=1)
    return _space(view, choice).nearness_to(view, vector)


def similar_pairs(view: View, among: Iterable[int], least: float) -> list[tuple[int, int, float]]:
    return _space(view, chosen(view.layout)).pairs(among, least)


def embed_some(view: View) -> bool:
    choice = chosen(view.layout)
    waiting = _waiting(view, VectorCache(view, choice.revision).revisions())
    return len(_embed_batch(view, choice, waiting)) < len(waiting)


def embed_all(view: View, choice: ChosenModel) -> None:
    vectors = VectorCache(view, choice.revision)
    revisions = set(view.catalogue.numbered_revisions().values())
    try:
        vectors.keep_only(revisions)
        done = vectors.load(revisions).keys()
    except GitmemError:  # The damaged file is gone now.
        done = vectors.load(revisions).keys()
    waiting = _waiting(view, done)
    made = _embed(view, choice, waiting)
    for start in range(0, len(waiting), _SAVED_TOGETHER):
        vectors.save(islice(made, _SAVED_TOGETHER))
        view.cache.progress("Embedding", min(start + _SAVED_TOGETHER, len(waiting)), len(waiting))


def _encoder(choice: ChosenModel) -> "Encoder":
    with needing("embed"):
        from gitmem.search.embeddings.encoder import encoder_for
    return encoder_for(choice)


def _space(view: View, choice: ChosenModel) -> "VectorSpace":
    with needing("embed"):
        from gitmem.search.embeddings.nearness import VectorSpace
    vectors = VectorCache(view, choice.revision)
    stamp = choice, view.catalogue.state(), file_stamp(vectors.path)
    if (known := _spaces.get(vectors.path)) and known[0] == stamp:
        return known[1]
    revisions = view.catalogue.numbered_revisions()
    found = vectors.load(set(revisions.values()))
    found |= _embed_batch(view, choice, _waiting(view, found.keys()))
    by_number = {number: found[one] for number, one in revisions.items() if one in found}
    space = VectorSpace(by_number, choice.width)
    _spaces[vectors.path] = stamp, space
    return space


def _waiting(view: View, done: Container[str]) -> dict[str, int]:
    """The revisions that have no vector, the latest first, each with its memory's number."""
    revisions = reversed(view.catalogue.numbered_revisions().items())
    return {revision: number for number, revision in revisions if revision not in done}


def _embed_batch(view: View, choice: ChosenModel, waiting: dict[str, int]) -> dict[str, bytes]:
    made: dict[str, bytes] = {}
    deadline = None
    for revision, data in _embed(view, choice, waiting):
        made[revision] = data
        deadline = deadline or time.monotonic() + _BATCH_SECONDS
        if len(made) >= _SMALLEST_BATCH and time.monotonic() > deadline:
            break
    if made:
        VectorCache(view, choice.revision).save(made.items())
    return made


def _embed(view: View, choice: ChosenModel, waiting: dict[str, int]) -> Iterator[tuple[str, bytes]]:
    for revision, number in waiting.items():
        yield revision, _encoder(choice).packed_passages(_text_of(view, number))


def _text_of(view: View, number: int) -> str:
    row, contents = view.catalogue.numbered([number])[number], view.catalogue.contents(number)
    text = "\n".join(filter(None, [contents.when, contents.summary, as_prose(contents.body)]))
    # A title that is only a file name such as `0042` has no meaning, so it is left out.
    is_serial = row.title == last_segment(row.id) and not re.search(r"[^\W\d]{3}", row.title)
    return text if is_serial or text.startswith(row.title) else f"{row.title}\n{text}"
