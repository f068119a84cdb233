"""Writes values as YAML, quoted wherever another YAML reader could take them for something else."""

import json
import re
from datetime import datetime

import yaml

from gitmem.model.header import Value

# Under these keys `2031-04-05` and `8` are text, and are quoted to stay so in other tools.
_TEXT_KEYS = (
    *("type", "title", "description", "aliases", "tags", "scope", "status", "session"),
    *("by", "reason", "digest", "resource", "project", "commit", "symbol"),
)
_PLAIN = re.compile(r"[\w/](?:[^\s:#]|:(?=\S)|(?<=\S)#| (?=\S))*")
_NUMBER_LIKE = re.compile(r"[\d._]+(e[-+]?\d+)?|0[ox][\da-f]+|[yn]", re.IGNORECASE)
_EXACT = re.compile(r"0|-?[1-9]\d{0,14}|-?(0|[1-9]\d{0,5})\.\d{0,5}[1-9]|true|false", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(Z|[-+]\d\d:\d\d))?", re.ASCII)
_UNPRINTABLE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_RESOLVER = yaml.resolver.Resolver()


def render_header(fields: dict[str, Value], newline: str = "\n") -> str:
    lines = (f"{inline(key)}:{after_colon(key, value, newline)}" for key, value in fields.items())
    return newline.join(["---", *lines, "---", ""])


def after_colon(key: str, value: Value, newline: str, indent: str = "") -> str:
    """The YAML that follows `key:`. It is on one line, unless the value is a list with mappings."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        below = f"{newline}{indent}    "
        return "".join(f"{newline}{indent}  - {list_item(key, item, below)}" for item in value)
    return " " + inline(value, key)


def list_item(key: str, item: Value, below: str) -> str:
    """The YAML that follows a list's dash.

    An entry of `sources` gets a line for each key; `below` is the newline and indent between them.
    """
    if isinstance(item, dict) and item and (len(item) == 1 or key == "sources"):
        return below.join(f"{inline(name)}: {inline(value, name)}" for name, value in item.items())
    return inline(item, key)


def inline(value: Value, key: str = "title", *, in_flow: bool = False) -> str:
    if isinstance(value, list):
        items = ", ".join(inline(item, key, in_flow=True) for item in value)
        return f"[ {items} ]" if items.startswith("[") else f"[{items}]"  # `[[a]]` is a link.
    if isinstance(value, dict):
        pairs = (
            f"{inline(name, in_flow=True)}: {inline(item, name, in_flow=True)}"
            for name, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if key not in _TEXT_KEYS and (_EXACT.fullmatch(value) or _is_date(value)):
        return value
    if _is_plain_text(value) and not (in_flow and re.search(r"[,\[\]{}?:]", value)):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\U{ord(found[0]):08x}", quoted)


def _is_plain_text(value: str) -> bool:
    if not value.isprintable() or not _PLAIN.fullmatch(value) or _NUMBER_LIKE.fullmatch(value):
        return False
    tag: str = _RESOLVER.resolve(yaml.ScalarNode, value, (True, False))  # type: ignore[no-untyped-call]
    return tag == _RESOLVER.DEFAULT_SCALAR_TAG


def _is_date(value: str) -> bool:
    try:
        return bool(_DATE.fullmatch(value) and datetime.fromisoformat(value))
    except ValueError:
        return False
