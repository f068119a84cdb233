"""basic-memory: markdown notes, with observations and relations as list items.

A note keeps its text. What gitmem would not read in that text is added to the header.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from gitmem.exchange.citations import cite, labelled_in
from gitmem.exchange.importers import markdown
from gitmem.exchange.records import ImportRecord, ImportSource
from gitmem.model.ids import fold, id_of, last_segment
from gitmem.model.parsing import Parsed
from gitmem.model.slugs import slugify
from gitmem.model.vocabulary import PLAIN_RELATION, SUPERSESSION

_ITEM = re.compile(r"(?m)^[ \t]*[-*+][ \t]+(.+)")
_VERB = re.compile(r"""[ \t]*[-*+][ \t]+(?:"([^"]+)"|'([^']+)'|([^\W\d][\w-]*))[ \t]*\[\[\s*""")
_CONTEXT = re.compile(r"[^\]]*\]\]\s*(\(.*\))?\s*")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/#-]*)(?![\w:])")
# Such as `#ff8800`, `#FFF` and `#0af`, but not `#facade`, `#cafe` or `#e2e`.
_COLOUR = re.compile(
    r"(?i)(?!(?:accede|beaded|decade|deface|efface|facade)$)[a-f\d]{6}(?:[a-f\d]{2})?"
    r"|(?=.*(?:0|\d.*\d|(.)\1\1|ff))[a-f\d]{3,4}"
)


def read(source: ImportSource) -> None:
    markdown.read(source)
    notes = [(record, record.note) for record in source.records.values() if record.note]
    by_title = {fold(note.fields.title): record for record, note in notes}
    by_title |= {fold(last_segment(id_of(note.path))): record for record, note in notes}
    by_permalink = {name: record for record, note in notes for name in _permalinks(note)}
    aliases: dict[str, list[str]] = defaultdict(list)
    for record, note in notes:
        for link in (link for link in note.markup.links if link.wiki):
            target = by_title.get(fold(link.name))
            if not target and (target := by_permalink.get(_as_permalink(link.name))):
                aliases[target.key].append(link.name)
            verb = _verb_before(note, link.start) if link.rel == PLAIN_RELATION else None
            # These need a link in the header, as gitmem ignores the verb in `- verb [[x]]`, and
            # supersedes only a memory that is named by its id.
            is_by_label = target and fold(last_segment(id_of(target.key))) != fold(link.name)
            if verb or (link.rel in SUPERSESSION and is_by_label):
                record.relations.append((verb or link.rel, target.key if target else link.name))
        _add_observations(record, note)
    for record, note in notes:
        if names := aliases[record.key]:
            record.fields["aliases"] = list(dict.fromkeys([*note.fields.aliases, *names]))


def _permalinks(note: Parsed) -> Iterator[str]:
    """The slug of a note's title, and its permalink with and without the project's name."""
    yield _as_permalink(note.fields.title)
    if entry := note.document.entry("permalink"):
        permalink = _as_permalink(str(entry.node.value))
        yield from (permalink, permalink.partition("/")[2] or permalink)


def _as_permalink(name: str) -> str:
    return "/".join(slugify(segment, "-", 400) for segment in re.split("/|::", name))


def _verb_before(note: Parsed, offset: int) -> str | None:
    document = note.document
    start, end = document.start_of_line(offset), document.end_of_line(offset)
    found = _VERB.fullmatch(document.text, start, offset)
    if found is None or not _CONTEXT.fullmatch(document.text, offset, end):
        return None
    verb = found[1] or found[2] or found[3]
    return None if verb == PLAIN_RELATION else verb


def _add_observations(record: ImportRecord, note: Parsed) -> None:
    document, code = note.document, note.markup.code_blocks
    items = "\n".join(
        item[1]
        for item in _ITEM.finditer(document.text, document.body_start)
        if not any(start <= item.start(1) < end for start, end in code)
    )
    found = _TAG.findall(re.sub("`[^`\n]*`", "", items))
    words = [word for word in found if not _COLOUR.fullmatch(word)]
    known = set(map(fold, note.fields.tags))
    if tags := [tag for word in words for tag in word.split("#") if tag and fold(tag) not in known]:
        record.fields["tags"] = list(dict.fromkeys([*note.fields.tags, *tags]))
    if not document.entry("sources"):
        cite(record.fields, labelled_in(items))
