"""Writes transcripts in the shapes that the hosts do."""

import json
import os
from pathlib import Path

from gitmem.exchange.claude_slugs import slug_of

LONG_AGO = "2026-01-05T10:00:00Z"


def save(path, rows, mode="w"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8") as file:
        file.writelines((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)
    return path


def person(text, **keys):
    return {"type": "user", "message": {"role": "user", "content": text}, **keys}


def agent(text):
    return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}


def tool(name, given, output="", failed=False, **keys):
    """The two rows of a call and its result."""
    call = {"type": "tool_use", "id": "call", "name": name, "input": given}
    result = {"type": "tool_result", "tool_use_id": "call", "content": output, "is_error": failed}
    return [{"type": "assistant", "message": {"content": [call]}}, person([result], **keys)]


def claude_session(session, *rows, folder=None, time=LONG_AGO, mode="w"):
    """Save rows where Claude Code would. A pair of texts stands for a prompt and its answer."""
    folder, flat = str(folder or os.getcwd()), []
    for row in rows:
        flat += [person(row[0]), agent(row[1])] if isinstance(row, tuple) else [row]
    common = {"cwd": folder, "sessionId": session, "timestamp": time}
    path = Path.home() / ".claude/projects" / slug_of(folder) / f"{session}.jsonl"
    return save(path, [row if isinstance(row, str) else common | row for row in flat], mode)
