"""Turns typed text into the bytes of a file."""

from gitmem.errors import InvalidInput


def encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise InvalidInput("the text is not UTF-8", "Pass it as UTF-8.", code="encoding") from None
