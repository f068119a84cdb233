"""Ids, and the form in which names are compared."""

import re
import unicodedata
from typing import Literal

EXTENSION = ".md"

_LONGEST_RUN = 100


def is_memory_path(path: str) -> bool:
    """Whether a path inside the store names a `.md` file that is in no hidden folder."""
    folder, _, name = path.rpartition("/")
    return is_memory_name(name) and "/." not in "/" + folder


def is_memory_name(name: str) -> bool:
    return name[-3:].lower() == EXTENSION and len(name) > 3


def id_of(path: str) -> str:
    return unicodedata.normalize("NFC", path[: -len(EXTENSION)])


def without_extension(name: str) -> str:
    return name[: -len(EXTENSION)] if is_memory_name(name) else name


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def last_segment(path: str) -> str:
    return path.rpartition("/")[2]


def fold(text: str) -> str:
    """Text for comparing: case-folded, in NFC, and with each run of whitespace as one space."""
    if not text.isascii():
        text = normalized("NFC", normalized("NFD", text).casefold())
    return " ".join(text.lower().split())


def normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    """Normalise Unicode in pieces, as a long run of combining marks takes quadratic time."""
    if len(text) <= _LONGEST_RUN:
        return unicodedata.normalize(form, text)
    pieces = re.split(rf"([^\w\x00-\x7f]{{{_LONGEST_RUN}}})", text)
    return "".join(unicodedata.normalize(form, piece) for piece in pieces)


def name_key(name: str) -> str:
    return without_extension(fold(name))
