"""Cursor: `~/.cursor/projects/SLUG/agent-transcripts/ID/ID.jsonl`.

It records no results, so no failure is known. Only a prompt has a time, in words, and in older
versions none: such a turn has the file's time.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gitmem.files import is_within, names_in
from gitmem.learning.transcripts.reader import Heading, Reader, Row, is_gone, stem_of
from gitmem.learning.transcripts.texts import text_of

_EDITORS = ("Write", "StrReplace", "Edit", "MultiEdit", "Delete", "EditNotebook", "edit_file")
_PATH_KEYS = ("path", "file_path", "target_file", "target_notebook")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)")
_HIDDEN_THOUGHT = re.compile(r"(?m)\[REDACTED\]$")
# As in "Monday, Aug 24, 2026, 3:01 PM (UTC-5)".
_TIME = re.compile(
    r"<timestamp>\w+, (?P<month>\w{3})\w* (?P<day>\d\d?), (?P<year>\d{4}),"
    r" (?P<hour>\d\d?):(?P<minute>\d\d)\s*(?P<half>[AP])M"
    r" \(UTC(?:(?P<zone>[-+]\d\d?)(?::(?P<zone_minutes>\d\d))?)?\)"
)
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905


class CursorReader(Reader):
    host = "cursor"

    @staticmethod
    def transcripts(folders: Sequence[str]) -> Iterator[str]:
        """A slug counts only if it is a folder's own: a subfolder's looks like a neighbour's."""
        projects, wanted = Path("~/.cursor/projects").expanduser(), set(map(_slug, folders))
        for name in names_in(str(projects)):
            folder = _folder_of(projects / name)
            is_below = folder and any(is_within(os.path.realpath(folder), one) for one in folders)
            if _slug(name) in wanted or is_below or is_gone(folder):
                for pattern in ("*.jsonl", "*/*.jsonl"):
                    yield from map(str, (projects / name / "agent-transcripts").glob(pattern))

    @staticmethod
    def heading(row: Row, path: Path) -> Heading | None:
        if row.get("role") not in ("user", "assistant") or "message" not in row:
            return None
        session = path.parent.name if stem_of(path) == "transcript" else stem_of(path)
        projects = (one.parent for one in path.parents if one.name == "agent-transcripts")
        folder = next(map(_folder_of, projects), "")
        return Heading(session, folder, path.parent.name == "subagents")

    def read(self, row: Row) -> bool:
        if row.get("role") == "user":
            self._user(text_of(row["message"]["content"]))
        elif row.get("role") == "assistant":
            content = row["message"]["content"]
            self.turns.said(_HIDDEN_THOUGHT.sub("", text_of(content)).strip())
            for block in () if isinstance(content, str) else content:
                if block.get("type") == "tool_use":
                    self._call(block["name"], block.get("input"))
        else:
            return row.get("type") == "turn_ended"
        return True

    def _user(self, text: str) -> None:
        """Cursor wraps what was typed, so a row with only other tags is its own."""
        context, has_query, rest = text.partition("<user_query>")
        self.turns.time = _time_in(context) or self.turns.time
        if has_query:
            self.turns.prompt(rest.rpartition("</user_query>")[0] or rest)
        elif text.lstrip().startswith("<"):
            self.turns.notice(text)
        else:
            self.turns.prompt(text)

    def _call(self, tool: str, given: Row | str | None) -> None:
        self.turns.acted()
        if tool in _EDITORS and isinstance(given, dict):
            self.turns.edited(next(filter(None, map(given.get, _PATH_KEYS)), None))
        elif tool == "ApplyPatch":
            for patch in given.values() if isinstance(given, dict) else [given]:
                for path in _PATCHED.findall(text_of(patch)):
                    self.turns.edited(path.strip())


def _time_in(context: str) -> str | None:
    """A prompt's time in ISO form. `strptime` would read the month in the user's locale."""
    found = _TIME.search(context)
    if not found or found["month"] not in _MONTHS:
        return None
    day = f"{found['year']}-{_MONTHS.index(found['month']) + 1:02}-{found['day']:0>2}"
    hour = int(found["hour"]) % 12 + (12 if found["half"] == "P" else 0)
    zone = f"{int(found['zone'] or 0):+03}:{found['zone_minutes'] or '00'}"
    return f"{day}T{hour:02}:{found['minute']}{zone}"


def _folder_of(project: Path) -> str:
    """Only Cursor's command line notes which folder a slug stands for."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((project / ".workspace-trusted").read_bytes())["workspacePath"])
    return ""


def _slug(folder: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", folder.lower()))
