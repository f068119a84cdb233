"""`[[name]]` in files that are not memories. It counts in comments and documents, never in code."""

import re
from bisect import bisect_right
from functools import lru_cache

from gitmem.frontends.editor.results import Span
from gitmem.model.document import Document
from gitmem.model.links import WrittenLink
from gitmem.model.markup import read_markup
from gitmem.model.vocabulary import PLAIN_RELATION
from gitmem.model.wikilinks import WIKILINK, wikilink

_INDEXED = re.compile(r"[A-Za-z0-9_)\]]")
_PROSE_TOKENS = ("Token.Comment", "Token.Literal.String.Doc")
_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")


@lru_cache(maxsize=4)
def mentions(text: str) -> list[tuple[WrittenLink, Span]]:
    """Every `[[name]]`, except right after a name or bracket, where it is code like `a[[0]]`."""
    if "[[" not in text:
        return []
    document = Document(text)
    return [
        (link, found.span())
        for found in WIKILINK.finditer(text)
        if not follows_code(text, found.start())
        and (link := wikilink(document, PLAIN_RELATION, found[1], found.start(1)))
        and link.name
    ]


def follows_code(text: str, offset: int) -> bool:
    return offset > 0 and bool(_INDEXED.match(text, offset - 1))


def is_prose(file: str, text: str, offset: int) -> bool:
    spans = _prose_spans(file, text)
    index = bisect_right(spans, offset, key=lambda span: span[0]) - 1
    return index >= 0 and offset < spans[index][1]


@lru_cache(maxsize=4)
def _prose_spans(file: str, text: str) -> list[Span]:
    if file.lower().endswith(_MARKDOWN):
        return read_markup(Document(text)).extents
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(file)
    if lexer is None or lexer.__module__.endswith((".markup", ".special")):
        return [(0, len(text))]
    spans, start = [], 0
    for _, kind, piece in lexer().get_tokens_unprocessed(text + "\n"):
        is_directive = str(kind).startswith("Token.Comment.Preproc")
        if str(kind).startswith(_PROSE_TOKENS) and not is_directive:
            spans.append((start, start + len(piece)))
        start += len(piece)
    return spans
