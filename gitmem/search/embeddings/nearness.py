"""Measures by cosine how near memories are to a query, and to each other."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from gitmem.index.cache import View
from gitmem.index.text import SearchFilter
from gitmem.search.embeddings.encoder import Matrix

# Unrelated texts reach about this cosine.
_NOISE = 0.2
_LEAST_WITHOUT_WORDS = 0.25
_POOL, _LOOKED_AT = 100, 1000
_FULL_STRENGTH_AT = 0.4
_MOST_PARTNERS = 10
_BLOCK = 512


class VectorSpace:
    """The passages of each embedded memory, as the rows of one matrix."""

    def __init__(self, vectors: Mapping[int, bytes], width: int) -> None:
        packed = np.frombuffer(b"".join(vectors.values()), np.int8).reshape(-1, width)
        self.matrix: Matrix = packed.astype(np.float32)
        self.matrix /= np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))[:, None]
        self.numbers = np.fromiter(vectors, np.int64)
        sizes = np.fromiter(map(len, vectors.values()), np.int64) // width
        self.starts = np.cumsum(sizes) - sizes

    def nearness_to(self, view: View, query: Matrix) -> "Nearness | None":
        return Nearness(view, self, query) if len(self.numbers) else None

    def pairs(self, among: Iterable[int], at_least: float) -> list[tuple[int, int, float]]:
        """Pair each memory with its closest few, by their first passages, which hold the titles."""
        kept = np.isin(self.numbers, list(among))
        numbers, openings = self.numbers[kept], self.matrix[self.starts[kept]]
        most, pairs = min(_MOST_PARTNERS + 1, len(numbers)), {}
        for start in range(0, len(numbers), _BLOCK):
            cosines = openings[start : start + _BLOCK] @ openings.T
            closest = np.argpartition(cosines, -most)[:, -most:]
            values = np.take_along_axis(cosines, closest, axis=1)
            for row, column in zip(*np.nonzero(values >= at_least), strict=True):
                one, other = sorted((int(numbers[start + row]), int(numbers[closest[row, column]])))
                pairs[one, other] = min(round(float(values[row, column]), 3), 1)
        return [(one, other, cosine) for (one, other), cosine in pairs.items() if one != other]


class Nearness:
    """The cosine of each memory to one query, taken from the memory's closest passage."""

    def __init__(self, view: View, space: VectorSpace, query: Matrix) -> None:
        self._view = view
        self._numbers = space.numbers
        self._cosines = np.maximum.reduceat(space.matrix @ query, space.starts)

    def cosines(self, numbers: Iterable[int]) -> dict[int, float]:
        return self._as_dict(np.flatnonzero(np.isin(self._numbers, list(numbers))))

    def best(self, among: SearchFilter, matching: Iterable[int]) -> dict[int, float]:
        """Score the nearest hundred from 0 to 1. The best gets under 1 if its cosine is low."""
        places = np.argsort(-self._cosines, kind="stable")
        if among.only is not None:
            places = places[np.isin(self._numbers[places], among.only)]
        looked_at = self._as_dict(places[:_LOOKED_AT])
        allowed = self._view.text.allowed(among, looked_at)
        near = [(number, cosine) for number, cosine in looked_at.items() if number in allowed]
        if not near:
            return {}
        floor = near[_POOL][1] if len(near) > _POOL else _NOISE / 2
        span = max(near[0][1], _FULL_STRENGTH_AT) - floor
        with_words = set(matching)
        return {
            number: (cosine - floor) / span
            for number, cosine in near[:_POOL]
            if cosine > floor and (number in with_words or cosine >= _LEAST_WITHOUT_WORDS)
        }

    def _as_dict(self, places: NDArray[np.intp]) -> dict[int, float]:
        numbers, cosines = self._numbers[places].tolist(), self._cosines[places].tolist()
        return dict(zip(numbers, cosines, strict=True))
