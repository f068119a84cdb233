"""Works out which agent an event is from. A subagent shares the session's id, not its context."""

from gitmem.frontends.agent.hooks.events import HookEvent
from gitmem.frontends.agent.hosts import GEMINI, HANDOVER, PROMPT, START, STOP, TOOL
from gitmem.store.clone import Clone

_SUBAGENT_TOOLS = ("invoke_agent", "runSubagent")


def listener_of(event: HookEvent, clone: Clone) -> str:
    """A name for the subagent, or "" for the main agent."""
    if HANDOVER not in event.host.events:
        return event.text("agent_id")
    tool = event.text("tool_name", "toolName")
    # Gemini's subagents send no prompt, so one shows that any that was interrupted has ended.
    is_between_turns = event.moment in (START, STOP) or (event.moment, event.host) == (
        PROMPT,
        GEMINI,
    )
    if event.moment == HANDOVER and tool in ("", *_SUBAGENT_TOOLS):
        clone.count_subagents(event.session, 1)
    elif event.moment == TOOL and tool in _SUBAGENT_TOOLS:
        clone.count_subagents(event.session, -1)
    elif is_between_turns and clone.subagent(event.session):
        clone.count_subagents(event.session, None)
    return event.text("agent_id") or clone.subagent(event.session)
