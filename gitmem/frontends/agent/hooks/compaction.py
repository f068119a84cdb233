"""Whether a host has really compacted its context.

Gemini CLI reports an automatic compression before every request to its model, and only then
decides whether to make one. Its transcript has the size of each request, which a real one cuts.
"""

import os
import re

from gitmem.agent.hooks.events import Event
from gitmem.agent.hosts import GEMINI

_TAIL_BYTES = 1 << 20
_SHRUNK_TO = 0.75
_REQUEST_SIZE = re.compile(rb'"tokens":\s*\{\s*"input":\s*(\d+)')


def is_compaction(event: Event) -> bool:
    if event.host is not GEMINI or event.text("trigger") != "auto":
        return True
    try:
        with open(event.text("transcript_path"), "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
            sizes = [int(size) for size in _REQUEST_SIZE.findall(file.read())]
    except OSError:
        return True  # To repeat a memory does less harm than to withhold it.
    # A message is written again each time that it grows.
    earlier = [size for size in sizes if size != sizes[-1]]
    return bool(earlier) and sizes[-1] < earlier[-1] * _SHRUNK_TO
