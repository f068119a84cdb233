"""What this clone remembers of its last sync and backup. A damaged record counts as none."""

import json
import os
import time
from contextlib import suppress
from typing import Literal, NamedTuple

from gitmem.files import read_bytes, replace_file
from gitmem.model.dates import iso
from gitmem.vcs.layout import Layout

Kind = Literal["sync", "backup", "code"]


class Transfer(NamedTuple):
    """The last sync or backup: where it went, and which commit it took there."""

    place: str
    commit: str
    time: str
    """Empty if plain git made the transfer."""


def last(layout: Layout, kind: Kind) -> Transfer | None:
    try:
        record = Transfer(**json.loads(read_bytes(_path(layout, kind)) or b""))
    except (OSError, ValueError, TypeError):
        return None
    is_whole = all(isinstance(value, str) for value in record) and record.commit.isalnum()
    return record if is_whole else None


def remember(layout: Layout, kind: Kind, place: str, commit: str, done: bool = True) -> None:
    _save(layout, kind, Transfer(place, commit, iso(time.time()) if done else ""))


def remember_merged(layout: Layout, place: str, commit: str) -> None:
    """Note a later commit of the remote that came without a sync, whose time stays as it is."""
    earlier = last(layout, "sync")
    _save(layout, "sync", Transfer(place, commit, earlier.time if earlier else ""))


def _save(layout: Layout, kind: Kind, record: Transfer) -> None:
    with suppress(OSError):  # A read-only store can be backed up.
        replace_file(_path(layout, kind), json.dumps(record._asdict()).encode(), flush=False)


def _path(layout: Layout, kind: Kind) -> str:
    return os.path.join(layout.local, kind, "last.json")
