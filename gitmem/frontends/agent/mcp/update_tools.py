"""The tools that correct a memory, or vouch for it after its code has changed."""

from typing import NamedTuple

from pydantic import Field

from gitmem.delivery.reading import Reading
from gitmem.errors import InvalidInput
from gitmem.frontends.agent.mcp.calls import Id, InPersonal, Tool, ToolCall, Words
from gitmem.frontends.agent.mcp.writing import Citations, Importance, reply
from gitmem.model.vocabulary import STALE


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
        report = reply(store, written, "Updated", "Nothing changed in")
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
            return "Nothing was done: it is not stale in this checkout."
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
        return reply(store, written, "Pinned anew the code of", "Nothing changed in")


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
