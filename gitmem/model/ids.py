"""Ids, and the form in which names are compared."""

import unicodedata

EXTENSION = ".md"


def is_memory_path(path: str) -> bool:
    """Whether a path inside the store has a memory's name and place."""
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
    """Text with case, Unicode form and spacing set aside."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())
    return " ".join(text.lower().split())


def name_key(name: str) -> str:
    return without_extension(fold(name))
