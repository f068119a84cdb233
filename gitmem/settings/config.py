"""Settings: the shared ones in `gitmem.toml`, and this clone's own in `local/`.

The shared file arrives with a clone, so nothing in it can name a path outside the work
tree, a command or a model.
"""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gitmem.errors import GitmemError
from gitmem.files import is_within, read_small
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.worktrees import as_in_checkout, nearest_checkout

FORMAT = 1
COMMIT_MODES = ("auto", "manual")
LOCAL_SETTINGS_FILE = "settings.toml"


class Project(NamedTuple):
    """What identifies a code repository on any machine."""

    remotes: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()


class Settings(NamedTuple):
    format: int = FORMAT
    commit: str = "auto"
    commit_prefix: str = ""
    ignore: tuple[str, ...] = ()
    code_root: str = ""
    projects: Mapping[str, Project] = {}
    unknown_keys: tuple[str, ...] = ()
    core_budget: int = 1000
    titles_budget: int = 1200
    prompt_budget: int = 800


class BadSettings(GitmemError):
    code = "bad-settings"

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}", "Mend that in an editor, then try again.")


def setting_key(key: str) -> str:
    """A setting's usual name. Keys match in any case, with hyphens or underscores."""
    squeezed = key.strip().lower().replace("-", "").replace("_", "").replace(" ", "")
    known = (name for name in READERS if name.replace("_", "") == squeezed)
    return next(known, key.lower().replace("-", "_"))


def load_settings(layout: Layout) -> Settings:
    path = _shared_file(layout)
    values = {}
    table = {setting_key(key): value for key, value in read_toml(path).items()}
    known = [key for key in table if key in READERS]
    # `format` is read first, as a newer format may give the other keys new meanings.
    for key in sorted(known, key=lambda key: key != "format"):
        try:
            values[key] = READERS[key](table[key])
        except ValueError as error:
            raise BadSettings(path, f"{key}: {error}") from None
        if values.get("format", FORMAT) > FORMAT:
            message = f"this store has format {values['format']}; this gitmem reads format {FORMAT}"
            raise GitmemError(message, "Upgrade gitmem to open it.", code="newer-format")
    settings = Settings(**values, unknown_keys=tuple(key for key in table if key not in READERS))
    if settings.code_root and not stays_in_work_tree(layout, settings.code_root):
        raise BadSettings(path, f"code_root: '{settings.code_root}' is outside the work tree")
    return settings


def refuse_newer_format(layout: Layout) -> None:
    """Raise if the store's format is too new. The usual first line avoids the slow TOML parser."""
    first_line = read_small(_shared_file(layout)).partition("\n")[0]
    if first_line != f"format = {FORMAT}":
        load_settings(layout)


def commits_automatically(data: bytes) -> bool:
    """Whether the text of a `gitmem.toml` can be read, and leaves automatic commits on."""
    import tomllib

    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
        return _commit_mode(table.get(spelling_in(table, "commit"), "auto")) == "auto"
    except ValueError:
        return False


def spelling_in(table: Mapping[str, Any], key: str) -> str:
    """A setting's key as this table spells it."""
    return next((name for name in table if setting_key(name) == key), key)


def load_local_settings(layout: Layout) -> dict[str, Any]:
    return read_toml(os.path.join(layout.local, LOCAL_SETTINGS_FILE))


def stays_in_work_tree(layout: Layout, relative: str) -> bool:
    """Whether a path from the store stays in its work tree, or in the project around it."""
    around = None if layout.prefix else nearest_checkout(os.path.dirname(layout.root))
    target = path_from_store(layout, relative)
    tops = (one.work_tree for one in (around, layout.repository) if one)
    return not os.path.isabs(relative) and any(is_within(target, top) for top in tops)


def path_from_store(layout: Layout, relative: str) -> str:
    """Where a path in `gitmem.toml` leads. Beside a bare repository, `..` is a worktree of it."""
    target = os.path.realpath(os.path.join(layout.root, relative))
    if is_within(target, layout.root):
        return target
    return os.path.realpath(os.path.join(as_in_checkout(layout.root), relative))


def read_toml(path: str) -> dict[str, Any]:
    import tomllib

    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        return tomllib.loads(text)
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise BadSettings(path, "the file is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        cause = f"not valid TOML: {error}"
        if place := re.search(r"at line (\d+)", cause):
            line = text.split("\n")[int(place[1]) - 1]
            cause += f'. {line[:80]!r} should look like: commit = "auto"'
        raise BadSettings(path, cause) from None


def _shared_file(layout: Layout) -> str:
    path = layout.file(SETTINGS_FILE)
    if os.path.islink(path):
        raise BadSettings(path, "it is a symbolic link, and must be a file")
    return path


def _format(value: object) -> int:
    number = str(value).strip().removesuffix(".0")
    if not number.isdecimal() or int(number) < 1:
        raise ValueError(f"'{value}' is not a format number; this gitmem writes {FORMAT}")
    return int(number)


def _tokens(value: object) -> int:
    number = str(value).strip().replace(",", "").replace("_", "").removesuffix(".0")
    if not number.isdecimal():
        raise ValueError(f"'{value}' is not a number of tokens, such as 800")
    return int(number)


def _commit_mode(value: object) -> str:
    mode = str(value).strip().lower()
    if mode not in COMMIT_MODES:
        raise ValueError(f"'{value}' is not auto or manual")
    return mode


def _line(value: object) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise ValueError("expected one line of text, in quotes")
    return value


def _lines(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else _line(value).split(",")
    return tuple(filter(None, (_line(item).strip() for item in items)))


def _projects(value: object) -> dict[str, Project]:
    if not isinstance(value, dict) or not all(isinstance(one, dict) for one in value.values()):
        raise ValueError("expected [projects.NAME] tables")
    projects = {}
    for name, table in value.items():
        lists = {key.lower(): item for key, item in table.items()}
        projects[name] = Project(*(_lines(lists.get(key, [])) for key in Project._fields))
    return projects


READERS: dict[str, Callable[[object], Any]] = {
    "format": _format,
    "commit": _commit_mode,
    "commit_prefix": _line,
    "ignore": _lines,
    "code_root": _line,
    "projects": _projects,
    "core_budget": _tokens,
    "titles_budget": _tokens,
    "prompt_budget": _tokens,
}
