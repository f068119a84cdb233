"""Takes what hosts and gitmem put into a prompt out of it, to leave what the person wrote."""

import re

OWN_RUN = "gitmem learn: draw lasting memories from a past session."
"""The first line of what `learn` asks a model, by which it knows its own runs."""
_OWN_REMINDERS = (
    "This session edited code and saved nothing in gitmem.",
    "Each of these memories stays flagged until it is settled",
)

_WRAPPERS = (
    *("gitmem-notes", "hook_context", "hook_prompt", "user-prompt-submit-hook"),
    *("system-reminder", "system_reminder", "task-notification", "subagent_notification"),
    *("local-command-caveat", "local-command-stdout", "local-command-stderr", "command-message"),
    *("bash-input", "bash-stdout", "bash-stderr", "ide_opened_file", "ide_selection"),
    *("ide_diagnostics", "environment_context", "user_instructions", "turn_aborted"),
    *("agent-notification", "system_notification"),
    *("session_context", "state_snapshot", "user_info", "attached_files", "timestamp"),
)
_OPENING = re.compile(f"<({'|'.join(_WRAPPERS)})(?: [^<>]{{0,200}})?>")
# Some versions of Claude Code end a notification with a line that stands outside its tags.
_AFTER_A_NOTIFICATION = re.compile(
    r"(</task-notification>)\s*(?:Read the output file to|Full transcript available at).*"
)
_COMMAND = re.compile(r"<command-name>([^<]*)</command-name>\s*(?:<command-args>(.*)</comm)?", re.S)
_NOTICES = (
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "# AGENTS.md instructions for ",
    "System: Please continue.",
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    *_OWN_REMINDERS,
)
# What follows one of these in a prompt was put there by the host, and what precedes the other.
_ATTACHMENTS = (
    "--- Content from referenced files ---",
    ", it is attached for your reference. Do NOT edit the plan file itself.",
)
_REQUEST = "## My request for Codex:"


def words_of_person(prompt: str) -> str:
    text = without_wrappers(_AFTER_A_NOTIFICATION.sub(r"\1", prompt))
    for start in _ATTACHMENTS:
        text = text.partition(start)[0]
    text = text.rpartition(_REQUEST)[2].strip()
    if command := _COMMAND.match(text):
        return f"{command[1]} {command[2]}" if (command[2] or "").strip() else ""
    return "" if text.startswith(_NOTICES) else text


def is_own_reminder(prompt: str) -> bool:
    return any(one in prompt for one in _OWN_REMINDERS)


def without_wrappers(text: str) -> str:
    """The text less each wrapped block. A tag that is never closed was only mentioned."""
    kept, done, unclosed = [], 0, set()
    for opening in _OPENING.finditer(text):
        if opening.start() >= done and (closing := f"</{opening[1]}>") not in unclosed:
            if (end := text.find(closing, opening.end())) < 0:
                unclosed.add(closing)
            else:
                kept.append(text[done : opening.start()])
                done = end + len(closing)
    return "".join([*kept, text[done:]])
