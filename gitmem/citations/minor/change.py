"""A minor change, and the words that a memory must not mention for it to count as one."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from gitmem.citations.matching import CodePlace

WORD = re.compile(r"\w+")
FOR_ANNOTATIONS = ("annotation", "annotated", "type_hint")


class MinorChange(NamedTuple):
    place: CodePlace
    words: set[str]
    """The words that differ, and those for their kind, such as `docstring`."""


def differing(old: list[str], new: list[str]) -> Iterator[str]:
    for change, was, was_end, now, now_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            yield from (*old[was:was_end], *new[now:now_end])
