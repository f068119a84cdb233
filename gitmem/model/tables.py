"""Keeps `[[name|label]]` whole in a table, where markdown would end the cell at its bar."""

import re
from typing import Any

import pyromark

_LINK = re.compile(r"\[\[[^\[\]\r\n]*\]\]")
_TABLE_RULE = re.compile(r"(?m)^[ \t>]*+\|?[ \t:]*+-++[ \t:]*+\|")


def with_bars_masked(text: str) -> str:
    """The text with every offset kept, for finding things in it."""
    if not ("[[" in text and "|" in text and _TABLE_RULE.search(text)):
        return text
    return "\n".join(
        line if line.startswith("#") else _LINK.sub(lambda link: link[0].replace("|", "!"), line)
        for line in text.split("\n")
    )


def with_bars_escaped(text: str) -> str:
    """The text for drawing. Only tables change, since elsewhere a backslash would show."""
    if (masked := with_bars_masked(text)) == text:
        return text
    events: Any = pyromark.events_with_range(masked, options=pyromark.Options.ENABLE_TABLES)
    data, pieces, done = text.encode(), [], 0
    for event, span in events:
        if event == {"End": "Table"}:
            table = data[span["start"] : span["end"]].decode()
            escaped = _LINK.sub(lambda link: re.sub(r"\\?\|", r"\\|", link[0]), table)
            pieces += [data[done : span["start"]].decode(), escaped]
            done = span["end"]
    return "".join([*pieces, data[done:].decode()])
