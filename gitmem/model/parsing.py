"""From a file's bytes to what it says. Any bytes give a result, with a list of problems."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from gitmem.model.decisions import read_decision
from gitmem.model.document import Document
from gitmem.model.fields import Fields, Stated, read_fields, tags_of
from gitmem.model.ids import id_of, last_segment
from gitmem.model.logseq import name_of_file, page_properties, pages_listed
from gitmem.model.markup import Markup, read_markup
from gitmem.model.problems import Problem, problem
from gitmem.model.salvage import salvaged_links, with_hiding_salvaged
from gitmem.model.shapes import name_in
from gitmem.model.titles import opening_heading
from gitmem.model.vocabulary import MAX_MEMORY_BYTES

_MARKER = re.compile(r"(?<![^\r\n\ufeff])(<{7}|={7}|>{7})(?![^ \r\n])")


@dataclass(frozen=True, slots=True)
class Parsed:
    path: str
    document: Document
    fields: Fields
    markup: Markup
    problems: list[Problem]
    has_text: bool = True

    @property
    def errors(self) -> list[Problem]:
        return [found for found in self.problems if found.severity == "error"]


def parse(path: str, data: bytes) -> Parsed:
    if len(data) > MAX_MEMORY_BYTES:
        return without_text(problem(path, 1, "too-large", "the file is over 1 MiB; split it"))
    try:
        text = data.decode()
        # UTF-16 without a byte-order mark decodes, to text full of NULs.
        bad_byte = data.find(b"\0")
    except UnicodeDecodeError as error:
        bad_byte = error.start
    if bad_byte >= 0:
        line = data.count(b"\n", 0, bad_byte) + 1
        cause = "holds a NUL byte, as UTF-16 does" if data[bad_byte] == 0 else "is not UTF-8"
        message = f"the file {cause}; save it as UTF-8 text"
        return without_text(problem(path, line, "encoding", message))
    document = Document(text)
    markup = read_markup(document)
    fields, problems = read_fields(document, path, _stated(path, document, markup))
    fields, doubts = with_hiding_salvaged(document, path, fields)
    problems += doubts
    for link, extent in salvaged_links(document):
        markup.add(link, *extent)
    marker = _conflict_marker(text, markup)
    if marker is not None:
        message = "git left conflict markers here; keep the right text and remove them"
        problems.append(problem(path, document.line_at(marker), "conflict-markers", message))
    if document.error and (marker is None or marker > document.header_end):
        line = document.line_at(document.header_start + document.error.offset)
        problems.append(problem(path, line, document.error.code, str(document.error)))
    return Parsed(path, document, fields, markup, sorted(problems, key=lambda found: found.line))


def without_text(cause: Problem) -> Parsed:
    """The result for a file that cannot be read, which is still a memory, known by its name."""
    document = Document("")
    fields, _ = read_fields(document, cause.path, Stated(name_of_file(id_of(cause.path))))
    return Parsed(cause.path, document, fields, Markup(), [cause], has_text=False)


def _stated(path: str, document: Document, markup: Markup) -> Stated:
    page, memory_id = page_properties(document.text, document.body_span[0]), id_of(path)
    title = page.get("title") or opening_heading(document, markup) or name_in(document)
    return read_decision(path, document, markup)._replace(
        title=title or name_of_file(memory_id),
        aliases=tuple(pages_listed(page.get("alias") or page.get("aliases", ""))),
        tags=tags_of([*pages_listed(page["tags"])]) if "tags" in page else (),
        former_title=markup.first_heading or last_segment(memory_id),
    )


def _conflict_marker(text: str, markup: Markup) -> int | None:
    """Where a whole set of markers begins, unless a code block only shows one."""
    if "<<<<<<<" not in text:
        return None
    opened, divided = None, False
    for found in _MARKER.finditer(text):
        if found[0][0] == "<":
            opened, divided = found.start(), False
        elif found[0][0] == "=":
            divided = True
        elif opened is not None and divided:
            block = bisect_right(markup.code_blocks, opened, key=lambda span: span[0]) - 1
            if block < 0 or markup.code_blocks[block][1] <= found.start():
                return opened
            opened = None
    return None
