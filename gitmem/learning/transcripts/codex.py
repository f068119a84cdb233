"""Codex: `~/.codex/sessions/YYYY/MM/DD/rollout-TIME-SESSION.jsonl`.

Only its events are read. Its `response_item` rows repeat them, mixed with what the host adds.
"""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from gitmem.learning.transcripts.reader import Heading, Reader, Row, stem_of
from gitmem.learning.transcripts.texts import text_of

_WITHOUT_TALK = ("session_meta", "turn_context", "world_state", "compacted", "token_usage_record")
# Older versions have an event for each kind of item.
_ITEM_OF_EVENT = {
    "user_message": "UserMessage",
    "agent_message": "AgentMessage",
    "exec_command_end": "CommandExecution",
    "patch_apply_end": "FileChange",
}


class CodexReader(Reader):
    host = "codex"

    @staticmethod
    def transcripts(folders: Sequence[str]) -> Iterator[str]:
        for top in ("sessions", "archived_sessions"):
            for folder, _, names in os.walk(os.path.join(codex_home(), top)):
                yield from (os.path.join(folder, name) for name in names if name.endswith(".jsonl"))

    @staticmethod
    def heading(row: Row, path: Path) -> Heading | None:
        if row.get("type") != "session_meta":
            return None
        about = row["payload"]
        is_subagent = isinstance(source := about.get("source"), dict) and "subagent" in source
        session = about.get("id") or about.get("session_id") or stem_of(path)
        git = about.get("git") or {}
        checked_out = git.get("branch") or "", git.get("commit_hash") or ""
        return Heading(session, about.get("cwd") or "", is_subagent, *checked_out)

    def read(self, row: Row) -> bool:
        kind = row.get("type")
        if kind == "event_msg":
            event = row["payload"]
            if event["type"] == "item_completed":
                self._item(event["item"]["type"], event["item"])
            elif event["type"] in _ITEM_OF_EVENT:
                self._item(_ITEM_OF_EVENT[event["type"]], event)
        elif kind == "response_item":
            if row["payload"].get("role") == "user":
                text = text_of(row["payload"]["content"])
                self.turns.notice(text if text.startswith("<hook_prompt") else "")
        else:
            return kind in _WITHOUT_TALK
        return True

    def _item(self, kind: str, item: Row) -> None:
        text = text_of(item.get("content") or item.get("message"))
        if kind == "UserMessage":
            self.turns.prompt(text)
        elif kind == "AgentMessage":
            self.turns.said(text)
        elif kind == "CommandExecution" and item.get("status") != "declined":
            self.turns.acted()
            has_failed = item.get("exit_code") or item.get("status") == "failed"
            error = text_of(item.get("aggregated_output")) if has_failed else None
            self.turns.ran(_as_typed(item["command"]), error)
        elif kind == "FileChange" and item.get("status", "completed") == "completed":
            self.turns.acted()
            for change in item["changes"] if item.get("success", True) else ():
                self.turns.edited(change["path"] if isinstance(change, dict) else change)


def codex_home() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def _as_typed(command: str | list[str]) -> str:
    """A command without the shell that Codex wraps around it."""
    if isinstance(command, str):
        return command
    is_wrapped = len(command) > 2 and command[-2].lower() in ("-c", "-lc", "-command")
    return command[-1] if is_wrapped else shlex.join(command)
