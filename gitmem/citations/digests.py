"""The hashes in a pin. Only `digest` proves that code is the same; checksums help to find it."""

import hashlib
import string
from collections.abc import Iterable
from zlib import crc32

CHECKSUM_DIGITS = 6
_MASK = 16**CHECKSUM_DIGITS - 1
_LETTERS = (string.ascii_letters + string.digits + "_").encode()
_SPACED = bytes(byte if byte > 127 or byte in _LETTERS else 32 for byte in range(256))


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256(as_bytes("\0".join(texts))).hexdigest()[:16]


def checksum(text: str) -> str:
    return f"{crc32(as_bytes(text)) & _MASK:0{CHECKSUM_DIGITS}x}"


def checksums_of(texts: Iterable[str]) -> list[int]:
    return [crc32(text.encode("utf-8", "surrogateescape")) & _MASK for text in texts]


def words_in(data: bytes) -> list[bytes]:
    """The runs of letters and digits, found in any language and with no tokeniser."""
    return data.translate(_SPACED).split()


def word_checksums(data: bytes) -> set[int]:
    return {crc32(word) & _MASK for word in set(words_in(data))}
