"""Gets a text from standard input or from the user's editor."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import click

from gitmem.errors import GitmemError, TooLarge
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App
from gitmem.model.ids import last_segment
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.model.written import Written

_FIXED_BY_EDITING = ("frontmatter", "encoding", "too-large", "conflict-markers", "secret")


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
    folder = tempfile.mkdtemp(prefix="gitmem-")
    path = os.path.join(folder, f"{last_segment(name)}.md")
    with open(path, "wb") as file:
        file.write(start)
    while True:
        try:
            click.edit(filename=path)
            with open(path, "rb") as file:
                result = save(file.read())
        except click.ClickException as error:
            raise GitmemError(error.message, f"Nothing was saved. Your text is in {path}") from None
        except GitmemError as error:
            if error.code in _FIXED_BY_EDITING and terminal.is_terminal(sys.stdin, sys.stderr):
                terminal.print_error(error)
                if click.confirm("Edit it again?", default=True, err=True):
                    continue
            error.hint += f" Your text is in {path}"
            raise
        shutil.rmtree(folder, ignore_errors=True)
        return result


def edit_in_editor(app: App, name: str, options: dict[str, Any]) -> Written:
    # An empty edit changes nothing, but resolves the name as writes do and checks `--if-revision`.
    found = app.store.edit(name, if_revision=options.get("if_revision"))
    memory_id, guarded = found.id or name, {**options, "if_revision": found.revision}
    start = app.store.raw(memory_id)
    return from_editor(memory_id, start, lambda raw: app.store.edit(memory_id, raw=raw, **guarded))
