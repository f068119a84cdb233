"""The tools that write. None can delete, review, set an arbitrary header key or name its actor."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from gitmem.delivery.framing import escaped
from gitmem.delivery.reading import Reading
from gitmem.errors import GitmemError, InvalidInput, some_of
from gitmem.frontends.agent.mcp.calls import Id, InPersonal, Tool, ToolCall, Words, is_personal
from gitmem.model.printable import shortened
from gitmem.model.vocabulary import GLOBAL_SCOPE, STALE, SUGGESTED_RELATIONS
from gitmem.model.written import Written
from gitmem.store import Store

_LONGEST_NOTE = 300
_MOST_NOTES = 3

Citations = Annotated[
    Words,
    Field(description="The code it is about: PATH::symbol, PATH#L10-L24 or PATH; or a URL"),
]
Globs = Annotated[
    Words,
    Field(description="For a rule about many files, in place of cite: globs like src/**/*.py"),
]
When = Annotated[
    str, Field(description="One line: the situations in which it matters, as a user would ask")
]
Importance = Annotated[int, Field(ge=0, le=10, description="1 to 10; 5 is ordinary")]


class Remember(Tool):
    """Save one thing that a later session would need and could not get from the code or git
    history: a decision with its reason, a constraint, the cause and fix of an error (quote its
    message exactly), a procedure, a correction from the user, an unfinished task. Do not save
    what the code plainly says, a log of this session, guesses or secrets. Cite the code that it
    is about: it is then shown whenever that file is opened, and flagged when the code changes.
    The project's memories are shared with the team, so anything about the user (preferences,
    habits, their machine) goes in with personal: true.
    """

    name = "remember"
    text: str = Field(
        min_length=1, description="Markdown that stands alone; its first line states the point"
    )
    title: str = Field("", description="Default: the first line")
    type: str = Field(
        "", description="fact (default), decision, insight, procedure, preference, task or event"
    )
    cite: Citations = Field([])
    applies_to: Globs = Field([])
    when: When = ""
    tags: Words = Field([])
    importance: Importance = 0
    supersedes: Words = Field([], description="Ids of the memories that this one replaces")
    personal: bool = Field(False, description="Save it in the user's own store, unshared")
    scope: Literal["project", "branch", "global"] = Field(
        "project", description="branch: only on this branch. global: in all the user's projects"
    )
    reason: str = Field("", description="Why it is saved, for the history")

    def run(self, call: ToolCall) -> str:
        store = call.store(self.personal)
        written = store.add(
            self.text,
            title=self.title or None,
            type=self.type or None,
            cite=self.cite,
            applies_to=self.applies_to,
            when=self.when,
            tag=self.tags,
            importance=self.importance or None,
            scope=self._scope(call, store),
            supersedes=[call.link_target(store, name) for name in self.supersedes],
            **call.options(self.reason),
        )
        lines = [_report(store, written, "Saved", "Already saved as")]
        with suppress(GitmemError):  # The save succeeded, so a failure here is not reported.
            lines += self._remarks(call, store, written)
        return "\n".join(lines)

    def _scope(self, call: ToolCall, store: Store) -> str | None:
        if self.scope != "branch":
            return GLOBAL_SCOPE if self.scope == GLOBAL_SCOPE else None
        if ":" not in (scope := call.agent.scope_in(store)):
            hint = "Nothing was saved. Check a branch out, or leave `scope` out."
            raise InvalidInput("no branch is checked out here", hint)
        return scope

    def _remarks(self, call: ToolCall, store: Store, written: Written) -> Iterator[str]:
        readable = [one for one in written.similar if call.agent.may_read(store, one)]
        if conflicts := [one for one in readable if one in written.conflicts]:
            yield (
                f"Conflicts with {some_of(conflicts)}, which says otherwise of the same code. "
                "Check the code. If this replaces it, `link` this with relation supersedes."
            )
        if similar := [one for one in readable if one not in conflicts]:
            yield f"Similar: {some_of(similar)}. `mark_outdated` any that this replaces."
        memory = store.show(written.id or "")
        if self.scope == "branch":
            yield "It holds on this branch only, even after a merge."
        elif self.personal and memory.scope != GLOBAL_SCOPE:
            yield "It holds in this project only, as its scope is not global."
        if not call.agent.may_read(store, memory.id):
            yield "Agents will be told it once the user has reviewed it."


class Update(Tool):
    """Correct or extend a memory, or set a task's status. `read` it first and give its revision:
    if someone has changed it since, nothing is saved. To pin its changed code too,
    cite that again. When a fact has changed and was not merely misstated, `remember` the
    new one with `supersedes` instead.
    """

    name = "update"
    id: Id
    revision: str = Field(min_length=1, description="From `read` or your last write")
    text: str = Field("", description="Replaces the whole text")
    append: str = Field("", description="Is added at the end")
    old_text: str = Field("", description="A passage that occurs once, to become new_text")
    new_text: str = ""
    title: str = ""
    status: str = Field("", description="For a task: open, blocked or done")
    importance: Importance = 0
    cite: Citations = Field([])
    uncite: Words = Field([], description="Citations to remove")
    applies_to: Words = Field([], description="Replaces its globs")
    when: str = ""
    tags: Words = Field([], description="Tags to add")
    reason: str = Field("", description="Why, for the history")
    personal: InPersonal = False

    def run(self, call: ToolCall) -> str:
        if self.new_text and not self.old_text:
            raise InvalidInput("new_text needs old_text", "`text` replaces the whole text.")
        store, memory = call.find(self.id, self.personal)
        fields = {"title": self.title, "status": self.status, "importance": self.importance}
        fields |= {"applies_to": self.applies_to, "when": self.when}
        rewords = (
            self.append.strip()
            or self.old_text != self.new_text
            or self.text.strip() not in ("", memory.body.strip())
            or self.title not in ("", memory.title)
        )
        base = (
            _from_what_holds(call.reviewer.reading(store, memory.id))
            if rewords or self.cite or self.uncite
            else _Base()
        )
        written = store.edit(
            memory.id,
            body=self.text if self.text.strip() else base.body,
            append=self.append,
            replace=(self.old_text, self.new_text) if self.old_text else None,
            set=base.header | {key: value for key, value in fields.items() if value},
            # Drop the reviews: one typed by hand has no digest of the text, so it would go on
            # vouching for the new words. Nor has any seen code that is cited in another's place.
            unset=["verified"] if rewords or (self.cite and self.uncite) else [],
            cite=self.cite,
            uncite=self.uncite,
            tag=self.tags,
            **call.options(self.reason, self.revision),
        )
        report = _report(store, written, "Updated", "Nothing changed in")
        if rewords and (now := store.show(memory.id)).stale and not now.minor:
            report += "\nIt is still stale. If it is now true of the code: `still_holds`."
        return report


class StillHolds(Tool):
    """Say that a stale memory is true of its code as that is now, which pins the code anew. Check
    the change first: `read` gives the diff. It does not count as a person's review.
    """

    name = "still_holds"
    id: Id
    cite: Words = Field([], description="If its code is gone: the code that took its place")
    reason: str = ""
    personal: bool = False

    def run(self, call: ToolCall) -> str:
        store, memory = call.find(self.id, self.personal)
        reading = call.reviewer.reading(store, memory.id)
        stale = [one for one in reading.cited if one.state in STALE]
        if not stale:
            return f"Nothing was done: {escaped(memory.id)} is not stale in this checkout."
        gone = [one.resource for one in stale if one.state == "gone" and self.cite]
        base = _from_what_holds(reading)
        written = store.edit(
            memory.id,
            body=base.body,
            set=base.header,
            unset="verified",
            cite=[*(one.resource for one in stale if one.resource not in gone), *self.cite],
            uncite=gone,
            **call.options(self.reason or "It still holds for the changed code.", memory.revision),
        )
        return _report(store, written, "Pinned anew the code of", "Nothing changed in")


class MarkOutdated(Tool):
    """Mark a memory as no longer true. It stops being recalled; its text and history stay, and
    the user can restore it.
    """

    name = "mark_outdated"
    id: Id
    reason: str = Field(min_length=1, description="What shows that it no longer holds")
    superseded_by: str = Field("", description="The id of the memory that replaces it")
    personal: InPersonal = False

    def run(self, call: ToolCall) -> str:
        store, memory = call.find(self.id, self.personal)
        successor = call.link_target(store, self.superseded_by) if self.superseded_by else None
        written = store.retire(memory.id, superseded_by=successor, **call.options(self.reason))
        return _report(store, written, "Marked as outdated", "Already outdated:")


class AddLink(Tool):
    """Record how one memory relates to another of the same store."""

    name = "link"
    id: Id
    relation: str = Field(json_schema_extra={"enum": [*SUGGESTED_RELATIONS]})
    target: Id
    personal: InPersonal = False

    def run(self, call: ToolCall) -> str:
        if self.relation not in SUGGESTED_RELATIONS:  # It becomes a header key, so limit it.
            hint = f"Use one of {', '.join(SUGGESTED_RELATIONS)}."
            raise InvalidInput(f"'{self.relation}' is not a relation", hint)
        store, memory = call.find(self.id, self.personal)
        target = call.link_target(store, self.target)
        written = store.link(memory.id, self.relation, target, **call.options())
        return _report(store, written, "Linked", "The link was already in")


class ConfirmUse(Tool):
    """Say that a memory you were given helped, which keeps it from fading, or that it was
    irrelevant, which lowers it. This is no review: its trust stays as it is.
    """

    name = "confirm_use"
    id: Id
    irrelevant: bool = False
    personal: InPersonal = False

    def run(self, call: ToolCall) -> str:
        store, memory = call.find(self.id, self.personal)
        store.used(memory.id, irrelevant=self.irrelevant, **call.options())
        call.agent.note_read(store, self.name, memory.id)
        return f"Noted that {memory.id} {'was irrelevant' if self.irrelevant else 'helped'}."


class _Base(NamedTuple):
    """The text and header keys that an edit starts from, where they are not the memory's own."""

    body: str | None = None
    header: dict[str, object] = {}  # noqa: RUF012


def _from_what_holds(reading: Reading) -> _Base:
    """An agent that was told an earlier version means that one. History keeps the other."""
    holder = reading.holder
    if holder is None or holder.body is None:
        return _Base()
    sources = [citation.entry for citation in holder.citations]
    return _Base(holder.body, {"title": holder.row.title, "sources": sources})


def _report(store: Store, written: Written, done: str, not_done: str) -> str:
    where = "personal" if is_personal(store) else "project's"
    waits = ", not committed yet" if written.changed and not written.commit else ""
    first = (
        f"{done if written.changed else not_done} {written.id} "
        f"(revision {written.revision}, in the {where} store{waits})."
    )
    notes = (shortened(note, _LONGEST_NOTE) for note in written.notes[:_MOST_NOTES])
    return "\n".join([first, *notes])


TOOLS: tuple[type[Tool], ...] = (Remember, Update, StillHolds, MarkOutdated, AddLink, ConfirmUse)
