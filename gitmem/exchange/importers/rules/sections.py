"""Cuts a rules file at its headings, so that each piece still says what it said in its place."""

import re
from bisect import bisect_right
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
    """Sentences such as `Never do any of these:` that introduce it from a section above."""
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
    opening = _own_text(text[document.body_start : starts[0]], definitions)
    yield Section("", (), document.body_start, starts[0], opening, (), bool(headings))
    above: list[tuple[Heading, str]] = []
    uses: Counter[str] = Counter()
    for number, heading in enumerate(headings):
        end = starts[number + 1]
        own = text[heading.end : end]
        if "](" in (words := text[heading.place.start : heading.place.end]):
            own = f"{words}\n{own}"  # A title cannot hold the link.
        own = _own_text(own, definitions)
        above = [one for one in above if one[0].level < heading.level]
        trail = (*(one.text for one, _ in above), heading.text)
        lead_ins = tuple(filter(None, [_lead_in(opening), *(lead_in for _, lead_in in above)]))
        name = " > ".join(trail) or "#"
        uses[name] += bool(own)
        key = name if uses[name] <= 1 else f"{name} ({uses[name]})"
        is_parent = any(one.level > heading.level for one in headings[number + 1 : number + 2])
        yield Section(key, trail, heading.start, end, own, lead_ins, is_parent)
        above.append((heading, _lead_in(own)))


def section_at(sections: list[Section], offset: int) -> int:
    return max(bisect_right(sections, offset, key=lambda section: section.start) - 1, 0)


def _lead_in(text: str) -> str:
    last = text[-_LONGEST_LEAD_IN - 2 :].rpartition("\n\n")[2]
    return last if last.rstrip("*_").endswith((":", "：")) and len(last) <= _LONGEST_LEAD_IN else ""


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
