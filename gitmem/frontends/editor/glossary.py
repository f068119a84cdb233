"""What each header key means, and the values that it takes."""

from gitmem.model import vocabulary

MEANINGS = {
    "type": "What kind of memory this is: any word. Without it, `note`.",
    "title": "What lists and links show. Without it, the first `#` heading, else the file's name.",
    "description": "A summary in one line, which is searched too.",
    "aliases": "Other names by which a link finds this memory.",
    "tags": "Words to filter by: a list, or `a, b`.",
    "scope": "Where it holds: `global` (the default), `PROJECT` or `PROJECT:BRANCH`.",
    "tier": "How near to hand it is kept: `core`, `working` (the default) or `archival`.",
    "class": "How fast it fades: `semantic`, `episodic` or `procedural`. It follows from the type.",
    "importance": "From 1 to 10; 5 by default. Important memories rank higher and fade slower.",
    "confidence": "How sure its author was, from 0 to 1; 0.8 by default.",
    "status": "Free text. A task is open until its status says otherwise. "
    f"These make any memory inactive: {', '.join(vocabulary.OBSOLETE_STATUSES)}.",
    "created": "When it was first written. Without it, the time of its first commit.",
    "session": "The agent session that saved it.",
    "generated": "Who last wrote the content, and when: `{by, at}`.",
    "verified": "Who has reviewed it, which gives its trust. "
    "A review with a `digest` counts only while the title and body stay the same.",
    "retired": "Marks it as no longer true: `{by, at, reason}`. Search and recall then hide it.",
    "disputed": "Marks it as in doubt: `{by, at, reason}`. It is hidden until it is accepted.",
    "stale_after": "The date on which it expires, and becomes inactive.",
    "sources": "What it rests on: URLs, or code as `PATH`, `PATH#L10-L24` or `PATH::symbol`. "
    "`gitmem verify` tells whether cited code has changed.",
    "applies_to": "Globs in quotes, as in `.gitignore`. An agent is told this memory when it "
    "first reads or edits a matching file.",
    "when": "The situations in which it matters, in one line. It is matched like a title.",
}
RELATIONS = {
    "supports": "is evidence for",
    "contradicts": "disagrees with",
    "supersedes": "replaces, and so makes inactive,",
    "superseded_by": "is inactive, as it has been replaced by",
    "part_of": "is a part of",
    "defines": "defines",
    "depends_on": "holds only together with",
    "derived_from": "was worked out from",
    "evolved_from": "is a later form of",
    "preceded_by": "came after",
    "caused_by": "is a result of",
    "instance_of": "is an example of",
    "related_to": "has to do with",
}
CHOICES = {
    "type": vocabulary.SUGGESTED_TYPES,
    "tier": vocabulary.TIERS,
    "class": vocabulary.CLASSES,
    "scope": (vocabulary.GLOBAL_SCOPE,),
    "status": ("open", "in_progress", "blocked", "done", *vocabulary.OBSOLETE_STATUSES),
    "importance": tuple(str(number) for number in range(1, 11)),
    "confidence": ("0.5", "0.8", "0.9", "1"),
}


def meaning_of(key: str, has_links: bool = False) -> str:
    if key in MEANINGS:
        return MEANINGS[key]
    if key in RELATIONS:
        return f"A relation: this memory {RELATIONS[key]} those that it names."
    if has_links:
        return "A relation of your own, as its values are links."
    return "A key of your own. gitmem keeps it, and `--where KEY=VALUE` filters by it."
