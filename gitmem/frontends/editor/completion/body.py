"""Completes markup other than links: relations, tags, footnotes, labels and callouts."""

import re
from collections.abc import Iterator

from gitmem.frontends.editor.cards import one_line
from gitmem.frontends.editor.completion.items import Suggestion, matching, relations, without_typed
from gitmem.frontends.editor.glossary import RELATIONS, meaning_of
from gitmem.frontends.editor.labels import labels_in
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.tags import can_follow_hash, tags_in_use
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed
from gitmem.model.printable import counted

_RELATION = re.compile(r"[ \t]*[-*+][ \t]+([a-z_]*)")
# A bare `#` at the start of a line is about to be a heading.
_TAG = re.compile(r"(?:\S\s+#|^\s*#(?=\w))([\w/-]*)$")
_CALLOUT = re.compile(r"[ \t>]*>[ \t]*\[!(\w*)")
_LABEL = re.compile(r"(?:\]\[|\[(?=\^))([^\[\]]*)$")
_REST = re.compile(r"[^\[\]\s]*(?=\])")
_CALLOUTS = (  # GitHub's five, then those that Obsidian adds.
    *("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION", "abstract", "info", "todo", "success"),
    *("question", "failure", "danger", "bug", "example", "quote"),
)


def in_body(doc: OpenFile, memory: Parsed, line: str, offset: int) -> Iterator[Suggestion]:
    def bracketed(name: str, typed: str, detail: str = "") -> Suggestion:
        rest = _REST.match(doc.text, offset)
        span = offset - len(typed), rest.end() if rest else offset
        text = name if rest else f"{name}]"
        return Suggestion(one_line(name), "value", span, text, one_line(detail))

    if found := _RELATION.fullmatch(line):
        span = offset - len(found[1]), offset
        for name in relations(doc):
            if name.startswith(found[1]) and (name in RELATIONS or "_" in name):
                yield Suggestion(name, "key", span, f"{name} ", meaning_of(name, has_links=True))
    elif found := _CALLOUT.fullmatch(line):
        yield from (bracketed(name, found[1]) for name in matching(_CALLOUTS, found[1]))
    elif found := _LABEL.search(line):
        labels = labels_in(memory)
        for label in (labels[fold(name)] for name in matching(labels, found[1])):
            yield bracketed(label.name, found[1], label.meaning)
    elif found := _TAG.search(line):
        span = offset - len(found[1]), offset
        used = without_typed(tags_in_use(doc.store), found[1])
        for name in matching(filter(can_follow_hash, used), found[1]):
            yield Suggestion(name, "value", span, name, counted(used[name], "memory"))
