"""Memories' use counts and fading. They depend on this clone and the clock, so are not cached."""

import time
from collections.abc import Iterable
from functools import cached_property

from gitmem.index.catalogue import Row
from gitmem.local_state.usage import Usage
from gitmem.model.fading import Use, is_faded, retrievability

_UNUSED = Use()


class Fading:
    """How used and how faded each memory is. Without `usage`, as in a past view, none fades."""

    def __init__(self, usage: Usage | None) -> None:
        self._usage = usage
        self._known: dict[str, Use] = {}
        self._now = int(time.time()) if usage else 0

    def prepare(self, rows: Iterable[Row]) -> None:
        """Read the use of many memories at once."""
        if self._usage and (wanted := {row.first_id for row in rows} - self._known.keys()):
            self._known |= dict.fromkeys(wanted, _UNUSED) | self._usage.uses(wanted)

    def use(self, row: Row) -> Use:
        if row.first_id not in self._known:
            self.prepare([row])
        return self._known.get(row.first_id, _UNUSED)

    def retrievability(self, row: Row) -> float:
        return retrievability(row.tier, row.class_, row.touched, self.use(row), self._now)

    def is_faded(self, row: Row) -> bool:
        """A rule never fades: it matters most for files that nobody has opened for long."""
        use = self.use(row)
        return not row.is_rule and is_faded(row.tier, row.class_, row.touched, use, self._now)

    def faded_in_sql(self, first_id: str, class_: str, touched: int) -> bool:
        """The SQL function `faded`, which a filter calls for every memory of the working tier."""
        return is_faded("working", class_, touched, self._all.get(first_id, _UNUSED), self._now)

    @cached_property
    def _all(self) -> dict[str, Use]:
        return self._usage.uses() if self._usage else {}
