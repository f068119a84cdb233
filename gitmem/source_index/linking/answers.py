"""Caches what each lookup of a name gave, and ends lookups that lead back to themselves."""

from collections.abc import Callable, Hashable

from gitmem.source_index.linking.meanings import Meaning

_DEEPEST = 40


class AnswerCache:
    def __init__(self) -> None:
        self._final: dict[Hashable, Meaning | None] = {}
        self._provisional: dict[Hashable, Meaning | None] = {}
        self._depth = self._dead_ends = 0

    def once(self, question: Hashable, work: Callable[[], Meaning | None]) -> Meaning | None:
        """Call `work` once for each question. Asking it again from within `work` gives None.

        An answer that met such a cycle is kept only until the outermost question is answered.
        Otherwise it would depend on the order in which files are linked.
        """
        if question in self._final:
            return self._final[question]
        if question in self._provisional or self._depth >= _DEEPEST:
            self._dead_ends += 1
            return self._provisional.get(question)
        dead_ends, self._provisional[question] = self._dead_ends, None
        self._depth += 1
        answer = self._provisional[question] = work()
        self._depth -= 1
        if not self._depth or self._dead_ends == dead_ends:
            self._final[question] = answer
        if not self._depth:
            self._provisional.clear()
        return answer
