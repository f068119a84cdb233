"""Tells whether the catalogue still agrees with the files, with git and with the clock."""

import os
import sqlite3
import sys
import time
from typing import Any, NamedTuple

from gitmem.index.database import read_state
from gitmem.index.scan import Folder, Listing, scan
from gitmem.vcs.layout import SETTINGS_FILE, Layout, file_stamp, names_in


class Observation(NamedTuple):
    """The world as it was just seen, beside what the catalogue remembers of it."""

    state: dict[str, Any]
    remembered: Listing
    listing: Listing
    stamps: dict[str, str]
    time_ns: int

    @property
    def is_fresh(self) -> bool:
        return (
            self.listing == self.remembered
            and self.stamps == self.state.get("stamps")
            and verdicts_hold(self.state, self.time_ns // 10**9)
        )


def observe(database: sqlite3.Connection, layout: Layout) -> Observation:
    state = read_state(database)
    remembered = {row[0]: Folder(*row[1:]) for row in database.execute("select * from folders")}
    now = time.time_ns()
    stamps = _stamps(layout, state)
    # Before git has first said what it ignores, a scan could wander through a huge folder.
    listing = scan(layout.root, set(state["ignored"]), remembered) if "ignored" in state else {}
    return Observation(state, remembered, listing, stamps, now)


def holds_but_for_files(database: sqlite3.Connection, layout: Layout, generation: int) -> bool:
    """Whether the catalogue is fresh, given that no file has changed since that generation."""
    state = read_state(database)
    return (
        state.get("generation", 0) >= generation
        and _stamps(layout, state) == state.get("stamps")
        and verdicts_hold(state, int(time.time()))
    )


def history_stamps(layout: Layout) -> dict[str, str]:
    return {"head": layout.repository.head_stamp(), "waiting": _waiting_stamp(layout)}


def _stamps(layout: Layout, state: dict[str, Any]) -> dict[str, str]:
    return {**history_stamps(layout), "rules": rules_stamp(layout, state.get("rule_files", []))}


def rules_stamp(layout: Layout, rule_files: list[str]) -> str:
    """Changes with whatever decides which files are memories, and how their names are read."""
    stamps = map(file_stamp, [layout.file(SETTINGS_FILE), *rule_files])
    return " ".join([sys.getfilesystemencoding(), *stamps])


def verdicts_hold(state: dict[str, Any], now: int) -> bool:
    """Whether no memory has expired, or ceased to be expired, since they were last judged."""
    since, until = state.get("judged_for", (None, None))
    return (since is None or since <= now) and (until is None or now < until)


def _waiting_stamp(layout: Layout) -> str:
    names = names_in(layout.waiting)
    return f"{len(names)} {file_stamp(os.path.join(layout.waiting, names[-1]))}" if names else ""
