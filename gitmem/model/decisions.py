"""Reads a decision record's status, successor and date, as adr-tools, MADR and log4brains put them.

They stand in the header, under a `Status` heading, or on labelled lines before the first section.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeAlias

from gitmem.model.dates import parse_date
from gitmem.model.document import Document
from gitmem.model.fields import Stated, as_list
from gitmem.model.ids import fold
from gitmem.model.lifecycle import NOBODY, SUPERSEDED, names_a_successor
from gitmem.model.links import WrittenLink, record_name
from gitmem.model.markup import Markup
from gitmem.model.vocabulary import OBSOLETE_STATUSES

_Span: TypeAlias = tuple[int, int]

_LONGEST_LEAD, _MOST_LINES = 4000, 20
_RECORD_PATH = re.compile(
    r"(?i)(?:^|/)(?:(?:adrs?|decisions|decision[-_ ]records)/"
    r"|(?:adr|\d{3,5}[-_ .]+\D|\d{8}-)[^/]*$)"
)
_STATUS_LABEL, _DATE_LABEL = "(?:current |decision )?status", "(?:decision )?date"
# A label opens its line, or follows another field there. Its value may stand on the next line.
_LABELLED = (
    r"(?im)(?:^[ \t>|]*+(?:[-*+][ \t]+)?|[ \t][|·•][ \t])[*_]*+(?P<label>{})[*_]*+[ \t]*+"
    r"(?:[:|][*_]*+[ \t]*+|:?[*_]*+[ \t]*+\n\s*+)"
    r"(?P<value>\S.*?)(?=[ \t][|·•][ \t][\w *]{{1,30}}:|$)"
)
# What a template leaves behind: comments, boxes that are not ticked, and fields with no value.
_UNSAID = (
    r"(?im)<!--(?s:.*?)(?:-->|\Z)|^[ \t]*+[-*+] \[ \].*"
    rf"|{SUPERSEDED}[ _-]by(?:[ \t:*_(]*+{NOBODY}|\**:(?!\W*(?:\[|adr|\d))(?=[ \t*_—–-]*+$))"
)
_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
# What may stand before a status: a bullet, a tick, an emoji, a date, a struck-out earlier status.
_BEFORE = (
    rf"(?:~~[^~]*~~|{_DATE}|\[x\]|:\w+:|this (?:adr|decision|record) (?:is|was|has been)|[\W_])*+"
)
_STATUS = (
    rf"(?i){_BEFORE}(draft|proposed|accepted|approved|adopted|implemented|on hold|{SUPERSEDED}"
    rf"|{'|'.join(OBSOLETE_STATUSES)})(?=[*_]*(?:\s*(?:$|[^\w\s*])|\s+"
    r"(?:\d|(?:on|by|in|as|at|since|because|with|for|after|see)\b)))"
)
_CLAUSE = rf"(?i)(?:^|[;,.(—–→]|\s-+>?\s){_BEFORE}(?={SUPERSEDED})"
_NUMBER = (
    r"(?i)[\s:*_]*(?:the\s+)?"
    r"((?:(?:adr|decision|record)[-_ #]*|#|(?=0|\d+(?:\.|$)))(\d{1,5}))(?![\d/]|-\d)"
)
# A line of the text, with those that only continue it.
_STATEMENT = r"\S.*(?:(?:(?<![.)\]])(?<![.)\]] )\n[ \t]*[a-z\[]|(?:(?<=:)|(?<=: ))\s+[-*+] \[).*)*"


class _Line(NamedTuple):
    start: int
    text: str


def read_decision(path: str, document: Document, markup: Markup) -> Stated:
    """What a record states. The links to its successors and predecessors get their relations."""
    is_record = bool(_RECORD_PATH.search(path)) or any(
        heading.text.lower().startswith("decision") for heading in markup.headings
    )
    if not (is_record or "tatus" in document.text or "TATUS" in document.text):
        return Stated()
    under_status = _lines_under(_STATUS_LABEL, document, markup)
    lines = list(islice(under_status, _MOST_LINES if is_record else 2))
    status = _latest_status(lines) if is_record else ""
    if status:
        # Templates have this field too, so it counts only if it names a record.
        fields = _labelled(f"{SUPERSEDED}[ -]by", document, markup, start_at="label")
        lines += [one for one in fields if re.search(r"\d|\[\[|\.md", one.text)]
    if (entry := document.entry("status")) and entry.node.value:  # The header decides.
        start, end = (document.header_start + edge for edge in (entry.node.start, entry.node.end))
        lines = [_Line(start, document.text[start:end][:_LONGEST_LEAD])]
    successions = list(islice(_after_superseded_by(lines), _MOST_LINES))
    if not (is_record or entry or any("super" in line.text.lower() for line in lines)):
        # A status page may say who rewrote it: `Replaced by Ann on Monday`.
        successions = [span for span in successions if _links_from(document, markup, span)]
    has_successor = bool(successions)
    for span in successions:
        _mark_successors(document, markup, span)
    if not has_successor and fold(status) == "accepted":
        for line in lines:
            if found := re.match(
                rf"(?i){_BEFORE}(?:super[sc]edes|replaces|obsoletes)\b", line.text
            ):
                span = line.start + found.end(), line.start + len(line.text)
                _mark_predecessors(document, markup, span)
    created = _date(document, markup) if is_record or has_successor else None
    if has_successor:
        status = "superseded"
    return Stated(status=status, has_successor=has_successor, created=created)


def _lines_under(label: str, document: Document, markup: Markup) -> Iterator[_Line]:
    """The value of a line such as `- Date: 2026-03-02`, then the lines under such a heading."""
    yield from _labelled(label, document, markup)
    text, headings = document.text, markup.headings
    is_named = re.compile(rf"(?i)[\W\d]*+{label} *(?::|$)").match
    named = [at for at, one in enumerate(headings) if is_named(one.text)]
    if len(named) == 1:  # A log of many decisions has no status of its own.
        heading = headings[named[0]]
        start = text.find(":", heading.start, heading.end) + 1 or heading.end
        end = next((one.start for one in headings[named[0] + 1 :]), len(text))
        for found in re.finditer(_STATEMENT, _said(text, start, end)):
            if not markup.is_code(start + found.start()):
                yield _Line(start + found.start(), found[0].rstrip())


def _labelled(
    label: str, document: Document, markup: Markup, start_at: str = "value"
) -> list[_Line]:
    """The first value with this label before the record's first section, in a line or a table."""
    start = document.body_start
    sections = (
        one.start
        for at, one in enumerate(markup.headings)
        if (at or one.level > 1) and one.text.lower() != "metadata"
    )
    lead = _said(document.text, start, next(sections, len(document.text)))
    if cell := _cell_under(label, lead):
        found = [cell]
    else:
        labelled = re.finditer(_LABELLED.format(label), lead)
        found = [
            _Line(one.start(start_at), lead[one.start(start_at) : one.end()]) for one in labelled
        ]
    # A template lists every choice.
    lines = (_Line(start + at, text.rstrip()) for at, text in found if text.count(" | ") < 2)
    return [line for line in lines if not markup.is_code(line.start)][:1]


def _cell_under(label: str, text: str) -> _Line | None:
    """The cell of a table's only row that has this label above it."""
    table = re.search(r"(?m)^\|(.*)\n\|[ :|-]+\n\|(.*)$(?!\n\|)", text)
    if table:
        cells = re.finditer(r"(?:\[\[[^\[\]]*\]\]|[^|])+", table[2])
        for head, cell in zip(table[1].split("|"), cells, strict=False):
            if re.fullmatch(label, head.strip(" *_").lower()):
                return _Line(table.start(2) + cell.start(), cell[0])
    return None


def _said(text: str, start: int, end: int) -> str:
    """A span with `\\n` line ends and with what says nothing made blank. Offsets are kept."""
    span = text[start : min(end, start + _LONGEST_LEAD)].replace("\r\n", " \n").replace("\r", "\n")
    return re.sub(_UNSAID, lambda found: re.sub(".", " ", found[0]), span)


def _latest_status(lines: list[_Line]) -> str:
    """The first status, or the last if they are a dated list."""
    found = [one for line in lines if (one := re.match(_STATUS, line.text))]
    dated = [one for one in found if re.search(_DATE, one.string[: one.start(1) + 30])]
    latest = dated[-1] if len(dated) > 1 else found[0] if found else None
    if latest is None or re.match(r"(?i)\W*(in part|part)", latest.string[latest.end() :]):
        return ""
    return latest[1].lower()


def _after_superseded_by(lines: list[_Line]) -> Iterator[_Span]:
    """Only where a clause begins so: `item 3 is superseded by` leaves the record in force."""
    for start, text in lines:
        is_status = re.match(_STATUS, text) or re.match(_CLAUSE, text)
        for clause in re.finditer(_CLAUSE, text) if is_status else ():
            if found := names_a_successor(text[clause.end() :]):
                yield start + clause.end() + found.end(), start + len(text)


def _links_from(document: Document, markup: Markup, span: _Span) -> list[int]:
    """The positions, among the markup's links, of those that open this span one after another."""
    start, positions = span[0], []
    for position, (first, last) in enumerate(markup.extents):
        if start <= first < span[1]:
            if not re.fullmatch(r"(?i)(?:[\W_]|and|the|adr)*", document.text[start:first]):
                break
            positions.append(position)
            start = last
    return positions


def _relate(markup: Markup, positions: list[int], rel: str) -> None:
    for position in positions:
        markup.links[position] = markup.links[position]._replace(rel=rel)


def _mark_successors(document: Document, markup: Markup, span: _Span) -> None:
    if positions := _links_from(document, markup, span):
        _relate(markup, positions, "superseded_by")
    elif found := re.compile(_NUMBER).match(document.text, *span):
        # Its name has no span, as a record keeps its number when it moves.
        start, name = found.start(1), record_name(int(found[2]))
        line = document.line_at(start)
        link = WrittenLink("superseded_by", found[1], name, "", False, line, start, start)
        markup.add(link, *found.span(1))


def _mark_predecessors(document: Document, markup: Markup, span: _Span) -> None:
    """Only where nothing follows the links, as it may say which part is meant."""
    positions = _links_from(document, markup, span)
    if positions and not document.text[markup.extents[positions[-1]][1] : span[1]].strip(" .*_"):
        _relate(markup, positions, "supersedes")


def _date(document: Document, markup: Markup) -> int | None:
    if entry := document.entry("date"):
        texts = [str(value) for value in as_list(entry.node.value)[:1]]
    elif line := next(_lines_under(_DATE_LABEL, document, markup), None):
        texts = [line.text.strip(" |*_"), *re.findall(_DATE, line.text)[:1]]
    else:
        return None
    for text in texts:
        with suppress(ValueError):
            return parse_date(text)
    return None
