"""Gemini CLI: `~/.gemini/tmp/PROJECT/chats/session-TIME-ID.jsonl`.

It is a log of changes: a message is written again each time that it grows, and later rows may
patch or rewind it. So the turns are known only at the end.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitmem.files import is_within, names_in, read_small
from gitmem.learning.transcripts.failures import excerpt_of
from gitmem.learning.transcripts.reader import Heading, Reader, Row, is_gone
from gitmem.learning.transcripts.texts import text_of
from gitmem.learning.transcripts.turns import Turns

_EDITORS = ("write_file", "replace")
_EXIT_CODE = re.compile(r"(?m)^Exit Code: (-?\d+)")
_FRAMING = re.compile(r"(?m)^(?:</?untrusted_context>|Output: |Process Group PGID: \d+)")


class _Message(NamedTuple):
    """As little of a message as its turn needs, since all are held at once."""

    kind: str
    time: object
    text: str
    has_calls: bool
    edits: list[object]
    commands: list[tuple[object, str | None]]


class GeminiReader(Reader):
    host = "gemini"
    can_resume = False

    def __init__(self, path: Path, turns: Turns) -> None:
        super().__init__(path, turns)
        self._messages: dict[str, _Message] = {}

    @staticmethod
    def transcripts(folders: Sequence[str]) -> Iterator[str]:
        home = _home()
        for name, project in _projects(home).items():
            if is_gone(project) or any(
                is_within(os.path.realpath(project), one) for one in folders
            ):
                yield from map(str, (home / "tmp" / name / "chats").glob("*.jsonl"))

    @staticmethod
    def heading(row: Row, path: Path) -> Heading | None:
        if "sessionId" not in row or "projectHash" not in row:
            return None
        project = path.parent.parent
        folder = _projects(project.parent.parent).get(project.name, "")
        return Heading(row["sessionId"], folder, row.get("kind") == "subagent")

    def read(self, row: Row) -> bool:
        if "$rewindTo" in row:
            while row["$rewindTo"] in self._messages:
                self.turns.rewind(self._messages.popitem()[0])
        elif "$patch" in row:
            # Its `removeIds` are what compaction dropped, which was still said.
            for patch in (row["$patch"], *row["$patch"].get("updates", ())):
                if patch.get("id") in self._messages and (text := text_of(patch.get("content"))):
                    self._messages[patch["id"]] = self._messages[patch["id"]]._replace(text=text)
        elif "id" in row and "type" in row:
            self._messages[row["id"]] = _message_in(row)
        elif "$set" in row or "sessionId" in row:
            for message in row.get("$set", row).get("messages", ()):
                self._messages[message["id"]] = _message_in(message)
        else:
            return False
        return True

    def finish(self) -> None:
        turns = self.turns
        for mark, message in self._messages.items():
            turns.time = message.time
            if message.kind == "user":
                turns.prompt(message.text, mark)
            elif message.kind == "gemini":
                turns.said(message.text)
                if message.has_calls:
                    turns.acted()
                for path in message.edits:
                    turns.edited(path)
                for command, error in message.commands:
                    turns.ran(command, error)
        turns.finish()


def folders_kept_for(folder: str) -> list[Path]:
    """Where Gemini CLI keeps what it knows of the sessions in exactly this folder."""
    marks = _home().glob("*/*/.project_root")
    return [mark.parent for mark in marks if read_small(str(mark)) == folder]


def _home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser() / ".gemini"


def _message_in(row: Row) -> _Message:
    calls = row.get("toolCalls") or ()
    edits, commands = [], []
    for call in calls:
        if call["name"] in _EDITORS and call.get("status") == "success":
            edits.append(call["args"].get("file_path"))
        elif call["name"] == "run_shell_command" and call.get("status") in ("success", "error"):
            commands.append((call["args"].get("command"), _error_of(call)))
    text = text_of(row.get("content"))
    return _Message(row["type"], row.get("timestamp"), text, bool(calls), edits, commands)


def _error_of(call: Row) -> str | None:
    """A command that fails has the status `success`, and says so only in its text."""
    replies = (part["functionResponse"]["response"] for part in call.get("result") or ())
    text = "\n".join(text_of(reply.get("error") or reply.get("output")) for reply in replies)
    codes = _EXIT_CODE.findall(text) if "Exit Code: " in text else ()
    has_failed = call["status"] == "error" or (codes and codes[-1] != "0")
    return excerpt_of(_FRAMING.sub("", text)) if has_failed else None


def _projects(home: Path) -> dict[str, str]:
    """Each project's folder, by its name under `tmp`."""
    found = {}
    with suppress(OSError):
        for name in names_in(str(home / "tmp")):
            if folder := read_small(str(home / "tmp" / name / ".project_root")):
                found[name] = folder
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        listed = json.loads((home / "projects.json").read_bytes())["projects"]
        found |= {str(name): folder for folder, name in listed.items()}
    return found
