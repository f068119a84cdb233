"""Why a memory is inactive. This is the only place that decides it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeVar

from gitmem.model.ids import fold
from gitmem.model.vocabulary import OBSOLETE_STATUSES, scopes_around

Key = TypeVar("Key")

SUPERSEDED = r"(?:super[sc]ee?ded|obsoleted|replaced(?! +(?!(?:by|on|in|as)\b)[^\W\d]))"
"""A pattern for the word, which adr-tools long spelt with a `c`, but not `Replaced the pump`."""
NOBODY = r"(?:none|n/a|nil|nothing|not applicable)(?![^\W_]|-)"
"""A pattern for what people type where a template asks for a successor, and there is none."""
_IN_PART = r"\W*(?:in part|partly|partially)"


class LifecycleFacts(NamedTuple):
    """The header fields that bear on whether a memory is active."""

    scope: str
    status: str
    retired: bool
    disputed: bool
    has_successor: bool
    stale_after: int | None


class Inactivity(NamedTuple):
    inactive: tuple[str, ...]
    in_cycle: bool


def judge(
    memories: Mapping[Key, LifecycleFacts], links: Iterable[tuple[Key, str, Key]], now: int
) -> dict[Key, Inactivity]:
    """Find why each memory is inactive, if it is, and whether it is on a cycle of supersession.

    `links` are the `supersedes` and `superseded_by` links, as `(source, relation, target)`.
    """
    successors: dict[Key, set[Key]] = defaultdict(set)
    names_its_successor = set()
    for source, rel, target in links:
        if rel == "superseded_by":
            successors[source].add(target)
            names_its_successor.add(source)
        elif may_supersede(
            memories[source].scope, memories[target].scope, memories[source].retired
        ):
            successors[target].add(source)
    loops = _loops(successors)
    verdicts = {}
    for key, memory in memories.items():
        loop = loops.get(key, set())
        reasons = {
            "retired": memory.retired,
            "superseded": bool(successors.get(key, set()) - loop)
            or (memory.has_successor and key not in names_its_successor),
            "disputed": memory.disputed,
            "expired": memory.stale_after is not None and memory.stale_after <= now,
            "obsolete": is_obsolete(memory.status),
        }
        verdicts[key] = Inactivity(tuple(why for why in reasons if reasons[why]), bool(loop))
    return verdicts


def is_obsolete(status: str) -> bool:
    """Whether a status such as `Deprecated since 2.0` ends a memory, and names no successor."""
    if not status or names_a_successor(status):
        return False
    words = "|".join([*OBSOLETE_STATUSES, SUPERSEDED])
    return re.match(rf"\W*(?:{words})(?![\w-]|{_IN_PART})", fold(status)) is not None


def names_a_successor(status: str) -> re.Match[str] | None:
    """Matches the `Superseded by` that a status begins with. A date may stand between the words."""
    when = r"(?:on|in|as of|[\d\W_])"
    return re.match(rf"(?i){SUPERSEDED}{when}{{1,40}}?by(?![^\W_])", status)


def needs_judging(memory: LifecycleFacts) -> bool:
    """Whether a memory's own header could make it inactive, even if nothing links to it."""
    marked = memory.retired or memory.disputed or memory.has_successor
    return marked or memory.stale_after is not None or is_obsolete(memory.status)


def may_supersede(newer_scope: str, older_scope: str, newer_is_retired: bool = False) -> bool:
    return not newer_is_retired and fold(newer_scope) in scopes_around(fold(older_scope))


def _loops(successors: Mapping[Key, set[Key]]) -> dict[Key, set[Key]]:
    """For each memory on a cycle, its successors that lead back to it."""
    order = TopologicalSorter(successors)
    with suppress(CycleError):
        order.prepare()
    suspects = set(successors)
    while ready := order.get_ready():
        suspects.difference_update(ready)
        order.done(*ready)
    reachable = {}
    for start in suspects:
        seen, waiting = {start}, [start]
        while waiting:
            fresh = (successors[waiting.pop()] & suspects) - seen
            seen |= fresh
            waiting.extend(fresh)
        reachable[start] = seen
    return {
        older: {newer for newer in successors[older] & suspects if older in reachable[newer]}
        for older in suspects
    }
