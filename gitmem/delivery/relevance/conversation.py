"""What came before a prompt in its session."""

from collections.abc import Sequence
from typing import NamedTuple

EARLIER_PROMPTS = 4
"""How many of the earlier prompts count."""


class Conversation(NamedTuple):
    """The agent's last reply, and the person's earlier prompts in order."""

    reply: str = ""
    prompts: Sequence[str] = ()
