"""Fills a new store with the sample, replaying the history that its headers and story tell."""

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
from gitmem.model.ids import EXTENSION
from gitmem.vcs.layout import SETTINGS_FILE
from gitmem.writes.draft import Draft
from gitmem.writes.init import start
from gitmem.writes.intent import Backdating, Intent
from gitmem.writes.result import Written
from gitmem.writes.writer import Writer

_STORY = ".story.toml"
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
    memory_id: str
    text: str | None
    actor: str
    reason: str = ""
    session: str = ""


def require_empty(root: str) -> None:
    if Path(root, SETTINGS_FILE).exists() or any(Path(root).rglob(f"*{EXTENSION}")):
        hint = "Give the sample a new folder: `gitmem init --sample demo`."
        raise Conflict(f"{root} already holds notes or a store", hint, code="not-empty")


def replay_sample(cache: Cache, intent: Intent) -> Written:
    steps = sorted(_steps(_sample_folder()), key=lambda step: step.time)
    writer = Writer(cache)
    intent = intent._replace(op_id="", backdating=Backdating(*_AUTHOR, steps[0].time - 3600))
    result = start(cache, None, intent)
    for done, step in enumerate(steps, start=1):
        backdating = Backdating(*_AUTHOR, step.time)
        as_then = intent._replace(
            reason=step.reason, actor=step.actor, session=step.session, backdating=backdating
        )
        commit = writer.write(step.action, partial(_take, step=step), as_then, None).commit
        cache.progress("Replaying the sample's history", done, len(steps))
    note = "The sample's project, people and events are made up."
    return Written(None, None, commit, True, result.store, result.summary, notes=(note,))


def _take(draft: Draft, step: _Step) -> None:
    draft.path, draft.subject = step.memory_id + EXTENSION, f"{step.verb} {step.memory_id}"
    draft.put(draft.path, None if step.text is None else step.text.encode())


def _sample_folder() -> Path:
    """Inside the package in a wheel; beside it in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "sample-store"
    return packaged if packaged.is_dir() else package.parent / "sample-store"


def _steps(folder: Path) -> Iterator[_Step]:
    story = tomllib.loads((folder / _STORY).read_text(encoding="utf-8"))
    for file in sorted(folder.rglob(f"*{EXTENSION}")):
        memory_id = file.relative_to(folder).with_suffix("").as_posix()
        corrections = [one for one in story["corrected"] if one["id"] == memory_id]
        yield from _life(memory_id, Document(file.read_text(encoding="utf-8")), corrections)
    for gone in story["deleted"]:
        yield from _life(gone["id"], Document(gone["text"]), [])
        yield _Step(
            parse_date(gone["at"]), "rm", "Delete", gone["id"], None, gone["by"], gone["reason"]
        )


def _life(memory_id: str, document: Document, corrections: list[dict[str, str]]) -> Iterator[_Step]:
    """From the final text backwards: each step is the text before the later ones."""
    fields: dict[str, Any] = document.fields
    marks = [{**fields[key], "key": key} for key in _LATER_MARKS if key in fields]
    for event in sorted([*marks, *corrections], key=lambda one: one["at"], reverse=True):
        action, verb = _LATER_MARKS.get(event.get("key", ""), ("edit", "Edit"))
        time, reason = parse_date(event["at"]), event.get("reason", "")
        yield _Step(time, action, verb, memory_id, document.text, event["by"], reason)
        if "key" in event:
            document = editing.unset_field(document, event["key"])
        else:
            document = Document(document.text.replace(event["now"], event["was"]))
    created, actor = parse_date(fields["created"]), fields["generated"]["by"]
    session = fields.get("session", "")
    yield _Step(created, "add", "Add", memory_id, document.text, actor, session=session)
