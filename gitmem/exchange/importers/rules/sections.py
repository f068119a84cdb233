"""Cuts a rules file at its headings, so that each piece still says what it said in its place."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from gitmem.model.document import tidy_body
from gitmem.model.ids import fold
from gitmem.model.markup import Heading
from gitmem.model.parsing import Parsed

_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\[\]\n]+)\]:.*(?:\n(?: {4}|\t).*)*")
_LABEL = re.compile(r"\[([^\[\]\n]+)\]")
_RULE_AT_AN_END = re.compile(r"\A(?:-{3,}|\*{3,})$|\n\n(?:-{3,}|\*{3,})\Z", re.MULTILINE)
_LONGEST_LEAD_IN = 300
_POINTS_AHEAD = re.compile(r"(?i)\b(?:following|below|these)\b")
_LIMITS = re.compile(
    r"(?i)\b(?:never|not|no|none|avoid\w*|banned|forbidden|prohibited|deprecated|only)\b|n['’]t\b"
)
# Prompts are often marked up as `<never>` or `<important if="…">`. HTML's own tags say nothing.
_TAG_LINE = re.compile(
    r"(?m)^ {0,3}<(/?)(?!(?:details|div|section|center|p)\b)([A-Za-z][\w-]*)(?: [^<>\n]*)?> *$"
)
_DEEPEST_TAG = 8


@dataclass(frozen=True)
class Section:
    key: str
    """Its name within the file, or the empty string for the text before the first heading."""
    trail: tuple[str, ...]
    """The headings that it stands under, and its own."""
    start: int
    end: int
    text: str
    lead_ins: tuple[str, ...]
    """What introduces it from above: a sentence such as `Never do these:`, or an open tag."""
    has_subsections: bool


def sections_of(note: Parsed) -> Iterator[Section]:
    document = note.document
    text, definitions = document.text, _definitions(note)
    # A heading in a list or a quotation is part of that.
    headings = [
        one
        for one in note.markup.headings
        if text[document.start_of_line(one.start) : one.start] in ("", " ")
    ]
    starts = [*(heading.start for heading in headings), len(text)]
    tags = _tags_around(note, starts)
    opening = _own_text(_before(tags[0], text[document.body_start : starts[0]]), definitions)
    yield Section("", (), document.body_start, starts[0], opening, (), bool(headings))
    above: list[tuple[Heading, str]] = []
    uses: Counter[str] = Counter()
    for number, heading in enumerate(headings):
        end = starts[number + 1]
        own = _before(tags[number + 1], text[heading.end : end])
        if "](" in (words := text[heading.place.start : heading.place.end]):
            own = f"{words}\n{own}"  # A title cannot hold the link.
        own = _own_text(own, definitions)
        above = [one for one in above if one[0].level < heading.level]
        trail = (*(one.text for one, _ in above), heading.text)
        sentences = [_lead_in(opening), *(lead_in for _, lead_in in above)]
        lead_ins = (*tags[number], *filter(None, sentences))
        name = " > ".join(trail) or "#"
        uses[name] += bool(own)
        key = name if uses[name] <= 1 else f"{name} ({uses[name]})"
        is_parent = any(one.level > heading.level for one in headings[number + 1 : number + 2])
        yield Section(key, trail, heading.start, end, own, lead_ins, is_parent)
        above.append((heading, _lead_in(own)))


def section_at(sections: list[Section], offset: int) -> int:
    return max(bisect(sections, offset, key=lambda section: section.start) - 1, 0)


def _lead_in(text: str) -> str:
    last = text[-_LONGEST_LEAD_IN - 2 :].rpartition("\n\n")[2]
    limits_the_rest = _POINTS_AHEAD.search(last) and _LIMITS.search(last) and "\n-" not in last
    introduces = limits_the_rest or last.rstrip("*_").endswith((":", "："))
    return last if introduces and len(last) <= _LONGEST_LEAD_IN else ""


def _tags_around(note: Parsed, offsets: list[int]) -> list[list[str]]:
    """For each offset, the lines that open a tag before it and are closed after it."""
    around: list[list[str]] = [[] for _ in offsets]
    opened: dict[str, re.Match[str]] = {}
    for tag in _TAG_LINE.finditer(note.document.text, note.document.body_start):
        if note.markup.is_code(tag.start(2)):
            continue
        if not tag[1]:
            if len(opened) < _DEEPEST_TAG and len(tag[0]) <= _LONGEST_LEAD_IN:
                opened[tag[2]] = tag
        elif first := opened.pop(tag[2], None):
            for lines in around[bisect(offsets, first.start()) : bisect(offsets, tag.start())]:
                lines.insert(0, first[0].strip())
    return around


def _before(tags: list[str], text: str) -> str:
    """A section's text without the tags at its end that open the next one."""
    for tag in reversed(tags):
        text = text.rstrip().removesuffix(tag)
    return text


def _definitions(note: Parsed) -> dict[str, str]:
    """The lines that define the file's link references and footnotes, by label."""
    found = _DEFINITION.finditer(note.document.text, note.document.body_start)
    return {fold(one[1]): one[0] for one in found if not note.markup.is_code(one.start())}


def _own_text(written: str, definitions: dict[str, str]) -> str:
    """A section's text without the rules that fence it off, and with each definition it uses."""
    text = tidy_body(_RULE_AT_AN_END.sub("", tidy_body(written)))
    used = dict.fromkeys(map(fold, _LABEL.findall(text))) if definitions else {}
    missing = [line for label in used if (line := definitions.get(label)) and line not in text]
    return "\n\n".join(filter(None, [text, "\n".join(missing)]))
