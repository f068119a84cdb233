"""Works out what a tool call did: the lines that it touched, what it ran, and its error."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from gitmem.delivery.actions import Lines, Touched
from gitmem.frontends.agent.hooks.events import HookEvent, text_in, unpacked
from gitmem.frontends.agent.hooks.lines import (
    lines_holding,
    lines_matched,
    lines_read,
    lines_written,
    patched_files,
)
from gitmem.frontends.agent.hooks.shell import files_shown, steps_of
from gitmem.frontends.agent.hosts import FAILURE
from gitmem.frontends.agent.opening import native_path
from gitmem.settings.projects import working_folder

_MOST_FILES = 10
_MOST_COMMANDS = 6
# Only this many characters are kept, from the end of the output, where the error is.
_LONGEST_ERROR = 8000

_SHELL_TOOL = re.compile(r"bash|shell|terminal|exec_command", re.I)
_SEARCHING_TOOL = re.compile(r"grep|search_file_content", re.I)
_EDITING_TOOL = re.compile(r"edit|write|replace|patch|create_?file", re.I)
_READING_TOOL = re.compile(r"read|^view$", re.I)
_OUTPUT_KEYS = ("llmContent", "output", "content", "stdout", "stderr", "error")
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
    touched: Sequence[Touched] = ()
    edited: bool = False
    error: str = ""
    commands: Sequence[list[str]] = ()
    """The words of each program that it ran, other than to read or search."""
    is_shell: bool = False

    @property
    def files(self) -> list[str]:
        """The absolute paths of the files that it opened."""
        return [one.path for one in self.touched if one.is_opened]


def tool_use(event: HookEvent) -> ToolUse:
    tool = event.text("tool_name", "toolName")
    arguments = event.arguments
    command = text_in(arguments, "command", "cmd", "input", "patch")
    if tool.lower().startswith("mcp"):
        return ToolUse()
    if event.moment != FAILURE and (patched := list(patched_files(command))):
        files = ((_absolute(path), added) for path, added in patched)
        return ToolUse(_opened((f, lines_holding(f, added) or None) for f, added in files), True)
    if event.moment == FAILURE or _SHELL_TOOL.search(tool):
        folder = text_in(arguments, "workdir", "working_directory", "dir_path")
        return _shell_use(event, command, _absolute(folder))
    paths = list(map(_absolute, event.paths))
    if _SEARCHING_TOOL.search(tool):
        folders = [working_folder(), *paths, _absolute(text_in(arguments, "dir_path"))]
        return ToolUse(_matched(event, folders, list(filter(os.path.isfile, paths))))
    if _EDITING_TOOL.search(tool):
        return ToolUse(_opened((path, lines_written(path, arguments)) for path in paths), True)
    if _READING_TOOL.search(tool):
        return ToolUse(_opened((path, lines_read(arguments)) for path in paths))
    return ToolUse()


def _shell_use(event: HookEvent, command: str, folder: str) -> ToolUse:
    steps = steps_of(command, folder)
    commands = [step.words for step in steps if not (step.reads or step.searches)]
    touched: list[Touched] = []
    if event.moment == FAILURE:
        error = "" if event.payload.get("is_interrupt") else event.text("error", "error_message")
    else:
        touched = _opened(files_shown(steps))
        if searches := [step for step in steps if step.searches and not step.is_piped]:
            searched = [file for step in searches for file in step.files]
            touched += _matched(event, [step.folder for step in searches], searched)
        error = _error_in(event, guess=not touched, is_masked=bool(_MASKING.search(command)))
    return ToolUse(touched, False, error[-_LONGEST_ERROR:], commands[:_MOST_COMMANDS], True)


def _opened(files: Iterable[tuple[str, Lines | None]]) -> list[Touched]:
    opened = (Touched(path, lines) for path, lines in files if not os.path.isdir(path))
    return list(islice(opened, _MOST_FILES))


def _matched(event: HookEvent, folders: Sequence[str], searched: Sequence[str]) -> list[Touched]:
    """The lines that a search matched. Only a file that it was given by name counts as opened."""
    found: dict[str, Lines] = {file: [] for file in searched}
    found |= lines_matched(_output(event), folders, searched)
    return [Touched(path, found[path], path in searched) for path in islice(found, _MOST_FILES)]


def _absolute(path: str) -> str:
    return os.path.normpath(native_path(path, working_folder()))


def _response(event: HookEvent) -> dict[str, Any]:
    response = unpacked(event.payload.get("tool_response", event.payload.get("tool_output")))
    return response if isinstance(response, dict) else {"output": response}


def _output(event: HookEvent) -> str:
    fields = _response(event)
    parts = [text_in(fields, key) for key in _OUTPUT_KEYS]
    parts += [text_in(fields["error"], "message")] if isinstance(fields.get("error"), dict) else []
    return "\n".join(filter(None, parts))


def _error_in(event: HookEvent, guess: bool, is_masked: bool) -> str:
    """A command's output if it failed, or else "".

    With `guess`, words like "error" count as failure when the exit status is missing or masked.
    """
    fields, output = _response(event), _output(event)
    stated = [fields.get("exit_code", fields.get("exitCode")), *_STATED_STATUS.findall(output)]
    status = next((one for one in stated if one is not None), None)
    if fields.get("error") or status not in (None, 0, "0"):
        return output
    unjudged = text_in(fields, "output", "stderr") if status is None else ""
    shown = output if is_masked else unjudged
    return output if guess and _SIGN_OF_FAILURE.search(shown[-_LONGEST_ERROR:]) else ""
