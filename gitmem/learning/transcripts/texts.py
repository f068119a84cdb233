"""The one way from a transcript's text to a digest's."""

import re

from gitmem.model.secrets import redact

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Longer than any secret, so one that the first cut splits lies within it.
_MARGIN = 8000
_GAP = "\n[…]\n"


def kept_text(text: str, most: int) -> str:
    """The text without secrets and colours. Of a long one, the start and the end.

    It is redacted before it is cut, as half a secret would not be recognised.
    """
    if len(text) > most + 4 * _MARGIN:  # Its middle is not kept, so need not be searched.
        start, end = (redact(part) for part in (text[: most + _MARGIN], text[-most - _MARGIN :]))
        text = start[:-_MARGIN] + _GAP + end[_MARGIN:]
    if "\x1b" in text:
        text = _COLOURS.sub("", text)
    text = redact(text).replace("\r\n", "\n").strip()
    if len(text) > most:
        text = text[: most * 2 // 3] + _GAP + text[-most // 3 :]
    # JSON can hold half of a surrogate pair, and UTF-8 cannot.
    return text if text.isascii() else text.encode(errors="replace").decode()


def text_of(content: object) -> str:
    """The text of a message, which is a string or a list of blocks."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    blocks = [one for one in content if isinstance(one, dict) and isinstance(one.get("text"), str)]
    return "\n".join([one["text"] for one in blocks if not one.get("thought")]) if blocks else ""
