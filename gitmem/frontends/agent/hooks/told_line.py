"""The line that shows the person which memories their agent was told."""

from collections.abc import Sequence

from gitmem.delivery.framing import escaped
from gitmem.delivery.offers import NAMED, Delivered
from gitmem.delivery.opening import LISTED
from gitmem.errors import some_of
from gitmem.model.printable import counted, printable

_MOST_SHOWN = 5


def told_line(told: Sequence[Delivered]) -> str:
    listed = sum(hit.why == LISTED for hit in told)
    by_verb = {
        "told": [hit.id for hit in told if hit.depth != NAMED],
        "named": [hit.id for hit in told if hit.depth == NAMED and hit.why != LISTED],
    }
    parts = [f"{verb} {some_of(ids, _MOST_SHOWN)}" for verb, ids in by_verb.items() if ids]
    if listed:
        parts.append(f"listed {counted(listed, 'title')}")
    return escaped(printable(f"gitmem {'; '.join(parts)}"))
