"""Finds, adds and removes gitmem's entries in one host's settings, for a project or a user."""

import sys
from typing import Any

from gitmem.frontends.agent.connect import commands
from gitmem.frontends.agent.connect.commands import PROGRAM, REMIND, Launcher
from gitmem.frontends.agent.connect.files import FileChange, SettingsFile
from gitmem.frontends.agent.connect.host_settings import SETTINGS, Paths
from gitmem.frontends.agent.connect.jsonc import JsonFile, Path
from gitmem.frontends.agent.hosts import STOP, Host

_HOOKS = "hooks"
# What earlier releases wrote. Any other matcher is the user's own, and stays.
_FORMER_MATCHERS = (
    "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
    "Read|Write|Shell",
    "read_file|read_many_files|write_file|replace|run_shell_command",
)


class HostEntries:
    def __init__(self, host: Host, files: Paths) -> None:
        self.host = host
        self._settings, self._paths = SETTINGS[host.key], files
        opened = {path: SettingsFile(path) for path in files}
        self._files = list(opened.values())
        self._servers, self._hooks = opened[files.server], opened[files.hooks]
        self._server_path = self._settings.servers_key, PROGRAM

    @property
    def server(self) -> list[str]:
        """The command that starts the server. Empty if there is none."""
        entry = self._servers.table(*self._server_path)
        arguments = self._servers.items(*self._server_path, "args")
        return list(map(str, [entry.get("command", ""), *arguments])) if entry else []

    def hook(self, moment: str) -> list[str]:
        return next((words for _, words in self._handlers(self.host.events[moment])), [])

    @property
    def is_present(self) -> bool:
        return bool(self.server) or any(map(self.hook, self.host.events))

    @property
    def is_outdated(self) -> bool:
        """Whether the entries lack something that `add` writes today."""
        return bool(self._lacking())

    @property
    def has_plugin(self) -> bool:
        """Whether these are Claude Code's settings, and enable gitmem's plugin."""
        plugins = self._hooks.table("enabledPlugins").items()
        return any(on is True and name.startswith(f"{PROGRAM}@") for name, on in plugins)

    def add(self, launcher: Launcher, remind: bool | None) -> None:
        if not launcher.accepts(self.server, "mcp"):
            self._add_server(launcher.words("mcp"))
        for file, path, value in self._lacking():
            file.content.set(path, value)
        for moment in self.host.events:
            if moment != STOP:
                self._add_hook(moment, launcher)
        if remind or (remind is None and self.hook(STOP)):
            self._add_hook(STOP, launcher, REMIND)
        else:
            self._remove_hooks(self.host.events[STOP])

    def remove(self) -> None:
        for file in self._files:
            file.is_being_left = True
        if self.server:
            _remove(self._servers, self._server_path)
            for key, value in self._settings.server_file_extras.items():
                if self._servers.table().get(key) == value:
                    self._servers.content.remove([key])
        had_hooks = any(map(self.hook, self.host.events))
        for event in self.host.events.values():
            self._remove_hooks(event)
        if had_hooks and self._hooks.table() == self._settings.hook_extras:
            for key in self._settings.hook_extras:
                self._json.remove([key])

    def changes(self) -> tuple[FileChange, ...]:
        return tuple(file.change() for file in self._files)

    def save(self) -> None:
        for file in self._files:
            file.save()

    def note_leftovers(self) -> None:
        """After the first save: see what a removal would take that was there before."""
        trial = HostEntries(self.host, self._paths)
        trial.remove()
        for file, emptied in zip(self._files, trial._files, strict=True):
            file.note_leftovers(emptied)

    @property
    def _json(self) -> JsonFile:
        assert isinstance(self._hooks.content, JsonFile)
        return self._hooks.content

    def _lacking(self) -> list[tuple[SettingsFile, Path, object]]:
        """The values to set beside the commands. Whatever the user has added stays."""
        settings, found = self._settings, list[tuple[SettingsFile, Path, object]]()
        for file, extras in (
            (self._servers, settings.server_file_extras),
            (self._hooks, settings.hook_extras),
        ):
            found += [(file, [key], extras[key]) for key in extras if key not in file.table()]
        for key, wanted in settings.server_extras.items():
            if isinstance(wanted, list):
                listed = self._servers.items(*self._server_path, key)
                if more := [one for one in wanted if one not in listed]:
                    found.append((self._servers, [*self._server_path, key], [*listed, *more]))
        for moment, tools in self.host.tools.items():
            for path, _ in self._handlers(self.host.events[moment]):
                group = _value_at(self._hooks, path[:3])
                if group.get("matcher") in _FORMER_MATCHERS and len(group.get(_HOOKS, ())) <= 1:
                    found.append((self._hooks, [*path[:3], "matcher"], tools))
        return found

    def _add_server(self, words: list[str]) -> None:
        entry: dict[str, object] = {"command": words[0], "args": words[1:]}
        if self.server:  # Only its command is replaced, so whatever the user added stays.
            for key, value in entry.items():
                self._servers.content.set([*self._server_path, key], value)
        else:
            self._servers.content.set(self._server_path, {**entry, **self._settings.server_extras})

    def _add_hook(self, moment: str, launcher: Launcher, *flags: str) -> None:
        event = self.host.events[moment]
        in_powershell = sys.platform == "win32" and self._settings.uses_powershell
        line = commands.as_line(launcher.words("hook", self.host.key, *flags), in_powershell)
        if found := self._handlers(event):
            path, words = found[0]
            handler = _value_at(self._hooks, path)
            is_unrunnable = in_powershell and str(handler.get("command")).startswith("'")
            if is_unrunnable or not (launcher.accepts(words, "hook") and set(flags) <= set(words)):
                self._json.remove([*path, "args"])
                self._json.set([*path, "command"], line)
            return
        matcher = {"matcher": self.host.tools[moment]} if moment in self.host.tools else {}
        handler = {"type": "command", "command": line, "timeout": self._settings.timeout(moment)}
        entry = {_HOOKS: [handler]} if self._settings.groups_hooks else handler
        self._json.append([_HOOKS, event], {**matcher, **entry})

    def _remove_hooks(self, event: str) -> None:
        for path, _ in reversed(self._handlers(event)):
            # Removing a group's only handler removes the group too, matcher and all.
            group = self._hooks.items(_HOOKS, event)[int(path[2])]
            is_alone = self._settings.groups_hooks and len(group[_HOOKS]) == 1
            _remove(self._hooks, path[:3] if is_alone else path)

    def _handlers(self, event: str) -> list[tuple[Path, list[str]]]:
        """gitmem's handlers of an event: the path of each in the file, and its command."""
        found = _objects([_HOOKS, event], self._hooks.items(_HOOKS, event))
        if self._settings.groups_hooks:
            found = [
                one for at, group in found for one in _objects([*at, _HOOKS], group.get(_HOOKS))
            ]
        handlers = ((path, _words_of(entry)) for path, entry in found)
        return [(path, words) for path, words in handlers if commands.is_hook(words)]


def _objects(path: Path, items: object) -> list[tuple[Path, dict[str, Any]]]:
    numbered = enumerate(items if isinstance(items, list) else ())
    return [([*path, number], item) for number, item in numbered if isinstance(item, dict)]


def _words_of(handler: dict[str, Any]) -> list[str]:
    if isinstance(arguments := handler.get("args"), list):
        return list(map(str, [handler.get("command"), *arguments]))
    return commands.as_words(handler.get("command"))


def _remove(file: SettingsFile, path: Path) -> None:
    """Remove a value, and each list or object that held nothing else."""
    file.content.remove(path)
    if len(path) > 1 and _value_at(file, path[:-1]) in ({}, []):
        _remove(file, path[:-1])


def _value_at(file: SettingsFile, path: Path) -> Any:
    value: Any = file.content.value
    for key in path:
        value = value.get(key) if isinstance(value, dict) else value[key]
    return value
