"""Chooses the folder whose project and store a hook answers for."""

from gitmem.frontends.agent.hooks.events import HookEvent
from gitmem.frontends.agent.hosts import CODEX, PROMPT, START, TOOL
from gitmem.frontends.agent.opening import agent_folder, native_path
from gitmem.settings.session_folders import (
    folder_to_answer_for,
    is_in_a_project,
    note_folder,
    noted_folder,
    worktree_holding,
)

_PROJECT_VARIABLES = ("CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")


def command_folder(event: HookEvent) -> str:
    """Where the agent is just now, and so what the paths in its commands start from."""
    return agent_folder(event.folders, event.process.folder)


def project_folder(event: HookEvent) -> str:
    here = _tools_folder(event) if event.moment == TOOL else command_folder(event)
    is_between_commands = event.moment in (START, PROMPT)
    named: list[object]
    if event.host is not CODEX:
        named = [*map(event.process.environment.get, _PROJECT_VARIABLES), *event.folders[1:]]
    elif not event.session:
        named = []
    elif is_between_commands and is_in_a_project(here):
        note_folder(event.session, here)
        return here
    else:  # Codex names only the folder of each command. It may inherit another host's variables.
        named = [noted_folder(event.session)]
    last_resort = here if is_between_commands else event.process.folder
    return folder_to_answer_for(here, agent_folder(named, last_resort))


def _tools_folder(event: HookEvent) -> str:
    """A file of another worktree is on another branch, where other memories may hold."""
    here, paths = command_folder(event), event.paths
    return worktree_holding(native_path(paths[0], here), here) if paths else here
