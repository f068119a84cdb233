"""Has the agent that changes code review the memories that its change makes stale."""

from collections.abc import Sequence

from gitmem.store.agents import Agent
from gitmem.store.reviewing import Reviewer

_NOTICE_BUDGET, _REMINDER_BUDGET = 600, 300  # In tokens.

# Worded as facts, like the brief.
CHOICES = (
    "Each of these memories stays flagged until it is settled in one of three ways. It still "
    "holds: `still_holds` pins the new code. To correct it: `update` with the right text and the "
    "same `cite`, or `remember` with `supersedes`; branches with the old code keep the old text. "
    "To retire it, only if it is untrue on every branch: `mark_outdated`. `read` gives the diff."
)


def after_edit(agent: Agent, files: Sequence[str] | None) -> str:
    """The notice for an edit of these files or, with None, for a command that may edit any."""
    heading = "This change made them stale."
    notes = Reviewer(agent).made_stale(files, heading, _NOTICE_BUDGET)
    return notes and f"{notes}\n{CHOICES}"


def at_turns_end(agent: Agent) -> str:
    heading = "This session's changes made them stale, and they are still open."
    notes = Reviewer(agent).left_open(heading, _REMINDER_BUDGET)
    return notes and f"{notes}\n{CHOICES}"
