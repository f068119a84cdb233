"""Text for people. A control character becomes its visible escape."""

import json
import re
import shlex
from dataclasses import fields, is_dataclass

from gitmem.model.dates import local_time, parse_date

# C0 and C1 controls, line separators, the overrides that reorder text, and lone surrogates.
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"


def printable(text: str, *, lines: bool = False) -> str:
    """The text with its controls escaped, on one line unless `lines` keeps line ends and tabs."""
    if text.isprintable():
        return text
    text = text.replace("\r\n", "\n")
    if not lines:
        text = text.replace("\n", " ").replace("\t", " ")
    return re.sub(f"[{_CONTROLS}]", lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int) -> str:
    """One line of at most so many characters."""
    line = printable(text[: 2 * most + 2])  # Twice as many, as a CRLF shrinks to one space.
    return line if len(line) <= most else line[: most - 1] + "…"


def day(timestamp: str) -> str:
    """The local day of a time from a result, where times are in UTC."""
    return _local(timestamp)[:10]


def stated_day(timestamp: str) -> str:
    """Like `day`, for a time that a header may give as `2026-03-02`: that day in every zone."""
    return timestamp[:10] if timestamp.endswith("T00:00:00Z") else day(timestamp)


def minute(timestamp: str) -> str:
    return _local(timestamp)[:16]


def time_of_day(timestamp: str) -> str:
    return _local(timestamp)[11:19]


def _local(timestamp: str) -> str:
    return timestamp and local_time(parse_date(timestamp)).isoformat(" ")


def to_json(result: object) -> str:
    """A result as JSON text, also escaping the control characters that `json.dumps` does not."""
    encoded = json.dumps(result, default=_keys_of, ensure_ascii=False)
    if encoded.isascii() and "\x7f" not in encoded:
        return encoded
    return re.sub(f"[{_CONTROLS}]", lambda found: f"\\u{ord(found[0]):04x}", encoded)


def _keys_of(result: object) -> dict[str, object]:
    if not is_dataclass(result):
        raise TypeError(f"{type(result).__name__} has no JSON form")
    return {field.name.rstrip("_"): getattr(result, field.name) for field in fields(result)}


def for_shell(name: str) -> str:
    """Quote a name for the shell if need be, so that a command in a hint can be pasted."""
    return name if re.fullmatch(r"[\w@%+=:,./-]+", name) else shlex.quote(name)


def counted(number: int, noun: str) -> str:
    takes_ies = noun.endswith("y") and noun[-2] not in "aeiou"
    plural = noun[:-1] + "ies" if takes_ies else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"
