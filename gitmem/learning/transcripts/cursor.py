"""Cursor: `~/.cursor/projects/SLUG/agent-transcripts/ID/ID.jsonl`.

It records no results and no times, so no failure is known, and a turn has the file's time.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gitmem.files import names_in
from gitmem.learning.transcripts.reader import Heading, Reader, Row, stem_of
from gitmem.learning.transcripts.texts import text_of

_EDITORS = ("Write", "StrReplace", "Edit", "MultiEdit", "Delete", "EditNotebook", "edit_file")
_PATH_KEYS = ("path", "file_path", "target_file", "target_notebook")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)")
_HIDDEN_THOUGHT = "[REDACTED]"


class CursorReader(Reader):
    host = "cursor"

    @staticmethod
    def transcripts(folders: Sequence[str]) -> Iterator[str]:
        """Only those of these very folders: nothing tells a subfolder's slug from a neighbour's."""
        projects, wanted = Path("~/.cursor/projects").expanduser(), set(map(_slug, folders))
        for name in names_in(str(projects)):
            if _slug(name) in wanted:
                for pattern in ("*.jsonl", "*/*.jsonl"):
                    yield from map(str, (projects / name / "agent-transcripts").glob(pattern))

    @staticmethod
    def heading(row: Row, path: Path) -> Heading | None:
        if row.get("role") not in ("user", "assistant") or "message" not in row:
            return None
        session = path.parent.name if stem_of(path) == "transcript" else stem_of(path)
        return Heading(session, is_subagent=path.parent.name == "subagents")

    def read(self, row: Row) -> bool:
        if row.get("role") == "user":
            text = text_of(row["message"]["content"])
            _, has_query, rest = text.partition("<user_query>")
            self.turns.prompt(rest.rpartition("</user_query>")[0] or rest if has_query else text)
        elif row.get("role") == "assistant":
            content = row["message"]["content"]
            self.turns.said(text_of(content).rstrip().removesuffix(_HIDDEN_THOUGHT))
            for block in () if isinstance(content, str) else content:
                if block.get("type") == "tool_use":
                    self._call(block["name"], block.get("input"))
        else:
            return row.get("type") == "turn_ended"
        return True

    def _call(self, tool: str, given: Row | str | None) -> None:
        self.turns.acted()
        if tool in _EDITORS and isinstance(given, dict):
            self.turns.edited(next(filter(None, map(given.get, _PATH_KEYS)), None))
        elif tool == "ApplyPatch" and isinstance(given, str):
            for path in _PATCHED.findall(given):
                self.turns.edited(path)


def _slug(folder: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", folder.lower()))
