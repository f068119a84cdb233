"""The tools that change nothing."""

from typing import Annotated

from pydantic import Field

from gitmem.delivery.context import Context
from gitmem.delivery.framing import tokens_in
from gitmem.errors import InvalidInput, NotFound
from gitmem.frontends.agent.mcp.calls import Id, InPersonal, Tool, ToolCall, Words
from gitmem.frontends.agent.mcp.memory_page import page_of_conversation, page_of_memory

_USUAL_BUDGET = 1200

Budget = Annotated[int, Field(ge=100, le=8000, description="The most tokens to return")]


class Recall(Tool):
    """Search the memories of this project and of the user. Use it before work in an unfamiliar
    area, on an error (paste its message), or when the user refers to something earlier. Gives
    snippets with id, age and trust, best first; `read` gives one whole. Outdated memories are
    left out. A few past conversations may follow.
    """

    name = "recall"
    query: str = Field("", description='Words, a question, or "an exact phrase"')
    type: str = Field("", description="Only this type, such as decision")
    tags: Words = Field([], description="Only with all these tags")
    limit: int = Field(6, ge=1, le=50)
    budget: Budget = _USUAL_BUDGET
    stale: bool = Field(False, description="In place of a query: all whose code has changed")
    offset: int = Field(0, ge=0, description="With stale: how many to skip")

    def run(self, call: ToolCall) -> str:
        if self.stale:
            return self._stale(call)
        if not self.query:
            raise InvalidInput("query: field required", "Give one, or stale: true.")
        if self.offset:
            raise InvalidInput("offset goes with stale", "For more matches, raise `limit`.")
        found = call.agent.recall(
            self.query, self.budget, self.limit, type=self.type or None, tag=self.tags
        )
        answer = _answer(call, found, "No memory matches. Other words may find one.")
        if self.type or self.tags:
            return answer
        past = call.past.matching(self.query, self.budget - tokens_in(answer))
        return f"{answer}\n{past}".rstrip()

    def _stale(self, call: ToolCall) -> str:
        page = self.offset, self.limit, self.budget
        found, total = call.reviewer.stale(*page, type=self.type or None, tag=self.tags)
        none = f"Only {total:,} are stale." if total else "No memory is stale."
        answer, end = _answer(call, found, none), self.offset + len(found.results)
        if not found.results or end >= total:
            return answer
        return (
            f"{answer}\n{self.offset + 1} to {end} of {total:,}. Offset {end} goes on, "
            "less one for each that you settle."
        )


class Read(Tool):
    """Read one memory: its text, revision, trust, links, citations with their diffs, and history.
    Or a past conversation, by its `session:` id. A long text comes in pages.
    """

    name = "read"
    id: Id
    offset: int = Field(0, ge=0, description="Where in the text to start, in characters")
    personal: InPersonal = False

    def run(self, call: ToolCall) -> str:
        try:
            store, memory = call.find(self.id, self.personal)
        except NotFound:
            if conversation := call.past.conversation(self.id):
                return page_of_conversation(*conversation, self.offset)
            raise
        reading = call.reviewer.reading(store, memory.id)
        page = page_of_memory(call.agent, store, memory, reading, self.offset)
        if not self.offset:
            call.reviewer.note_shown(store, reading)
        call.agent.note_read(store, self.name, memory.id)
        call.agent.note_opened(store, memory.id)
        return page


class Why(Tool):
    """The memories that cite a file, a line or a symbol: why the code is as it is. Use it before
    changing or removing code whose reason is not plain.
    """

    name = "why"
    path: str = Field(min_length=1, description="PATH, PATH:LINE or PATH::symbol")
    budget: Budget = _USUAL_BUDGET

    def run(self, call: ToolCall) -> str:
        citing = [*call.agent.citing([self.path]), *call.agent.rules_for(self.path)]
        heading = "They cite that code, or apply to it."
        found = call.agent.tell(self.name, citing, self.budget, heading=heading, asked=True)
        answer = _answer(call, found, "No memory cites that code.")
        past = call.past.that_edited(self.path, self.budget - tokens_in(answer))
        return f"{answer}\n{past}".rstrip()


class OpenTasks(Tool):
    """List the tasks that are still open, the most important first. `update` with status "done"
    closes one.
    """

    name = "open_tasks"
    budget: Budget = _USUAL_BUDGET

    def run(self, call: ToolCall) -> str:
        tasks = call.agent.open_tasks()
        found = call.agent.tell(self.name, tasks, self.budget, heading="Open tasks.", asked=True)
        return _answer(call, found, "No task is open.")


def _answer(call: ToolCall, found: Context, otherwise: str) -> str:
    if found.total and not found.text:
        otherwise = f"{found.total:,} found, but none fits in the budget. Raise it."
    return f"{found.text or otherwise}\n{call.untrusted_notice}".rstrip()


TOOLS: tuple[type[Tool], ...] = (Recall, Read, Why, OpenTasks)
