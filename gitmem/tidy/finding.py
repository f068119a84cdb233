"""A proposal, with the change that accepting it makes."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gitmem.index.catalogue import Row
from gitmem.writes.draft import Draft

_KEY_DIGITS = 8
_LABELS = {
    "sync-conflict": "Keep as it stands",
    "stale": "Dispute it",
    "minor": "Accept them all",
    "conflict": "Supersede the second",
    "duplicate": "Merge them",
    "broken-link": "Mend the links",
    "expired": "Retire it",
    "faded": "Archive it",
}


@dataclass(frozen=True)
class Proposal:
    """`action` says what accepting it does. Of two `ids`, the first is the one that stays.

    `label` says the same in two or three words, as for a button.
    """

    key: str
    kind: str
    ids: tuple[str, ...]
    reason: str
    action: str
    label: str = ""


class Finding(NamedTuple):
    proposal: Proposal
    rows: Sequence[Row]
    carry_out: Callable[[Draft], None]


def finding(
    kind: str,
    rows: Sequence[Row],
    reason: str,
    action: str,
    carry_out: Callable[[Draft], None],
    code: Sequence[str] = (),
) -> Finding:
    """Make a proposal whose key changes with its memories, so that old decisions do not apply.

    `code` has the digests of any code that it is about, with which the key changes too.
    """
    state = " ".join([*sorted(f"{row.first_id} {row.revision}" for row in rows), *code])
    key = f"{kind}-{hashlib.sha256(state.encode()).hexdigest()[:_KEY_DIGITS]}"
    proposal = Proposal(
        key, kind, tuple(row.id for row in rows), reason, action, _LABELS.get(kind, "Carry it out")
    )
    return Finding(proposal, rows, carry_out)
