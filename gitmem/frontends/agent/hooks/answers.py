"""What to say at each moment. `Audience` decides which memories an agent may be told."""

import os

from gitmem.activity import journal, sightings
from gitmem.agent import selections, sessions
from gitmem.agent.hooks.events import Event, for_agent, for_user
from gitmem.agent.hooks.reminding import REMINDER, is_code, reminder
from gitmem.agent.hosts import CHECKING, COMPACT, END, PROMPT, START, STOP
from gitmem.store import Store
from gitmem.store.audience import Audience

# In tokens. Codex takes about 2,500 from a hook, and Claude Code 10,000 characters.
_PROMPT_BUDGET = 800
_TOOL_BUDGET = 500


def answer(event: Event, store: Store, remind: bool) -> dict[str, object] | None:
    home = store._home
    if not home.exists:
        return None
    if CHECKING not in os.environ:
        sightings.record(home.layout, event.host.key, event.moment)
    if event.session:
        sessions.note_current(home.layout, event.host, event.session)
    # A subagent shares the session's id, but not its context.
    listener = event.text("agent_id")
    audience = Audience(store, event.session, via="hook", actor=event.host.key, listener=listener)
    text = _text(event, audience, remind) if audience.stores else ""
    output = for_agent(event, text) if text else {}
    if event.moment == START and not home.is_trusted:
        notice = f"gitmem: agents are told nothing of {store.path} until you run `gitmem trust`."
        output.update(for_user(event, notice) or {})
    return output


def _text(event: Event, audience: Audience[Store], remind: bool) -> str:
    if event.moment == PROMPT:
        # Some hosts send the reminder back as a prompt.
        return (
            "" if event.prompt == REMINDER else audience.context(event.prompt, _PROMPT_BUDGET).text
        )
    if event.moment == START:
        from gitmem.agent.hooks.starting import begin

        _note(event, audience, journal.START)
        return begin(event, audience)
    if event.moment == STOP:
        return reminder(event, audience) if remind else ""
    if event.moment == COMPACT:
        from gitmem.agent.hooks.compaction import is_compaction

        if is_compaction(event):
            audience.forget()
        return ""
    if event.moment == END:
        _note(event, audience, journal.END)
        return ""
    return _after_tool(event, audience)


def _after_tool(event: Event, audience: Audience[Store]) -> str:
    from gitmem.agent.hooks.tool_use import tool_use

    use = tool_use(event)
    if use.error:
        return audience.holding(use.error, _TOOL_BUDGET).text
    if use.edited and any(is_code(file, audience) for file in use.files):
        _note(event, audience, journal.CODE_EDIT)
    citing = selections.citing(audience, use.files)
    heading = f"They cite {'this file' if len(use.files) == 1 else 'these files'}."
    return audience.tell("file", citing, _TOOL_BUDGET, heading=heading).text if citing else ""


def _note(event: Event, audience: Audience[Store], step: str) -> None:
    layout = audience.stores[0]._home.layout
    journal.record(layout, event.session, "hook", step, actor=event.host.key)
