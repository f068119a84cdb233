"""Claude Code: `~/.claude/projects/SLUG/SESSION.jsonl`."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gitmem.exchange.claude_slugs import may_be_within
from gitmem.exchange.host_places import claude_folder
from gitmem.files import names_in
from gitmem.learning.transcripts.reader import Heading, Reader, Row, is_gone, stem_of
from gitmem.learning.transcripts.rows import early_rows, lines_in, open_rows, row_in
from gitmem.learning.transcripts.texts import text_of
from gitmem.learning.transcripts.turns import Turns

_WITHOUT_TALK = frozenset(
    """system summary progress file-history-snapshot last-prompt call-started tools-used cost-state
    mode permission-mode atis-latch custom-title ai-title agent-name tag pr-link api-request
    api-request-blob api-request-route api-request-shape""".split()  # noqa: SIM905
)
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_DECLINED = "The user doesn't want to proceed with this tool use."
_REASON = "To tell you how to proceed, the user said:\n"
_ANSWERS = re.compile(r"User has answered your questions?: (.*)\. You can now continue", re.S)


class ClaudeCodeReader(Reader):
    host = "claude-code"

    def __init__(self, path: Path, turns: Turns) -> None:
        super().__init__(path, turns)
        self._calls: dict[str, tuple[str, object]] = {}
        """The tool and the file or command of each call that has no result yet."""
        self._queued: deque[str] = deque(maxlen=100)

    @staticmethod
    def transcripts(folders: Sequence[str]) -> Iterator[str]:
        projects = claude_folder() / "projects"
        for slug in names_in(str(projects)):
            with suppress(OSError):
                names = names_in(place := str(projects / slug))
                paths = [f"{place}/{name}" for name in names if name.endswith(".jsonl")]
                if any(may_be_within(slug, one) for one in folders) or is_gone(_folder_of(paths)):
                    yield from paths

    @staticmethod
    def heading(row: Row, path: Path) -> Heading | None:
        if row.get("type") not in ("user", "assistant") or "message" not in row:
            return None
        # A resumed session's first rows may carry the id of the one before it.
        is_named = re.fullmatch(_UUID, stem_of(path)) or path.parent.parent.name == "projects"
        session = stem_of(path) if is_named else row.get("sessionId") or stem_of(path)
        is_subagent = path.parent.name == "subagents" or path.name.startswith("agent-")
        return Heading(session, row.get("cwd") or "", is_subagent, row.get("gitBranch") or "")

    def read(self, row: Row) -> bool:
        kind = row.get("type")
        if kind == "assistant":
            self._assistant(row)
        elif kind == "user":
            self._user(row)
        elif kind == "attachment":
            attached = row["attachment"]
            is_typed = attached.get("commandMode", "prompt") == "prompt"
            if attached.get("type") == "queued_command" and is_typed:
                self.turns.interjection(text_of(attached["prompt"]))
        elif kind == "queue-operation":
            self._queue(row)
        else:
            return kind in _WITHOUT_TALK
        return True

    def _assistant(self, row: Row) -> None:
        message = row["message"]
        content = message["content"]
        is_own = not (row.get("isSidechain") or row.get("isApiErrorMessage"))
        if is_own and message.get("model") != "<synthetic>":
            self.turns.said(text_of(content))
        for block in () if isinstance(content, str) else content:
            if block.get("type") == "tool_use":
                self.turns.acted()
                given = block["input"]
                about = given.get("command") or given.get("file_path") or given.get("notebook_path")
                self._calls[block["id"]] = block["name"], about

    def _user(self, row: Row) -> None:
        content = row["message"]["content"]
        blocks = () if isinstance(content, str) else content
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            self._result(result, row)
        if row.get("isSidechain") or row.get("isCompactSummary"):
            return
        if row.get("isMeta"):
            self.turns.notice(text_of(content))
        elif results:
            self.turns.interjection(text_of(content))
        else:
            self.turns.prompt(text_of(content), row.get("uuid"))

    def _result(self, result: Row, row: Row) -> None:
        tool, about = self._calls.pop(result.get("tool_use_id", ""), ("", None))
        if result.get("is_error"):
            text = text_of(result.get("content"))
            if text.startswith(_DECLINED):
                self.turns.interjection(text.partition(_REASON)[2])
            elif tool in _SHELLS and not text.startswith("<tool_use_error>"):
                self.turns.ran(about, text)
        elif tool in _SHELLS:
            self.turns.ran(about, None)
        elif tool in _EDITORS:
            self.turns.edited(about)
        elif tool == "AskUserQuestion":
            if answers := _ANSWERS.match(text_of(result.get("content"))):
                self.turns.interjection(answers[1])
        elif tool in ("Agent", "Task") and isinstance(details := row.get("toolUseResult"), dict):
            self._note_edits_of_subagent(str(details.get("agentId")))

    def _queue(self, row: Row) -> None:
        """Older versions record what is typed during a turn only here: queued, then removed."""
        if row["operation"] == "enqueue":
            self._queued.append(text_of(row.get("content")))
        elif self._queued:
            text = self._queued.popleft()
            if row["operation"] == "remove" and not text.startswith("/"):
                self.turns.interjection(text)

    def _note_edits_of_subagent(self, agent: str) -> None:
        path = self.path.parent / stem_of(self.path) / "subagents" / f"agent-{agent}.jsonl"
        if re.fullmatch(r"[\w-]+", agent) and path.is_file():
            with open_rows(path) as file:
                for _, line in lines_in(file):
                    row = row_in(line) if line and b'"tool_' in line else None
                    if row and row.get("type") in ("user", "assistant"):
                        self.read({**row, "isSidechain": True, "toolUseResult": None})


def _folder_of(paths: Sequence[str]) -> str:
    """Where the sessions under one slug started. The slug itself has lost its punctuation."""
    folders = (row.get("cwd") for path in filter(os.path.isfile, paths) for row in early_rows(path))
    return next((folder for folder in folders if isinstance(folder, str)), "")
