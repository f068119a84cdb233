"""Completes the keys of a header, and their values."""

import re
from collections.abc import Iterator

from gitmem.frontends.editor.cards import one_line
from gitmem.frontends.editor.completion import items
from gitmem.frontends.editor.completion.items import MOST_ITEMS, Suggestion
from gitmem.frontends.editor.glossary import CHOICES, MEANINGS, RELATIONS, meaning_of
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.tags import tags_in_use
from gitmem.model.ids import fold
from gitmem.model.printable import counted
from gitmem.model.rendering import inline
from gitmem.model.vocabulary import canonical_key

_HEADER = re.compile(r"\ufeff*\s*---[ \t]*[\r\n]")
_HEADER_END = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*[\r\n]")
_KEY = re.compile(r"(?<![^\r\n])([\w-]+)[ \t]*:")
_VALUE = re.compile(r"""(?:^[\w-]+[ \t]*:|^[ \t]*- |[,\[])[ \t]*["'#]?([^,\[\]"']*)$""")


def is_in_header(text: str, offset: int) -> bool:
    header = _HEADER.match(text, 0, offset)
    return bool(header and not _HEADER_END.search(text, header.end(), offset))


def in_header(doc: OpenFile, line: str, offset: int) -> Iterator[Suggestion]:
    if re.fullmatch(r"[\w-]*", line):
        yield from _keys(doc, line, offset)
        return
    keys, typed = _KEY.findall(doc.text, 0, offset), _VALUE.search(line)
    if not (keys and typed):
        return
    key, span = canonical_key(keys[-1]), (offset - len(typed[1]), offset)
    lead = " " if line[: typed.start(1)].endswith(":") else ""
    quoted = line[: typed.start(1)].endswith(('"', "'"))
    if key in RELATIONS:
        for row, _ in doc.view.named_like(typed[1], MOST_ITEMS + 1):
            text = f"[[{row.id}]]" if quoted else lead + inline(f"[[{row.id}]]")
            if row != doc.row:
                title, file = one_line(row.title), doc.store.file(row.path)
                yield Suggestion(title, "memory", span, text, row.id, bool(row.inactive), file)
        return
    used = tags_in_use(doc.store) if key == "tags" else doc.view.values_in_use(key)
    used = items.without_typed(used, typed[1])
    present = map(fold, re.split(r"""\s*[,:\[\]"'#]\s*""", line)) if key == "tags" else ()
    for value in items.matching([*used, *CHOICES.get(key, ())], typed[1], without=present):
        detail = counted(used[value], "memory") if value in used else ""
        text = value if quoted else lead + inline(value, key, in_flow="[" in line)
        yield Suggestion(one_line(value), "value", span, text, detail)


def _keys(doc: OpenFile, typed: str, offset: int) -> Iterator[Suggestion]:
    rest = re.compile(r"[\w-]*(:[ \t]*)?").match(doc.text, offset)
    span = offset - len(typed), rest.end() if rest else offset
    end = _HEADER_END.search(doc.text, offset)
    keys = _KEY.finditer(doc.text, 0, end.start() if end else offset)
    present = [canonical_key(key[1]) for key in keys if key.start() != span[0]]
    for key in items.matching([*MEANINGS, *items.relations(doc)], typed, without=present):
        yield Suggestion(key, "key", span, f"{key}: ", meaning_of(key, has_links=True))
