"""The words and limits of format 1."""

GLOBAL_SCOPE = "global"
SELF = "self"
"""The id of the user's own memory."""
LEARNER = "learn/"
"""With a model's name after it, the author of a memory that `learn` saved."""
TIERS = ("core", "working", "archival")
CLASSES = ("semantic", "episodic", "procedural")
TRUST_LEVELS = ("unverified", "machine-confirmed", "human-reviewed")
CLASS_OF_TYPE = {"event": "episodic", "task": "episodic", "procedure": "procedural"}

DEFAULTS = {"scope": GLOBAL_SCOPE, "tier": "working", "importance": "5", "confidence": "0.8"}

SUGGESTED_TYPES = (
    *("fact", "decision", "preference", "insight", "event", "task", "relationship"),
    *("procedure", "concept", "person", "project", "goal", "observation"),
)
SUGGESTED_RELATIONS = (
    *("supports", "contradicts", "supersedes", "part_of", "defines", "depends_on"),
    *("derived_from", "evolved_from", "preceded_by", "caused_by", "instance_of", "related_to"),
)
PLAIN_RELATION = "links_to"
SUPERSESSION = ("supersedes", "superseded_by")

OPEN_STATUSES = (
    *("", "open", "todo", "pending", "ready", "active", "in_progress", "in-progress", "blocked"),
)
OBSOLETE_STATUSES = ("deprecated", "superseded", "obsolete", "retracted", "rejected", "withdrawn")
STALE = ("changed", "gone")
"""A memory is stale if one of its citations is in one of these states."""
ELSEWHERE = "elsewhere"
"""The state of a citation whose code is another branch's. It is not stale."""
FOR_CHANGED_CODE = " for changed code"
"""Ends the subject of a commit that rewords a stale memory, and leaves its pins as they were."""

FIELD_KEYS = (
    *("type", "title", "description", "aliases", "tags", "scope", "tier", "class", "importance"),
    *("confidence", "status", "created", "session", "generated", "verified", "retired"),
    *("disputed", "stale_after", "sources"),
)
"""None of these can be a relation. `applies_to` and `when` can, so they are not listed."""
STAMP_KEY = "imported_from"
WORD_LIST_KEYS = ("tags", "aliases")

MAX_MEMORY_BYTES = 1024 * 1024
MAX_HEADER_BYTES = 64 * 1024
MAX_HEADER_DEPTH = 32
MAX_HEADER_NODES = 10_000

_KNOWN_KEYS = {
    key.replace("_", ""): key
    for key in (*FIELD_KEYS, "applies_to", *SUGGESTED_RELATIONS, *SUPERSESSION)
}


def canonical_key(key: str) -> str:
    """A key in lower case. For gitmem's keys, `stale-after` and `staleAfter` give `stale_after`."""
    folded = key.strip().casefold()
    return _KNOWN_KEYS.get(folded.replace("_", "").replace("-", "").replace(" ", ""), folded)


def is_known_key(name: str) -> bool:
    return name in _KNOWN_KEYS.values()


def project_in(scope: str) -> str:
    """A scope without its branch."""
    return scope.partition(":")[0]


def scopes_around(scope: str) -> list[str]:
    """A scope and those wider than it."""
    return list(dict.fromkeys([scope, project_in(scope), GLOBAL_SCOPE]))


def is_pinned(source: dict[str, object]) -> bool:
    return bool(source.get("pin"))
