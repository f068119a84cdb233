"""Works out what a tool call did: the files that it read or edited, and the error that it met."""

import json
import os
import re
import shlex
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, NamedTuple

from gitmem.frontends.agent.hooks.events import HookEvent, text_in
from gitmem.frontends.agent.hosts import FAILURE
from gitmem.settings.projects import working_folder

_MOST_FILES = 10
_LONGEST_COMMAND = 4000
# Only this many characters are kept, from the end of the output, where the error is.
_LONGEST_ERROR = 8000

_SHELL_TOOL = re.compile(r"bash|shell|terminal|exec_command", re.I)
_EDITING_TOOL = re.compile(r"edit|write|replace|patch|create_?file", re.I)
_READING_TOOL = re.compile(r"read|^view$", re.I)
_PATH_KEYS = (
    *("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path"),
    *("files", "paths", "include", "replacements"),
)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.M)
_READERS = {"cat", "sed", "head", "tail", "nl", "less", "bat", "rg", "grep", "awk", "Get-Content"}
# With `|` or `;`, the exit status is only the last program's: `pytest | tail`, `make; echo done`.
_MASKING = re.compile("[|;]")
_STATED_STATUS = re.compile(
    r"^(?:(?:Process|Command) exited with|Exit) code:? (-?\d+)", re.I | re.M
)
_SIGN_OF_FAILURE = re.compile(
    r"(?:error|exception)\b|\b(?:err!|fail|fatal|panic|traceback|denied|refused|cannot|can't"
    r"|could not|unable to|not found|no such|timed out)",
    re.I,
)


class ToolUse(NamedTuple):
    files: list[str]  # Absolute paths.
    edited: bool = False
    error: str = ""


def tool_use(event: HookEvent) -> ToolUse:
    tool = event.text("tool_name", "toolName")
    given = _unpacked(event.payload.get("tool_input"))
    arguments = given if isinstance(given, dict) else {"command": given}
    command = text_in(arguments, "command", "cmd", "input", "patch")
    if tool.lower().startswith("mcp"):
        return ToolUse([])
    if event.moment == FAILURE:
        error = "" if event.payload.get("is_interrupt") else event.text("error", "error_message")
        return ToolUse([], error=error[-_LONGEST_ERROR:])
    patched = _PATCHED_FILE.findall(command)
    if _SHELL_TOOL.search(tool) and not patched:
        folder = text_in(arguments, "workdir", "working_directory", "dir_path")
        folder = os.path.join(working_folder(), folder)
        read = _files_shown_by(command, folder)
        error = _error_in(event, guess=not read, is_masked=bool(_MASKING.search(command)))
        return ToolUse(_absolute(read), error=error[-_LONGEST_ERROR:])
    edited = bool(patched or _EDITING_TOOL.search(tool))
    if edited or _READING_TOOL.search(tool):
        return ToolUse(_absolute(patched or _paths_in(arguments)), edited)
    return ToolUse([])


def _paths_in(value: object) -> list[str]:
    if isinstance(value, dict):
        value = [value[key] for key in _PATH_KEYS if key in value]
    if isinstance(value, list):
        return [path for item in value for path in _paths_in(item)]
    return [value] if isinstance(value, str) and value and "\0" not in value else []


def _files_shown_by(command: str, folder: str) -> list[str]:
    """The files that a shell command reads. Codex reads all its files through the shell."""
    files, is_reading = [], False
    with suppress(ValueError):
        lexer = shlex.shlex(command[:_LONGEST_COMMAND], posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        for before, word in pairwise(chain([""], lexer)):
            path = os.path.join(folder, word)
            if before == "cd" and os.path.isdir(path):
                folder = path
            elif is_reading and os.path.isfile(path):
                files.append(path)
            is_reading = word in _READERS or (is_reading and bool(word.strip(";&|>")))
    return files


def _absolute(paths: list[str]) -> list[str]:
    whole = (os.path.normpath(os.path.join(working_folder(), path)) for path in paths)
    files = (path for path in whole if not os.path.isdir(path))
    return list(dict.fromkeys(files))[:_MOST_FILES]


def _error_in(event: HookEvent, guess: bool, is_masked: bool) -> str:
    """A command's output if it failed, or else "".

    With `guess`, words like "error" count as failure when the exit status is missing or masked.
    """
    response = _unpacked(event.payload.get("tool_response", event.payload.get("tool_output")))
    fields = response if isinstance(response, dict) else {"output": response}
    failure = fields.get("error")
    parts = [text_in(fields, key) for key in ("llmContent", "output", "stdout", "stderr", "error")]
    parts += [text_in(failure, "message")] if isinstance(failure, dict) else []
    output = "\n".join(filter(None, parts))
    stated = [fields.get("exit_code", fields.get("exitCode")), *_STATED_STATUS.findall(output)]
    status = next((one for one in stated if one is not None), None)
    if failure or status not in (None, 0, "0"):
        return output
    unjudged = text_in(fields, "output", "stderr") if status is None else ""
    shown = output if is_masked else unjudged
    return output if guess and _SIGN_OF_FAILURE.search(shown[-_LONGEST_ERROR:]) else ""


def _unpacked(value: Any) -> Any:
    """Decode an object that came as JSON text, as some do from Cursor."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return value
