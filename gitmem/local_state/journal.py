"""The activity journal: what each session read and wrote in this clone, a line of JSON each.

Every prompt hook writes here, so an entry is one append with no lock and no fsync. The files are
numbered and never renamed: when the newest is full the next is begun and the oldest removed, so
racing processes lose nothing. A line that cannot be read is passed over.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.files import names_in
from gitmem.settings.config import load_local_settings
from gitmem.vcs.layout import Layout

START, PROMPT, CODE_EDIT, END = "start", "prompt", "code-edit", "end"
"""Values of `tool`: the session began, got a prompt, changed a file of the project, ended."""

FILE_BYTES = 1 << 19
FILES = 4
_MOST_IDS, _MOST_TOLD = 50, 150
_LONGEST_NAME = 200
_LONGEST_PROMPT = 500
_SUFFIX = ".jsonl"


class JournalEntry(NamedTuple):
    time: float
    session: str
    origin: str = ""
    tool: str = ""
    actor: str = ""
    read: list[str] | None = None
    """The ids that were read: empty if a read found nothing, None if the step was no read."""
    wrote: list[str] | None = None
    op: str = ""
    prompt: str = ""
    checked: int = 0
    dead: int = 0
    told: list[list[str]] | None = None
    """The id, depth and cause of each memory that gitmem chose to tell."""


def record(
    layout: Layout,
    session: str | None,
    origin: str,
    tool: str,
    *,
    actor: str = "",
    read: Iterable[str] | None = None,
    wrote: Iterable[str] | None = None,
    op: str = "",
    prompt: str = "",
    told: Iterable[tuple[str, str, str]] = (),
) -> None:
    """Note one step of a session. It never fails, and without a session it does nothing.

    `read` and `wrote` are ids, and `op` is a write's op id. `prompt`, which may be a query, is
    kept only if the local setting `journal_prompts` is on.
    """
    if session:
        names = (name.strip()[:_LONGEST_NAME] for name in (session, origin, tool, actor))
        ids = (None if some is None else list(some)[:_MOST_IDS] for some in (read, wrote))
        causes = [[name, depth, why[:_LONGEST_NAME]] for name, depth, why in told][:_MOST_TOLD]
        kept = _prompt_to_keep(layout, prompt)
        values = (time.time(), *names, *ids, op, kept, 0, 0, causes or None)
        _append(layout, JournalEntry._make(values))


def record_citations(layout: Layout, checked: int, dead: int) -> None:
    """Note that so many citations were checked, of which `dead` led nowhere."""
    if checked:
        _append(layout, JournalEntry(time.time(), "", checked=checked, dead=dead))


def entries(layout: Layout, session: str | None = None) -> Iterator[JournalEntry]:
    """The entries of one session, or all, oldest first. Session "" has the citation checks."""
    mark = b"" if session is None else f'"session":{json.dumps(session)}'.encode()
    with suppress(OSError):
        for number in _numbers(layout):
            with suppress(OSError), open(_path(layout, number), "rb") as file:
                yield from filter(None, (_parsed(line) for line in file if mark in line))


def _prompt_to_keep(layout: Layout, prompt: str) -> str:
    try:
        if not prompt or load_local_settings(layout).get("journal_prompts") is not True:
            return ""
    except (GitmemError, OSError):
        return ""
    from gitmem.model.secrets import find_secrets

    found = find_secrets(prompt[: 2 * _LONGEST_PROMPT].encode(errors="replace"))
    return f"(not kept: it holds {found[0].kind})" if found else prompt[:_LONGEST_PROMPT]


def _append(layout: Layout, entry: JournalEntry) -> None:
    if not os.path.isdir(layout.repository.git_dir):
        return  # The personal store does not exist yet, and a read must not create it.
    defaults = JournalEntry._field_defaults
    values = {key: value for key, value in entry._asdict().items() if value != defaults.get(key)}
    # The line break comes first, in case a full disk cut the previous line short.
    line = b"\n" + json.dumps(values, separators=(",", ":")).encode()
    with suppress(OSError):
        os.makedirs(_folder(layout), mode=0o700, exist_ok=True)
        numbers = _numbers(layout) or [0]
        with open(_path(layout, numbers[-1]), "ab", buffering=0) as file:
            file.write(line)
            is_full = file.tell() >= FILE_BYTES
        if is_full:
            open(_path(layout, numbers[-1] + 1), "ab").close()
            for number in numbers[: 1 - FILES]:
                os.unlink(_path(layout, number))


def _parsed(line: bytes) -> JournalEntry | None:
    try:
        values = json.loads(line)
        entry = JournalEntry(**{key: values[key] for key in JournalEntry._fields if key in values})
    except (ValueError, TypeError, RecursionError):
        return None
    match entry:
        case (float(), str(), str(), str(), str(), read, wrote, str(), str(), int(), int(), told):
            is_sound = _is_ids(read) and _is_ids(wrote) and _is_told(told)
            return entry if is_sound and 0 < entry.time < 1e11 else None
    return None


def _is_ids(value: object) -> bool:
    return value is None or (isinstance(value, list) and all(isinstance(v, str) for v in value))


def _is_told(value: object) -> bool:
    if not isinstance(value, list):
        return value is None
    return all(one and _is_ids(one) and len(one) == 3 for one in value)


def _folder(layout: Layout) -> str:
    return os.path.join(layout.local, "activity")


def _path(layout: Layout, number: int) -> str:
    return os.path.join(_folder(layout), f"{number}{_SUFFIX}")


def _numbers(layout: Layout) -> list[int]:
    stems = (name.removesuffix(_SUFFIX) for name in names_in(_folder(layout)))
    return sorted(int(stem) for stem in stems if stem.isdecimal())
