"""Answers each kind of event. The store's `Agent` decides which memories may be told."""

import os

from gitmem.delivery.standing_rules import OFFER, states_a_rule
from gitmem.frontends.agent.hooks.brief import opening_brief, owed_brief
from gitmem.frontends.agent.hooks.compaction import is_compaction
from gitmem.frontends.agent.hooks.events import HookEvent
from gitmem.frontends.agent.hooks.learning import keep_learning
from gitmem.frontends.agent.hooks.listeners import listener_of
from gitmem.frontends.agent.hooks.notices import (
    Notice,
    notices_of_failed_syncs,
    notices_of_start,
    output_of,
)
from gitmem.frontends.agent.hooks.places import command_folder
from gitmem.frontends.agent.hooks.reviewing import CHOICES, after_edit, at_turns_end
from gitmem.frontends.agent.hooks.told_line import told_line
from gitmem.frontends.agent.hooks.transcript_tail import conversation_before
from gitmem.frontends.agent.hosts import CHECKING, COMPACT, END, FAILURE, PROMPT, START, STOP, TOOL
from gitmem.learning import OWN_RUN_VARIABLE
from gitmem.settings.projects import working_in
from gitmem.store import Store
from gitmem.store.agents import Agent
from gitmem.store.clone import Clone
from gitmem.store.reviewing import Reviewer

_TOOL_BUDGET = 500  # In tokens.

REMINDER = (
    "This session edited code and saved nothing in gitmem. If it turned up something that a "
    "later session could not get from the code (a decision and its reason, the cause of an error, "
    "a correction from the user), `remember` saves it. If not, there is nothing to do. "
    "This reminder comes once."
)


def answer(event: HookEvent, store: Store, remind: bool) -> dict[str, object]:
    """The hook's output in its host's format, or an empty dict if there is nothing to say."""
    if OWN_RUN_VARIABLE in event.process.environment:
        return {}
    # First, as it merges what a teammate retired.
    notices = list(notices_of_start(event, store))
    text = ""
    if Clone(store).exists:
        agent = _agent_of(event, store)
        text = _text(event, agent, remind) if agent.stores else ""
        if agent.told and agent.shows_told:
            notices.append(Notice(told_line(agent.told)))
        notices += keep_learning(event, store)
    notices += notices_of_failed_syncs(event, store)
    return output_of(event, text, notices)


def _agent_of(event: HookEvent, store: Store) -> Agent:
    """The agent that sent the event, whose host and session are noted as seen."""
    clone = Clone(store)
    if CHECKING not in os.environ:
        clone.note_seen(event.host.key, event.moment)
    if event.session:
        clone.note_current_session(event.host.key, event.session, event.process.parent)
    return Agent(store, event.session, event.host.key, listener_of(event, clone), event.version)


def _text(event: HookEvent, agent: Agent, remind: bool) -> str:
    if event.moment == PROMPT:
        # Some hosts send the reminder back as a prompt.
        is_ours = event.prompt.endswith((REMINDER, CHOICES))
        return "" if is_ours or event.is_a_notification else _on_prompt(event, agent)
    if event.moment in (TOOL, FAILURE):
        return _after_tool(event, agent)
    if event.moment == START:
        agent.note_start()
        Reviewer(agent).catch_up(begin=True)
        return opening_brief(event, agent)
    if event.moment == STOP and remind:
        return _reminder(event, agent)
    if event.moment == COMPACT and is_compaction(event):
        agent.forget(owe_opening=True)
    elif event.moment == END:
        agent.note_end()
    return ""


def _on_prompt(event: HookEvent, agent: Agent) -> str:
    Reviewer(agent).catch_up()
    brief = owed_brief(agent)
    offer = OFFER if states_a_rule(event.prompt) else ""
    before = conversation_before(event.text("transcript_path"), event.prompt)
    told = agent.context(event.prompt, before=before)
    return "\n\n".join(filter(None, (brief, told.text, offer)))


def _reminder(event: HookEvent, agent: Agent) -> str:
    """When a turn ends normally: the memories left stale and, once, that nothing was saved."""
    is_continuing = event.payload.get("stop_hook_active") or event.payload.get("loop_count")
    is_continuing = is_continuing or event.payload.get("background_tasks")
    if not event.session or is_continuing or event.text("status") in ("aborted", "error"):
        return ""
    is_due = agent.has_edited_code_without_saving() and agent.is_first("reminder", if_unsure=False)
    return f"{at_turns_end(agent)}\n\n{REMINDER if is_due else ''}".strip()


def _after_tool(event: HookEvent, agent: Agent) -> str:
    from gitmem.frontends.agent.hooks.tool_use import tool_use

    with working_in(command_folder(event)):
        use = tool_use(event)
    if use.edited:
        agent.note_edit(use.files)
    # The notice comes first, so that its memories are not told again below.
    may_have_edited = use.is_shell or use.edited
    notice = after_edit(agent, None if use.is_shell else use.files) if may_have_edited else ""
    told = [agent.memories_for_error(use.error, _TOOL_BUDGET)] if use.error else []
    if use.touched or use.commands:
        told.append(agent.on_action(use.touched, use.commands))
    return "\n\n".join(filter(None, [notice, *(one.text for one in told)]))
