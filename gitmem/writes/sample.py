"""Fills a new store with the sample, replaying its history from its headers and `.story.toml`.

The code that its memories cite comes with it, and is pinned as each of them is saved.
"""

import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gitmem.errors import Conflict
from gitmem.index.cache import Cache
from gitmem.model import editing
from gitmem.model.dates import parse_date
from gitmem.model.document import Document
from gitmem.model.fields import source_entries
from gitmem.model.ids import EXTENSION
from gitmem.model.record_editing import update_record
from gitmem.model.written import Written
from gitmem.settings.config import Project
from gitmem.vcs.identity import roots_of
from gitmem.vcs.layout import SETTINGS_FILE
from gitmem.writes.citing import Pinner
from gitmem.writes.draft import Draft
from gitmem.writes.init import start
from gitmem.writes.intent import Backdating, Intent
from gitmem.writes.projects import enter_project
from gitmem.writes.settings import set_shared
from gitmem.writes.writer import Writer

_STORY = ".story.toml"
_PROJECT = "larder"
_AUTHOR = ("Larder sample", "sample@example.com")
_LATER_MARKS = {
    "verified": ("review", "Accept"),
    "disputed": ("review", "Dispute"),
    "retired": ("retire", "Retire"),
}


class _Step(NamedTuple):
    time: int
    action: str
    verb: str
    path: str
    text: str | None
    actor: str
    reason: str = ""
    session: str = ""


def require_empty(root: str) -> None:
    taken = (Path(root, name).exists() for name in (SETTINGS_FILE, "src", "tests"))
    if any(taken) or any(Path(root).rglob(f"*{EXTENSION}")):
        hint = "Give the sample a new folder: `gitmem init --sample demo`."
        raise Conflict(f"{root} already holds notes, code or a store", hint, code="not-empty")


def replay_sample(cache: Cache, intent: Intent) -> Written:
    folder = _sample_folder()
    story = tomllib.loads((folder / _STORY).read_text(encoding="utf-8"))
    code = {
        file.relative_to(folder).as_posix(): file.read_text(encoding="utf-8")
        for file in sorted(folder.rglob("*.py"))
    }
    steps = sorted([*_steps(folder, story), *_code_steps(code, story)], key=lambda step: step.time)
    writer, pins = Writer(cache), dict[str, list[dict[str, str]]]()
    intent = intent._replace(op_id="", backdating=Backdating(*_AUTHOR, steps[0].time - 3600))
    result = start(cache, None, intent)
    writer.write("init", partial(_lay_out_code, code=code), intent, None)
    for done, step in enumerate(steps, start=1):
        as_then = intent._replace(
            reason=step.reason,
            actor=step.actor,
            session=step.session,
            origin="mcp-stdio" if step.session else intent.origin,
            backdating=Backdating(*_AUTHOR, step.time),
        )
        fill = partial(_replay_step, step=step, pins=pins)
        commit = writer.write(step.action, fill, as_then, None).commit
        cache.progress("Replaying the sample's history", done, len(steps))
    notes = (
        "The sample's project, people and events are made up.",
        "To see a memory go stale, edit src/stock/substitute.py and run `gitmem verify`.",
    )
    return Written(None, None, commit, True, result.store, result.summary, notes=notes)


def _lay_out_code(draft: Draft, code: dict[str, str]) -> None:
    set_shared(draft, "code_root", ".")
    enter_project(draft, _PROJECT, Project(roots=roots_of(draft.view.layout.repository)))
    for path, text in code.items():
        draft.put(path, text.encode())
    draft.subject = "Add the code that the sample's memories cite"


def _replay_step(draft: Draft, step: _Step, pins: dict[str, list[dict[str, str]]]) -> None:
    """Draft one step. `pins` keeps each memory's sources as they were first pinned."""
    text, is_memory = step.text, step.path.endswith(EXTENSION)
    draft.path = step.path if is_memory else None
    draft.subject = f"{step.verb} {step.path.removesuffix(EXTENSION)}"
    if text and is_memory:
        document = Document(text)
        if step.path not in pins:
            resources = [str(entry["resource"]) for entry in source_entries(document)]
            pinner = Pinner(draft)
            pins[step.path] = [pinner.entry(resource) for resource in resources]
        for position, entry in enumerate(pins[step.path]):
            document = update_record(document, "sources", position, entry)
        text = document.text
    draft.put(step.path, None if text is None else text.encode())


def _code_steps(code: dict[str, str], story: dict[str, Any]) -> list[_Step]:
    """Rewind `code` in place to its first version, and return the steps that change it since."""
    steps = []
    for change in reversed(story["recoded"]):
        path, time = change["path"], parse_date(change["at"])
        actor, reason = change["by"], change["reason"]
        steps.append(_Step(time, "commit", "Change", path, code[path], actor, reason))
        for edit in change["edits"]:
            code[path] = code[path].replace(edit["now"], edit["was"])
    return steps


def _sample_folder() -> Path:
    """The sample is inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "sample-store"
    return packaged if packaged.is_dir() else package.parent / "sample-store"


def _steps(folder: Path, story: dict[str, Any]) -> Iterator[_Step]:
    for file in sorted(folder.rglob(f"*{EXTENSION}")):
        path = file.relative_to(folder).as_posix()
        corrections = [one for one in story["corrected"] if one["id"] + EXTENSION == path]
        yield from _history(path, Document(file.read_text(encoding="utf-8")), corrections)
    for gone in story["deleted"]:
        path = gone["id"] + EXTENSION
        yield from _history(path, Document(gone["text"]), [])
        yield _Step(parse_date(gone["at"]), "rm", "Delete", path, None, gone["by"], gone["reason"])


def _history(path: str, document: Document, corrections: list[dict[str, str]]) -> Iterator[_Step]:
    """A memory's steps, newest first, found by taking each change out of its final text."""
    fields: dict[str, Any] = document.fields
    marks = [{**fields[key], "key": key} for key in _LATER_MARKS if key in fields]
    for event in sorted([*marks, *corrections], key=lambda one: one["at"], reverse=True):
        action, verb = _LATER_MARKS.get(event.get("key", ""), ("edit", "Edit"))
        time, reason = parse_date(event["at"]), event.get("reason", "")
        yield _Step(time, action, verb, path, document.text, event["by"], reason)
        if "key" in event:
            document = editing.unset_field(document, event["key"])
        else:
            document = Document(document.text.replace(event["now"], event["was"]))
    created, actor = parse_date(fields["created"]), fields["generated"]["by"]
    session = fields.get("session", "")
    yield _Step(created, "add", "Add", path, document.text, actor, session=session)
