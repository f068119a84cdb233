"""Shows and changes settings. A change to `gitmem.toml` keeps its comments and is a commit."""

import os
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from typing import Any

from gitmem.errors import GitmemError, InvalidInput
from gitmem.files import read_bytes, replace_file
from gitmem.index.refresh import ignore_matcher
from gitmem.settings import config
from gitmem.settings.toml_editing import edited_toml
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.writes.draft import Draft
from gitmem.writes.header_edits import header_value

_SHARED = {
    "format": "The version of the store's format",
    "commit": "auto: each operation commits; manual: `gitmem commit` or git does",
    "commit_prefix": "Put before each commit's subject",
    "ignore": "Globs of files that are not memories",
    "code_root": "What cited paths are relative to",
    "projects": "The code repositories that scopes name",
    "core_budget": "The most tokens of core memories at a session's start",
    "titles_budget": "The most tokens of titles at a session's start",
    "prompt_budget": "The most tokens of memories on a prompt",
}
_LOCAL = {
    "trusted": "Whether agents may be told what the store says; `init` and `trust` set it",
    "reviewed_only": "Tell agents only the memories that a person has reviewed",
    "journal_prompts": "Keep the text of prompts in the activity journal",
    "auto_sync": "Sync in the background when a session starts and after an agent's writes",
    "hide_told": "Do not show the person which memories an agent was told",
}
_KEPT_BY_GITMEM = ("format", "projects")


@dataclass(frozen=True)
class Setting:
    """A setting. `where` is `shared` (gitmem.toml, for every clone) or `local` (this clone)."""

    key: str
    value: Any
    where: str
    description: str


@dataclass(frozen=True)
class Config:
    """All settings, or the one that was named, whose `key` and `value` are then set too."""

    settings: tuple[Setting, ...]
    key: str | None
    value: Any
    commit: str | None
    changed: bool
    store: str
    id: None = None
    revision: None = None


def describe(layout: Layout, key: str | None, commit: str | None, changed: bool) -> Config:
    shared, local = config.load_settings(layout), config.load_local_settings(layout)
    values = {
        **shared._asdict(),
        "projects": {name: project._asdict() for name, project in shared.projects.items()},
        **{name: local.get(name) is True for name in _LOCAL},
    }
    settings = [
        Setting(name, values[name], where, description)
        for where, descriptions in (("shared", _SHARED), ("local", _LOCAL))
        for name, description in descriptions.items()
        if key in (None, name)
    ]
    return Config(tuple(settings), key, key and values[key], commit, changed, layout.root)


def known_key(key: str) -> str:
    name = config.setting_key(key)
    if name not in _SHARED and name not in _LOCAL:
        hint = f"Use one of {', '.join(_SHARED | _LOCAL)}."
        raise InvalidInput(f"'{key}' is not a setting", hint)
    return name


def is_local(key: str) -> bool:
    return key in _LOCAL


def set_local(layout: Layout, key: str, value: object | None) -> bool:
    """Write a setting of this clone, and say whether it changed. The caller holds the lock."""
    word = str(value).strip().lower()
    if value is not None and word not in ("true", "false"):
        raise InvalidInput(f"{key}: '{value}' is not true or false", "Nothing was saved.")
    path = os.path.join(layout.local, config.LOCAL_SETTINGS_FILE)
    old = read_bytes(path) or b""
    flag = None if value is None else word == "true"
    new = edited_toml(old, lambda table: _assign(table, key, flag))
    if new != old:
        replace_file(path, new)
    return new != old


def set_shared(draft: Draft, key: str, value: object | None) -> None:
    if key in _KEPT_BY_GITMEM:
        raise InvalidInput(f"gitmem keeps `{key}` itself", f"It stands in {SETTINGS_FILE}.")
    draft.subject = f"Unset {key}" if value is None else f"Set {key} to {value}"
    checked = None if value is None else _checked(draft, key, value)
    edit_shared(draft, lambda table: _assign(table, key, checked))


def edit_shared(draft: Draft, change: Callable[[MutableMapping[str, Any]], None]) -> None:
    draft.put(SETTINGS_FILE, edited_toml(draft.read(SETTINGS_FILE) or b"", change))


def _checked(draft: Draft, key: str, value: object) -> object:
    try:
        checked = config.READERS[key](header_value(key, value) if key == "ignore" else value)
        if key == "ignore":
            ignore_matcher(list(checked))
    except (ValueError, GitmemError) as error:
        raise InvalidInput(f"{key}: {error}", "Nothing was saved.", code="bad-value") from None
    if key == "code_root" and not config.stays_in_work_tree(draft.view.layout, checked):
        hint = f"{SETTINGS_FILE} travels with clones, so give a path relative to the store."
        raise InvalidInput(f"code_root: '{checked}' is outside the work tree", hint)
    return list(checked) if isinstance(checked, tuple) else checked


def _assign(table: MutableMapping[str, Any], key: str, value: object | None) -> None:
    name = config.spelling_in(table, key)
    if value is None:
        table.pop(name, None)
    elif table.get(name) != value:
        table[name] = value
