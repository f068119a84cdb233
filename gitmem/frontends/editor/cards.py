"""What a hover says of a memory."""

import re
from typing import NamedTuple

from gitmem.frontends.editor.anchors import heading_at, place_named, sections
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.model.dates import iso
from gitmem.model.document import tidy_body
from gitmem.model.fields import keyed
from gitmem.model.ids import last_segment
from gitmem.model.parsing import Parsed, parse
from gitmem.model.printable import counted, minute, printable, stated_day
from gitmem.store.editor.view import Event, Holder, Row

STALE_WARNING = "Stale: the code that it cites has changed"
_ELSEWHERE_WARNING = "It is about code that is on another branch"

_EXCERPT_LINES = 12
_EXCERPT_CHARACTERS = 700
_LONGEST_LINE = 300
_MOST_BACKLINKS = 3
_BLANK_LINE = re.compile(r"(?:\r\n?|\n)[ \t]*(?:\r\n?|\n)|^[ \t]*(?=[-*+] |\d+\. )", re.MULTILINE)
_IMAGE_MARK = re.compile(r"!+(?=\[)|<img\b[^>]*>?", re.IGNORECASE)
_FENCE = re.compile(r"`{3,}|~{3,}")
# `_` inside a word is never emphasis, and stays as it is for editors that show the source.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


class Card(NamedTuple):
    """The content of a hover. `body` is markdown; all else is plain text."""

    title: str
    facts: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    body: str = ""
    footer: tuple[str, ...] = ()

    def as_text(self) -> str:
        lines = map(one_line, (self.title, *self.facts, *self.warnings))
        footer = "\n".join(map(one_line, self.footer))
        return "\n\n".join(filter(None, ["\n".join(lines), self.body, footer]))

    def as_markdown(self) -> str:
        head = [f"**{escaped(self.title)}**", *map(escaped, self.facts)]
        head += [f"**{escaped(warning)}**" for warning in self.warnings]
        parts = ["  \n".join(head), self.body, "  \n".join(map(escaped, self.footer))]
        return "\n\n".join(filter(None, parts))


def one_line(text: str) -> str:
    return printable(text[:_LONGEST_LINE]).strip() + ("…" if len(text) > _LONGEST_LINE else "")


def escaped(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", one_line(text))


def fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    label = language if language.isalnum() else ""
    return f"{fence}{label}\n{printable(code, lines=True).rstrip()}\n{fence}"


def card_of(store: EditedStore, row: Row, anchor: str = "") -> Card:
    memory = store.latest(row.path)
    facts = [row.type, f"scope {row.scope}", f"tier {row.tier}", f"importance {row.importance}"]
    warnings = [f"Inactive: {why}" for why in why_inactive(store, row)]
    if memory.fields.sources:
        standing = store.view.standing(row)
        if standing.stale:
            warnings.append(STALE_WARNING)
        elif standing.elsewhere:
            warnings.append(_ELSEWHERE_WARNING)
    count = store.view.backlink_count(row)
    linking = list(map(last_segment, store.view.some_linking(row, _MOST_BACKLINKS)))
    more = ", …" if count > len(linking) else ""
    named = f": {', '.join(linking)}{more}" if linking else ""
    return Card(
        row.title,
        (" · ".join([*facts, row.trust]),),
        tuple(warnings),
        _excerpt(memory, anchor),
        (f"{row.id} · {counted(count, 'backlink')}{named}", *_last_change(store, row)),
    )


def card_of_holder(store: EditedStore, holder: Holder) -> Card:
    """The card of a memory, or of its earlier version, that holds in this checkout."""
    card = card_of(store, holder.row)._replace(warnings=(holder.remark,))
    if holder.body is None:
        return card
    earlier = parse(holder.row.path, f"---\n---\n{holder.body}".encode())
    return card._replace(body=_excerpt(earlier, ""))


def why_inactive(store: EditedStore, row: Row) -> list[str]:
    return [f"{why}{_inactive_detail(store, row, why)}" for why in row.inactive]


def pending_state(store: EditedStore, row: Row) -> str | None:
    """`unsaved edits` or `uncommitted edits` if the memory has them, else None."""
    if store.buffers.is_unsaved(store.file(row.path)):
        return "unsaved edits"
    return "uncommitted edits" if store.view.has_uncommitted_edits(row) else None


def time_of(event: Event) -> str:
    return minute(iso(event.time))


def _last_change(store: EditedStore, row: Row) -> list[str]:
    lines = [f"It has {state}."] if (state := pending_state(store, row)) else []
    if event := store.view.last_change(row):
        who = f"{event.actor} (git author {event.author})"
        lines.append(f"Last changed {time_of(event)} by {who}")
        lines.append(f"Why: {event.reason or event.subject}")
    return lines


def _inactive_detail(store: EditedStore, row: Row, why: str) -> str:
    memory = store.latest(row.path)
    if why == "superseded":
        newer = store.view.successors(row)
        return f" by {', '.join(newer)}" if newer else ""
    if why == "expired" and memory.fields.stale_after is not None:
        return f" on {stated_day(iso(memory.fields.stale_after))}"
    if why == "obsolete":
        return f" (status: {row.status})"
    entry = memory.document.entry(why)
    mark = keyed(entry.node.value) if entry and isinstance(entry.node.value, dict) else {}
    by, reason = mark.get("by"), mark.get("reason")
    return (f" by {by}" if by else "") + (f" ({reason})" if reason else "")


def _excerpt(memory: Parsed, anchor: str) -> str:
    text = memory.document.text
    start, end = memory.document.body_span
    place = place_named(memory, anchor) if anchor else None
    if place and (heading := heading_at(memory, place.start)):
        start, end = heading.start, sections(memory)[heading]
    elif place and anchor.startswith("^"):
        breaks = _BLANK_LINE.finditer(text, start, len(text[: place.start].rstrip()))
        start, end = max((found.end() for found in breaks), default=start), place.start
    elif place:
        start = memory.document.start_of_line(place.start)
    elif (heading := heading_at(memory, start)) and heading.text == memory.fields.title:
        start = heading.end
    lines = re.split(r"(?<=\n)", text[start : min(end, start + _EXCERPT_CHARACTERS)])
    cut = start + len("".join(lines[:_EXCERPT_LINES]))
    # An image would be fetched by hovering, so it becomes a link.
    shown = printable(tidy_body(_IMAGE_MARK.sub("", text[start:cut])), lines=True)
    if cut < end:
        shown += " …"
    for opening, closing in memory.markup.code_blocks:
        if start <= opening < cut < closing and (fence := _FENCE.match(text, opening)):
            return f"{shown}\n{fence[0]}"
    return shown
