"""Tells whether a host has really compacted its context.

Gemini CLI reports an automatic compression before every request to its model, and only then
decides whether to make one. A real one shows in its transcript as a drop in the requests' size.
"""

import os
import re

from gitmem.frontends.agent.hooks.events import HookEvent
from gitmem.frontends.agent.hosts import GEMINI

_TAIL_BYTES = 1 << 20
_SHRUNK_TO = 0.75
_REQUEST_SIZE = rb'"tokens":\s*\{\s*"input":\s*(\d+)'


def is_compaction(event: HookEvent) -> bool:
    if event.host is not GEMINI or event.text("trigger") != "auto":
        return True
    try:
        with open(event.text("transcript_path"), "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
            sizes = [int(size) for size in re.findall(_REQUEST_SIZE, file.read())]
    except OSError:
        return True  # To repeat a memory does less harm than to withhold it.
    # The transcript repeats a message each time that it grows, so skip copies of the last size.
    earlier = [size for size in sizes if size != sizes[-1]]
    return bool(earlier) and sizes[-1] < earlier[-1] * _SHRUNK_TO
