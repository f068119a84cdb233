"""Gets a text from standard input or from the user's editor."""

import os
import shutil
import sys
from collections.abc import Callable
from typing import Any

import click

from gitmem.errors import GitmemError, TooLarge, explained
from gitmem.files import names_in, read_bytes, remove_file, replace_file
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App
from gitmem.model.ids import last_segment
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.model.written import Written

_FIXED_BY_EDITING = ("frontmatter", "encoding", "too-large", "conflict-markers", "secret")
_PREFIX = "gitmem-typed-"
_START = ".start"  # The text as the editor was given it, until the person has been told of theirs.


def text_or_stdin(text: str | None) -> str | None:
    if text != "-":
        return text
    data = sys.stdin.buffer.read(MAX_MEMORY_BYTES + 1)
    if len(data) > MAX_MEMORY_BYTES:
        raise TooLarge
    return as_text(data)


def as_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise GitmemError("the text is not UTF-8", "Save it as UTF-8.", code="encoding") from None


def from_editor(name: str, start: bytes, save: Callable[[bytes], Written]) -> Written:
    """Open `start` in the editor and `save` the result. An error names the file that keeps it."""
    has_editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not (has_editor or terminal.is_terminal(sys.stdin)):
        raise click.UsageError("Say what to change, or set EDITOR.")
    from gitmem.scratch import abandoned_folders, held_folder

    for left in filter(None, map(_settle, abandoned_folders(_PREFIX))):
        terminal.warn(f"A command that was killed left a text unsaved in {left}")
    with held_folder(_PREFIX) as folder:
        path = os.path.join(folder, f"{last_segment(name)}.md")
        try:
            for file in (os.path.join(folder, _START), path):
                replace_file(file, start, flush=False)
            result = _edit_until_saved(path, save)
        except (GitmemError, OSError) as cause:
            error = explained(cause)
            if typed := _settle(folder):
                error.hint = f"{error.hint} Your text is in {typed}".strip()
            raise error from None
        except BaseException:
            if typed := _settle(folder):
                terminal.warn(f"Your text is in {typed}")
            raise
        shutil.rmtree(folder, ignore_errors=True)
        return result


def _edit_until_saved(path: str, save: Callable[[bytes], Written]) -> Written:
    while True:
        try:
            click.edit(filename=path)
            with open(path, "rb") as file:
                return save(file.read())
        except click.ClickException as error:
            raise GitmemError(error.message, "Nothing was saved.") from None
        except GitmemError as error:
            if error.code not in _FIXED_BY_EDITING or not terminal.is_terminal(
                sys.stdin, sys.stderr
            ):
                raise
            terminal.print_error(error)
            if not click.confirm("Edit it again?", default=True, err=True):
                raise


def _settle(folder: str) -> str | None:
    """Give the file that holds typed text, once. If nothing was typed, delete the folder."""
    start_file = os.path.join(folder, _START)
    start = read_bytes(start_file)
    remove_file(start_file)
    paths = [os.path.join(folder, name) for name in names_in(folder)]
    # An editor's own copy, such as a swap file, may be all that has the text.
    typed = [path for path in reversed(paths) if os.path.isfile(path) and read_bytes(path) != start]
    if not typed:
        shutil.rmtree(folder, ignore_errors=True)
    return typed[0] if typed and start is not None else None


def edit_in_editor(app: App, name: str, options: dict[str, Any]) -> Written:
    # An empty edit changes nothing, but resolves the name as writes do and checks `--if-revision`.
    found = app.store.edit(name, if_revision=options.get("if_revision"))
    memory_id, guarded = found.id or name, {**options, "if_revision": found.revision}
    start = app.store.raw(memory_id)
    return from_editor(memory_id, start, lambda raw: app.store.edit(memory_id, raw=raw, **guarded))
