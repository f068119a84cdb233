"""The agent hosts, and their events. A moment is gitmem's name for an event of any host."""

from typing import NamedTuple

from gitmem.errors import InvalidInput

START, PROMPT, TOOL, FAILURE = "start", "prompt", "tool", "failure"
COMPACT, STOP, END = "compact", "stop", "end"
HANDOVER = "handover"
"""A subagent starts, in a host whose hooks do not say which agent calls a tool."""

PROJECT_VARIABLE = "GITMEM_PROJECT"
"""The project's folder, for a server that its host starts elsewhere."""
CHECKING = "GITMEM_CHECKING"
"""Set while `connect --check` acts as the host, so that its calls do not count as the host's."""


class Host(NamedTuple):
    key: str
    name: str
    client: str
    """The start of the client name that the host sends to an MCP server."""
    events: dict[str, str]
    """For each moment that gets a hook, the host's name for that event."""
    tools: dict[str, str]
    """For a moment, the pattern of tool names that limits when its hook runs."""


_USUAL = {START: "SessionStart", PROMPT: "UserPromptSubmit", TOOL: "PostToolUse", STOP: "Stop"}

CLAUDE_CODE = Host(
    "claude-code",
    "Claude Code",
    "claude-code",
    {**_USUAL, FAILURE: "PostToolUseFailure", END: "SessionEnd"},
    {
        TOOL: "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
        FAILURE: "Bash|PowerShell",
    },
)
CODEX = Host("codex", "Codex", "codex", {**_USUAL, END: "SessionEnd"}, {TOOL: "Bash|apply_patch"})
CURSOR = Host(
    "cursor",
    "Cursor",
    "cursor",
    {
        START: "sessionStart",
        PROMPT: "beforeSubmitPrompt",
        TOOL: "postToolUse",
        FAILURE: "postToolUseFailure",
        COMPACT: "preCompact",
        STOP: "stop",
        END: "sessionEnd",
    },
    {TOOL: "Read|Grep|Write|Shell", FAILURE: "Shell"},
)
GEMINI = Host(
    "gemini",
    "Gemini CLI",
    "gemini-cli",
    {
        START: "SessionStart",
        PROMPT: "BeforeAgent",
        TOOL: "AfterTool",
        HANDOVER: "BeforeTool",
        COMPACT: "PreCompress",
        STOP: "AfterAgent",
        END: "SessionEnd",
    },
    {
        TOOL: "read_file|read_many_files|grep_search|write_file|replace|run_shell_command"
        "|invoke_agent",
        HANDOVER: "invoke_agent",
    },
)
VSCODE = Host(
    "vscode",
    "VS Code",
    "visual studio code",
    {**_USUAL, HANDOVER: "SubagentStart", COMPACT: "PreCompact"},
    {},
)

HOSTS = {host.key: host for host in (CLAUDE_CODE, CODEX, CURSOR, GEMINI, VSCODE)}


def host_named(key: str) -> Host:
    if host := HOSTS.get(key.strip().lower()):
        return host
    raise InvalidInput(f"'{key}' is not a host", f"Use one of {', '.join(HOSTS)}.")


def host_of_client(name: str) -> Host | None:
    return next((host for host in HOSTS.values() if name.lower().startswith(host.client)), None)
