"""The meaning of header keys. A value that cannot be read takes its default, with a warning."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from gitmem.model.dates import parse_date
from gitmem.model.document import Document
from gitmem.model.globs import Pattern, globs_in, patterns_of
from gitmem.model.header import Value
from gitmem.model.ids import fold
from gitmem.model.lifecycle import NOBODY, is_obsolete, names_a_successor
from gitmem.model.problems import Problem, problem
from gitmem.model.shapes import line_in, only_line, stand_ins_of, unlinked, without_nulls, word_in
from gitmem.model.vocabulary import (
    CLASS_OF_TYPE,
    CLASSES,
    DEFAULTS,
    GLOBAL_SCOPE,
    SUPERSESSION,
    TIERS,
    canonical_key,
)

T = TypeVar("T")

_AS_TYPED = ("title", "description")


@dataclass(frozen=True, slots=True)
class Fields:
    type: str
    title: str
    description: str
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    scope: str
    tier: str
    class_: str
    importance: int
    confidence: float
    status: str
    created: int | None
    stale_after: int | None
    trust: str
    retired: bool
    disputed: bool
    has_successor: bool
    sources: tuple[str, ...]
    applies_to: tuple[Pattern, ...]


class Stated(NamedTuple):
    """What a file says outside the header's own keys, by the conventions of other tools."""

    title: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    status: str = ""
    has_successor: bool = False
    created: int | None = None
    former_title: str = ""
    """The first `#` heading wherever it stands, which earlier reviews took for the title."""


def read_fields(document: Document, path: str, stated: Stated) -> tuple[Fields, list[Problem]]:
    problems = []
    entries = {}
    for entry in document.entries:
        if entry.name in entries:
            message = f"{entry.name}: the key stands twice, and this one counts"
            problems.append(problem(path, document.line_of(entry.key), "bad-value", message))
        entries[entry.name] = entry
    stand_ins = stand_ins_of(entries)

    def read(key: str, convert: Callable[[Value], T], default: T) -> T:
        if not (entry := entries.get(key) or stand_ins.get(key)):
            return default
        if not (value := without_nulls(entry.node, is_prose=key in _AS_TYPED)):
            return default
        try:
            return convert(value)
        except ValueError as error:
            if key in entries:
                line = document.line_of(entry.key)
                problems.append(problem(path, line, "bad-value", f"{key}: {error}"))
            return default

    for key in SUPERSESSION:
        read(key, _links, None)
    read("generated", lambda value: bool(_signatures(value)), False)
    kind = read("type", word_in, "") or "note"
    given_title = read("title", only_line, "")
    reviews: list[dict[str, str]] = read("verified", _signatures, [])
    titles = [given_title] if given_title else [stated.title, stated.former_title]
    aliases: tuple[str, ...] = read("aliases", words_of, ())
    tags: tuple[str, ...] = read("tags", tags_of, ())
    status = read("status", _status, stated.status)
    names_one = stated.has_successor or bool(status and names_a_successor(status))
    fields = Fields(
        type=kind,
        title=titles[0],
        description=read("description", _prose, ""),
        aliases=tuple(dict.fromkeys([*map(unlinked, aliases), *stated.aliases])),
        tags=tuple(dict.fromkeys([*map(unlinked, tags), *stated.tags])),
        scope=read("scope", scope_of, GLOBAL_SCOPE),
        tier=read("tier", lambda value: _choice(value, TIERS), DEFAULTS["tier"]),
        class_=read("class", lambda value: _choice(value, CLASSES), "")
        or CLASS_OF_TYPE.get(fold(kind), "semantic"),
        importance=read("importance", _importance, int(DEFAULTS["importance"])),
        confidence=read("confidence", _confidence, float(DEFAULTS["confidence"])),
        status=status,
        created=read("created", _date, stated.created),
        stale_after=read("stale_after", _date, None),
        trust=_trust(reviews, titles, document),
        retired=read("retired", _is_set, False),
        disputed=read("disputed", _is_set, False),
        has_successor=read("superseded_by", _names_somebody, False) or names_one,
        sources=read("sources", lambda value: tuple(map(resource_of, as_list(value))), ()),
        applies_to=read("applies_to", _patterns, ()),
    )
    return fields, problems


def content_digest(title: str, body: str) -> str:
    """The digest of what a review vouches for: the title and the body."""
    return hashlib.sha256(f"{title}\n{body}".encode()).hexdigest()[:16]


def as_list(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [value] if value else []


def words_of(value: Value) -> tuple[str, ...]:
    """The distinct items of a list, or of a text such as `a, b`."""
    items = re.split("[,，、]", value) if isinstance(value, str) else as_list(value)
    return tuple(dict.fromkeys(filter(None, map(line_in, items))))


def tags_of(value: Value) -> tuple[str, ...]:
    if isinstance(value, str):
        value = value.replace(";", ",")
    tags = (tag.strip() for word in words_of(value) for tag in re.split(r"(?:^|\s)#+", word))
    return tuple(dict.fromkeys(filter(None, tags)))


def globs_of(value: Value) -> tuple[str, ...]:
    """The distinct globs of a list or a text. A link under `applies_to` is a relation instead."""
    texts = (text for text in map(line_in, as_list(value)) if not text.startswith("[["))
    return tuple(dict.fromkeys(glob for text in texts for glob in globs_in(text)))


def scope_of(value: Value) -> str:
    project, colon, branch = (part.strip() for part in word_in(only_line(value)).partition(":"))
    if not project or (colon and not branch):
        raise ValueError(f"'{value}' is not global, PROJECT or PROJECT:BRANCH")
    return GLOBAL_SCOPE if fold(project) == GLOBAL_SCOPE else project + colon + branch


def resource_of(source: Value) -> str:
    resource = keyed(source).get("resource") if isinstance(source, dict) else source
    if not resource or not isinstance(resource, str):
        raise ValueError("each entry needs a `resource`: a URL or a path")
    return resource.strip()


def source_entries(document: Document) -> list[dict[str, Value]]:
    """The entries of `sources` as dicts. A plain string becomes `{"resource": string}`."""
    entry = document.entry("sources")
    sources = as_list(without_nulls(entry.node, is_prose=False)) if entry else []
    return [{**keyed(source), "resource": resource_of(source)} for source in sources]


def keyed(value: Value | Mapping[str, Value]) -> dict[str, Value]:
    """A mapping with its keys made canonical. A string or a list gives an empty dict."""
    pairs = () if isinstance(value, str | list) else value.items()
    return {canonical_key(key): item for key, item in pairs}


def _patterns(value: Value) -> tuple[Pattern, ...]:
    return tuple(pattern for glob in globs_of(value) for pattern in patterns_of(glob))


def _status(value: Value) -> str:
    """Of several statuses, one that ends the memory comes first."""
    words = [word_in(item) for item in as_list(value)]
    return next((one for one in words if is_obsolete(one) or names_a_successor(one)), words[0])


def _prose(value: Value) -> str:
    return ", ".join(map(line_in, as_list(value)))


def _choice(value: Value, choices: tuple[str, ...]) -> str:
    word = fold(unlinked(only_line(value)))
    if word not in choices:
        raise ValueError(f"'{value}' is not one of {', '.join(choices)}")
    return word


def _number(value: Value) -> float | None:
    found = re.fullmatch(r"\+?(\d{1,9}(?:[.,]\d*)?|\.\d+)\s?(%?)", only_line(value))
    return None if found is None else float(found[1].replace(",", ".")) / (100 if found[2] else 1)


def _importance(value: Value) -> int:
    number = _number(value)
    if number is None or not number.is_integer() or not 1 <= number <= 10 or "%" in str(value):
        raise ValueError(f"'{value}' is not a whole number from 1 to 10")
    return int(number)


def _confidence(value: Value) -> float:
    number = _number(value)
    if number is None or number > 1:
        raise ValueError(f"'{value}' is not a number from 0 to 1")
    return number


def _date(value: Value) -> int:
    return parse_date(unlinked(only_line(value)))


def _is_set(value: Value) -> bool:
    return not isinstance(value, str) or fold(value) not in ("false", "no", "off", "0")


def _names_somebody(value: Value) -> bool:
    is_nobody = isinstance(value, str) and re.fullmatch(rf"{NOBODY}|[—–-]", fold(value))
    return _is_set(value) and not is_nobody


def _links(value: Value) -> None:
    for item in as_list(value) if _names_somebody(value) else ():
        if not (isinstance(item, str) and ("[[" in item or "](" in item)):
            raise ValueError(f"'{item}' is not a link; write it as \"[[id]]\"")


def _signature(value: Value) -> dict[str, str]:
    if not keyed(value).get("by"):
        raise ValueError("expected {by: WHO, at: WHEN}")
    return {key: item.strip() for key, item in keyed(value).items() if isinstance(item, str)}


def _signatures(value: Value) -> list[dict[str, str]]:
    is_checkbox = value in ("true", "false")  # It names nobody, so it vouches for nothing.
    return [] if is_checkbox else [_signature(item) for item in as_list(value)]


def _trust(reviews: list[dict[str, str]], titles: list[str], document: Document) -> str:
    if not reviews:
        return "unverified"
    digests = [None, *(content_digest(title, document.body) for title in titles)]
    valid = [review.get("by", "") for review in reviews if review.get("digest") in digests]
    if any(reviewer.lower().startswith("human:") for reviewer in valid):
        return "human-reviewed"
    return "machine-confirmed" if valid else "unverified"
