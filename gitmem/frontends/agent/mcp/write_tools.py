"""The tools that write. None can delete, review, set an arbitrary header key or name its actor."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from pydantic import Field

from gitmem.errors import GitmemError, InvalidInput, some_of
from gitmem.frontends.agent.mcp.calls import Id, InPersonal, Tool, ToolCall, Words, recorded
from gitmem.frontends.agent.mcp.update_tools import StillHolds, Update
from gitmem.frontends.agent.mcp.writing import Citations, Globs, Importance, When, reply
from gitmem.model.vocabulary import GLOBAL_SCOPE, SUGGESTED_RELATIONS
from gitmem.model.written import Written
from gitmem.store import Store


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
        lines = [reply(store, written, "Saved", "Already saved as")]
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
            yield "Another memory says otherwise of the same code. Check the code."
            yield "If this replaces it, `link` this with relation supersedes."
            yield recorded([f"Conflicts with {some_of(conflicts)}."])
        if similar := [one for one in readable if one not in conflicts]:
            yield "If this replaces any of these, `link` this with relation supersedes."
            yield recorded([f"Similar: {some_of(similar)}."])
        memory = store.show(written.id or "")
        if self.scope == "branch":
            yield "It holds on this branch only, even after a merge."
        elif self.personal and memory.scope != GLOBAL_SCOPE:
            yield "It holds in this project only, as its scope is not global."
        if not call.agent.may_read(store, memory.id):
            yield "Agents will be told it once the user has reviewed it."


class MarkOutdated(Tool):
    """Mark a memory as untrue on every branch. It stops being recalled, and the user can restore
    it. If only this branch differs, `update` or supersede it.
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
        return reply(store, written, "Marked as outdated", "Already outdated:")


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
        return reply(store, written, "Linked", "The link was already in")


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
        return f"Noted that it {'was irrelevant' if self.irrelevant else 'helped'}."


TOOLS: tuple[type[Tool], ...] = (Remember, Update, StillHolds, MarkOutdated, AddLink, ConfirmUse)
