"""What this clone remembers of its last sync and backup. A damaged record counts as none."""

import json
import os
import re
import time
from contextlib import suppress
from typing import Literal, NamedTuple

from gitmem.files import read_bytes, replace_file
from gitmem.model.dates import iso
from gitmem.vcs.blobs import blob_id
from gitmem.vcs.identity import address_of
from gitmem.vcs.layout import Layout
from gitmem.vcs.remotes import Upstream
from gitmem.vcs.transport import without_credentials

Kind = Literal["sync", "backup", "code"]


class Transfer(NamedTuple):
    """The last sync or backup: where it went, and which commit it took there."""

    place: str
    commit: str
    time: str
    """Empty if plain git made the transfer."""


def place_of(upstream: Upstream) -> str:
    return f"{without_credentials(upstream.url)} {upstream.branch}"


def last(layout: Layout, kind: Kind) -> Transfer | None:
    try:
        record = Transfer(**json.loads(read_bytes(_path(layout, kind)) or b""))
    except (OSError, ValueError, TypeError):
        return None
    is_whole = all(isinstance(value, str) for value in record) and record.commit.isalnum()
    return record if is_whole else None


def remember(layout: Layout, kind: Kind, place: str, commit: str) -> None:
    _save(layout, kind, Transfer(place, commit, iso(time.time())))


def remember_merged(layout: Layout, place: str, commit: str) -> None:
    """Note a later commit of the remote that came without a sync, whose time stays as it is."""
    earlier = last(layout, "sync")
    _save(layout, "sync", Transfer(place, commit, earlier.time if earlier else ""))


def add_seen(layout: Layout, upstream: Upstream, commits: set[str]) -> set[str]:
    """Record that a remote's branch has been at these commits, and give all that it has been at."""
    key = blob_id(os.fsencode(f"{address_of(upstream.url)} {upstream.branch}"))
    path = os.path.join(layout.local, "sync", f"seen-{key}")
    recorded = set(re.findall(r"(?m)^[0-9a-f]{40}$", (read_bytes(path) or b"").decode("latin-1")))
    if (synced := last(layout, "sync")) and synced.place == place_of(upstream):
        commits = {*commits, synced.commit}
    if new := commits - recorded:
        with suppress(OSError):  # Appended, as a hook may do so during a sync.
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "ab") as file:
                file.write("".join(f"\n{commit}" for commit in new).encode())
    return recorded | commits


def _save(layout: Layout, kind: Kind, record: Transfer) -> None:
    with suppress(OSError):  # A read-only store can be backed up.
        replace_file(_path(layout, kind), json.dumps(record._asdict()).encode(), flush=False)


def _path(layout: Layout, kind: Kind) -> str:
    return os.path.join(layout.local, kind, "last.json")
