"""Tells whether the catalogue still agrees with the files, with git and with the clock."""

import os
import sys
import time
from typing import Any, NamedTuple

from gitmem.files import file_stamp, names_in
from gitmem.index.catalogue import Catalogue
from gitmem.index.scan import Listing, scan
from gitmem.vcs.layout import SETTINGS_FILE, Layout


class Observation(NamedTuple):
    """The files and git as they were just seen, beside what the catalogue remembers of them."""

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
            and lifecycle_is_current(self.state, self.time_ns // 10**9)
        )


def observe(catalogue: Catalogue, layout: Layout) -> Observation:
    state, remembered = catalogue.state(), catalogue.listing()
    now = time.time_ns()
    stamps = _stamps(layout, state)
    # Before git has first said what it ignores, a scan could wander through a huge folder.
    listing = scan(layout.root, set(state["ignored"]), remembered) if "ignored" in state else {}
    return Observation(state, remembered, listing, stamps, now)


def is_fresh_if_no_file_changed(state: dict[str, Any], layout: Layout, generation: int) -> bool:
    """Whether the catalogue is fresh, given a watcher saw no file change since `generation`."""
    return (
        state.get("generation", 0) >= generation
        and _stamps(layout, state) == state.get("stamps")
        and lifecycle_is_current(state, int(time.time()))
    )


def history_stamps(layout: Layout) -> dict[str, str]:
    # Git may be on another branch by the time that a refresh reads the history.
    return {"head": layout.repository.moves_stamp(), "waiting": _waiting_stamp(layout)}


def _stamps(layout: Layout, state: dict[str, Any]) -> dict[str, str]:
    return {**history_stamps(layout), "rules": rules_stamp(layout, state.get("rule_files", []))}


def rules_stamp(layout: Layout, rule_files: list[str]) -> str:
    """Text that changes with `gitmem.toml`, git's ignore files or the file-name encoding."""
    stamps = map(file_stamp, [layout.file(SETTINGS_FILE), *rule_files])
    return " ".join([sys.getfilesystemencoding(), *stamps])


def lifecycle_is_current(state: dict[str, Any], now: int) -> bool:
    """Whether no memory has expired, or ceased to be expired, since they were last judged."""
    since, until = state.get("judged_for", (None, None))
    return (since is None or since <= now) and (until is None or now < until)


def _waiting_stamp(layout: Layout) -> str:
    names = names_in(layout.waiting)
    return f"{len(names)} {file_stamp(os.path.join(layout.waiting, names[-1]))}" if names else ""
