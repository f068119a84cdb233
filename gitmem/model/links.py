"""Links, and the one set of rules by which a name finds its memory."""

import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from gitmem.model.ids import fold, folder_of, last_segment, name_key, without_extension
from gitmem.model.logseq import page_names
from gitmem.model.vocabulary import SUPERSESSION

PLACEHOLDER = r"\{\{[^{}]*\}\}|<%.*?(?:%>|\Z)"
"""A pattern for what Obsidian's templates and Templater fill in."""
_FOLDER_NOTES = ("index", "_index", "readme")
_ATTACHMENT = (
    r"(?i).*\.(png|jpe?g|gif|svg|webp|avif|bmp|ico|tiff?|heic|pdf|mp[34]|m4a|wav|ogg|flac|webm"
    r"|mov|mkv|canvas|base|drawio|excalidraw|csv|tsv|json|ya?ml|txt|html?|zip|docx?|xlsx?|pptx?"
    r"|epub)"
)
_ANY_EXTENSION = r"(?i).*\.(?!md$)[a-z][a-z0-9]{0,9}"
_NUMBERED = re.compile(r"(?:adr[-_ ]?)?(\d{1,5})(?:$|[-_ .]+\D)")
_RECORD = "adr-"


class Rule(IntEnum):
    """Which kind of name a memory is known by. The numbers are stored in the catalogue."""

    ID = 0
    FOLDER = 1
    TAIL = 2
    ALIAS = 3
    TITLE = 4
    PAGE = 5
    """Logseq's name for the file."""
    NUMBER = 6
    """A decision record's number, within its folder."""


Names: TypeAlias = Callable[[str], Sequence[tuple[int, str]]]
"""A look-up from a name's key to the rule and id of each memory that has that name."""


class WrittenLink(NamedTuple):
    """A link as it stands in a file. `start` and `end` span its name, without the anchor."""

    rel: str
    text: str
    name: str
    anchor: str
    wiki: bool
    line: int
    start: int
    end: int

    @property
    def anywhere(self) -> "WrittenLink":
        """A copy that is equal for each repeat of the link."""
        return WrittenLink(*self[:5], 0, 0, self.end - self.start)

    @property
    def on_its_line(self) -> tuple[object, ...]:
        """A key that is equal for each repeat of the link on one line."""
        return self[:6]


def names_of(memory_id: str, title: str, aliases: Iterable[str]) -> set[tuple[str, Rule]]:
    segments = name_key(memory_id).split("/")
    names = {("/".join(segments), Rule.ID), (name_key(title), Rule.TITLE)}
    names.update(("/".join(segments[cut:]), Rule.TAIL) for cut in range(1, len(segments)))
    names.update((name_key(alias), Rule.ALIAS) for alias in aliases)
    if segments[-1] in _FOLDER_NOTES:
        names.add(("/".join(segments[:-1]), Rule.FOLDER))
    pages = (page for page in page_names(memory_id) if page != last_segment(memory_id))
    names.update((name_key(page), Rule.PAGE) for page in pages)
    if numbered := _NUMBERED.match(segments[-1]):
        names.add(("/".join([*segments[:-1], record_name(int(numbered[1]))]), Rule.NUMBER))
    return names


def record_name(number: int) -> str:
    return f"{_RECORD}{number}"


def leaf_of(name: str) -> str:
    """The key of a name's last path segment. A link can match only names that have the same one."""
    return name_key(last_segment(name.partition("#")[0].strip().rstrip("/")))


class Resolver:
    """A name look-up that remembers its answers, so that a job costs no more for each repeat."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._matches: dict[str, dict[int, list[str]]] = {}
        self._found: dict[tuple[str, str, bool, bool], list[str]] = {}

    def __call__(self, key: str) -> Sequence[tuple[int, str]]:
        return [(rule, id_) for rule, ids in self._by_rule(key).items() for id_ in ids]

    def ids_named(self, name: str, source: str, wiki: bool, by_label: bool) -> list[str]:
        question = name, source, wiki, by_label
        if question not in self._found:
            self._found[question] = self._first_match(*question)
        return self._found[question]

    def _first_match(self, name: str, source: str, wiki: bool, by_label: bool) -> list[str]:
        for spelling, rule in _spellings_to_try(name, source, wiki, by_label):
            found = self._by_rule(name_key(spelling)).get(rule, [])
            if len(found) > 1 and rule == Rule.ID:
                # Files whose names differ only in case must each stay reachable.
                exact = [id_ for id_ in found if id_ in (spelling, without_extension(spelling))]
                return exact or found
            if found:
                return found
        return []

    def _by_rule(self, key: str) -> dict[int, list[str]]:
        if key not in self._matches:
            matches: dict[int, list[str]] = {}
            for rule, memory_id in sorted(self._names(key)):
                matches.setdefault(rule, []).append(memory_id)
            self._matches[key] = matches
        return self._matches[key]


def resolve_name(
    name: str, names: Names, *, source: str = "", wiki: bool = True, by_label: bool = True
) -> list[str]:
    """The ids that a name finds by the first rule that matches: several if it is ambiguous."""
    resolver = names if isinstance(names, Resolver) else Resolver(names)
    return resolver.ids_named(name, source, wiki, by_label)


def resolve_link(
    link: WrittenLink, source: str, names: Names, *, by_label: bool = True
) -> tuple[list[str], str]:
    """The ids that a link in the memory `source` leads to, and the link's anchor."""
    if not link.name:
        return [source], link.anchor
    by_label = by_label and link.rel not in SUPERSESSION
    if link.wiki and "#" in link.text:
        # `[[C# tips]]` is a whole name if a memory has it.
        whole = resolve_name(link.text, names, source=source, by_label=by_label)
        if whole:
            return whole, ""
    found = resolve_name(link.name, names, source=source, wiki=link.wiki, by_label=by_label)
    return found, link.anchor


def names_after(before: Names, renamed: Mapping[str, tuple[str, str, Sequence[str]]]) -> Names:
    """The name look-up after a rename. `renamed` maps old ids to `(new id, title, aliases)`."""
    added: dict[str, list[tuple[int, str]]] = {}
    for new_id, title, aliases in renamed.values():
        for key, rule in names_of(new_id, title, aliases):
            added.setdefault(key, []).append((rule, new_id))
    return Resolver(
        lambda key: [*(one for one in before(key) if one[1] not in renamed), *added.get(key, ())]
    )


def points_elsewhere(link: WrittenLink, source: str) -> bool:
    """Whether a link that finds no memory means an attachment, an outside file, or none yet."""
    if re.search(PLACEHOLDER, link.text):
        return True
    if link.start == link.end and link.name.startswith(_RECORD):
        return True  # `Superseded by ADR-12` may mean a record that is kept elsewhere.
    if re.fullmatch(_ATTACHMENT if link.wiki else _ANY_EXTENSION, last_segment(link.name)):
        return True
    return relative_path(link.name, source).partition("/")[0] in ("..", ".")


def relative_path(name: str, source: str) -> str:
    """Resolve `name` against the folder of `source`, giving a path from the store's root."""
    return posixpath.normpath(posixpath.join("./" + folder_of(source), name)).lstrip("/") or "."


def anchor_key(anchor: str) -> str:
    """A key that a heading's text shares with the slug that GitHub or Obsidian makes of it."""
    if anchor.startswith("^"):
        return fold(anchor)
    return "".join(filter(str.isalnum, fold(anchor.rpartition("#")[2] or anchor)))


def anchor_keys(anchor: str) -> tuple[str, str]:
    """The keys for both readings of `A#B`: heading `B` under `A`, or a heading with a `#`."""
    return anchor_key(anchor), anchor_key(anchor.replace("#", ""))


def has_anchor(anchor: str, anchors: Container[str]) -> bool:
    return any(key in ("", "top") or key in anchors for key in anchor_keys(anchor))


def _spellings_to_try(
    name: str, source: str, wiki: bool, by_label: bool
) -> Iterator[tuple[str, Rule]]:
    bare = name.strip("/")
    beside = relative_path(name, source)
    explicit = name.partition("/")[0] in (".", "..")
    if name.startswith("/"):
        # In a site or bundle within the store, `/` means its own folder, so try each one above.
        above = folder_of(source).split("/") if "/" in source else []
        paths = [bare, *("/".join([*above[:cut], bare]) for cut in range(len(above), 0, -1))]
    elif explicit:
        paths = [beside]
    else:
        paths = [bare, beside] if wiki else [beside, bare]
    if name.endswith("/") and name.startswith("../"):
        # Site generators serve `a/b.md` as the folder `a/b/`.
        paths.append(relative_path(name, source + "/"))
    yield from ((path, Rule.ID) for path in dict.fromkeys(paths))
    if not wiki or name.endswith("/"):
        yield from ((path, Rule.FOLDER) for path in paths)
    if not explicit:
        yield bare, Rule.TAIL
        yield bare, Rule.PAGE
        if by_label:
            yield bare, Rule.ALIAS
            yield bare, Rule.TITLE
        yield beside, Rule.NUMBER
