"""What could be typed next. It reads the line, as a half-typed link or header does not parse."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from gitmem.ide import queries
from gitmem.ide.anchors import anchor_for
from gitmem.ide.cards import one_line
from gitmem.ide.glossary import CHOICES, MEANINGS, RELATIONS, meaning_of
from gitmem.ide.page import Page
from gitmem.ide.prose import follows_code, is_prose
from gitmem.ide.results import Span
from gitmem.model.ids import fold, folder_of, id_of
from gitmem.model.links import anchor_key, resolve_name
from gitmem.model.printable import counted
from gitmem.model.rendering import inline
from gitmem.model.vocabulary import PLAIN_RELATION, canonical_key

MOST_ITEMS = 50
_LONGEST_CONTEXT = 500

_WIKILINK = re.compile(r"\[\[([^\[\]|#]*)(?:#([^\[\]|]*))?$")
_DESTINATION = re.compile(r"\]\(([^\s()<>#:]*)(?:#([^\s()<>]*))?$")
_REST_OF_WIKILINK = re.compile(r"([^\[\]|#\r\n]*+)[^\[\]\r\n]*\]\]")
_REST_OF_DESTINATION = re.compile(r"([^\s()#]*+)[^\r\n()]*\)")
_RELATION = re.compile(r"[ \t]*[-*+][ \t]+([a-z_]*)")
_HEADER = re.compile(r"\ufeff*\s*---[ \t]*[\r\n]")
_HEADER_END = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*[\r\n]")
_KEY = re.compile(r"(?<![^\r\n])([\w-]+)[ \t]*:")
_VALUE = re.compile(r"""(?:^[\w-]+[ \t]*:|^[ \t]*- |[,\[])[ \t]*["'#]?([^,\[\]"']*)$""")


class Item(NamedTuple):
    label: str
    kind: Literal["memory", "heading", "key", "value"]
    span: Span
    text: str
    detail: str = ""
    inactive: bool = False
    file: str | None = None
    """The memory that it would link to."""


def completions(page: Page, offset: int) -> Iterator[Item]:
    start = max(page.document.start_of_line(offset), offset - _LONGEST_CONTEXT)
    line = page.text[start:offset]
    link = _WIKILINK.search(line)
    if not page.memory:
        if link and _may_become_a_mention(page, start + link.start(), offset):
            yield from _links(page, link, offset, wiki=True)
        return
    header = _HEADER.match(page.text, 0, offset)
    in_header = header and not _HEADER_END.search(page.text, header.end(), offset)
    blocks = page.memory.markup.code_blocks
    if not in_header and (line.count("`") % 2 or any(a < offset <= b for a, b in blocks)):
        return
    if link:
        yield from _links(page, link, offset, wiki=True)
    elif in_header:
        yield from _in_header(page, line, offset)
    elif destination := _DESTINATION.search(line):
        yield from _links(page, destination, offset, wiki=False)
    elif relation := _RELATION.fullmatch(line):
        span = offset - len(relation[1]), offset
        for name in _relations(page):
            if name.startswith(relation[1]) and (name in RELATIONS or "_" in name):
                yield Item(name, "key", span, f"{name} ", meaning_of(name, has_links=True))


def _may_become_a_mention(page: Page, opening: int, offset: int) -> bool:
    if page.text.startswith("[[ ", opening) or follows_code(page.text, opening):
        return False
    return is_prose(page.file, f"{page.text[:offset]}x]]{page.text[offset:]}", opening)


def _links(page: Page, typed: re.Match[str], offset: int, wiki: bool) -> Iterator[Item]:
    name, anchor = typed[1] if wiki else unquote(typed[1]), typed[2]
    rest = (_REST_OF_WIKILINK if wiki else _REST_OF_DESTINATION).match(page.text, offset)
    closing = "" if rest else "]]" if wiki else ")"
    span = offset - len(typed[1] if anchor is None else anchor), rest.end(1) if rest else offset
    source = id_of(page.memory.path) if page.memory else ""
    if anchor is not None:
        found = resolve_name(name, page.store.names, source=source, wiki=wiki) if name else [source]
        for item in _places(page, found, anchor, span, wiki):
            yield item._replace(text=item.text + closing)
        return
    wanted = name if wiki else name.lstrip("./")
    for row, alias in queries.named_like(page.store.view, wanted, MOST_ITEMS + 1):
        if row.id != source:
            path = posixpath.relpath(f"/{row.path}", f"/{folder_of(source)}")
            escaped = re.sub(r"[\s()<>%#?]", lambda mark: quote(mark[0]), path)
            text = (row.id if wiki else escaped) + closing
            about = [row.id, *row.inactive, *([f"alias {alias}"] if alias else [])]
            label, file = one_line(row.title) or row.id, page.store.file(row.path)
            yield Item(label, "memory", span, text, " · ".join(about), bool(row.inactive), file)


def _places(page: Page, ids: list[str], typed: str, span: Span, wiki: bool) -> Iterator[Item]:
    for row in filter(None, map(page.store.row, ids[:1])):
        memory = page.store.load(row.path)
        document, wanted = memory.document, anchor_key(typed)
        for heading in memory.markup.headings:
            if heading.text and wanted in heading.place.key:
                text = anchor_for(heading, as_text=wiki)
                yield Item(one_line(heading.text), "heading", span, text, "#" * heading.level)
        for key, start, end in memory.markup.places:
            if key.startswith("^") and wanted in key:
                block, name = (
                    document.text[document.start_of_line(start) : start],
                    document.text[start:end],
                )
                yield Item(name, "heading", span, name, one_line(block))


def _in_header(page: Page, line: str, offset: int) -> Iterator[Item]:
    if re.fullmatch(r"[\w-]*", line):
        yield from _keys(page, line, offset)
        return
    keys, typed = _KEY.findall(page.text, 0, offset), _VALUE.search(line)
    if not (keys and typed):
        return
    key, span = canonical_key(keys[-1]), (offset - len(typed[1]), offset)
    lead = " " if line[: typed.start(1)].endswith(":") else ""
    quoted = line[: typed.start(1)].endswith(('"', "'"))
    if key in RELATIONS:
        for row, _ in queries.named_like(page.store.view, typed[1], MOST_ITEMS + 1):
            text = f"[[{row.id}]]" if quoted else lead + inline(f"[[{row.id}]]")
            if row != page.row:
                file = page.store.file(row.path)
                yield Item(
                    one_line(row.title), "memory", span, text, row.id, bool(row.inactive), file
                )
        return
    used = queries.values_in_use(page.store.view, key)
    present = map(fold, re.split(r"""\s*[,:\[\]"'#]\s*""", line)) if key == "tags" else ()
    if used.get(typed[1]) == 1:  # What is being typed is in the store too.
        del used[typed[1]]
    for value in _matching([*used, *CHOICES.get(key, ())], typed[1], without=present):
        detail = counted(used[value], "memory") if value in used else ""
        text = value if quoted else lead + inline(value, key, in_flow="[" in line)
        yield Item(one_line(value), "value", span, text, detail)


def _keys(page: Page, typed: str, offset: int) -> Iterator[Item]:
    rest = re.compile(r"[\w-]*(:[ \t]*)?").match(page.text, offset)
    span = offset - len(typed), rest.end() if rest else offset
    end = _HEADER_END.search(page.text, offset)
    keys = _KEY.finditer(page.text, 0, end.start() if end else offset)
    present = [canonical_key(key[1]) for key in keys if key.start() != span[0]]
    for key in _matching([*MEANINGS, *_relations(page)], typed, without=present):
        yield Item(key, "key", span, f"{key}: ", meaning_of(key, has_links=True))


def _relations(page: Page) -> list[str]:
    used = queries.values_in_use(page.store.view, "relations")
    return [name for name in dict.fromkeys([*RELATIONS, *used]) if name != PLAIN_RELATION]


def _matching(values: Iterable[str], typed: str, without: Iterable[str]) -> list[str]:
    wanted, unwanted = fold(typed), set(without) - {fold(typed)}
    found = (one for one in dict.fromkeys(values) if wanted in fold(one))
    fresh = (one for one in found if fold(one) not in unwanted)
    return sorted(fresh, key=lambda one: not fold(one).startswith(wanted))
