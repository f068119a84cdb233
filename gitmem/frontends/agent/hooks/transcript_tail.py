"""Reads what was last said from the end of a host's transcript, to make sense of a follow-up.

No host promises its format, so whatever is not understood is passed over.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from gitmem.delivery.relevance.conversation import EARLIER_PROMPTS, Conversation

_TAIL_BYTES = 1 << 19
# Most of a transcript is the results of tools, which are not worth parsing.
_LONGEST_ROW = 100_000
# Hosts put their own words in a person's turn, in tags such as `<task-notification>`.
_HOSTS_OWN = r"(?s)<(?!user_query)([a-z]+[-_][a-z_-]+)>.*?</\1>|</?user_query>"


def conversation_before(transcript: str, prompt: str) -> Conversation:
    reply = ""
    prompts: list[str] = []
    for is_person, text in _messages_from_the_last(transcript):
        if not is_person:
            reply = reply or ("" if prompts else text)
        elif text := re.sub(_HOSTS_OWN, "", text).strip():
            # A host may have written this prompt already, and may write a message twice.
            is_this_one = not (reply or prompts) and text == prompt.strip()
            if not is_this_one and text not in prompts[-1:]:
                prompts.append(text)
        if len(prompts) == EARLIER_PROMPTS:
            break
    return Conversation(reply, prompts[::-1])


def _messages_from_the_last(path: str) -> Iterator[tuple[bool, str]]:
    tail = b""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
            tail = file.read(_TAIL_BYTES)
    for line in reversed(tail.split(b"\n")):
        if len(line) <= _LONGEST_ROW and b'"tool_use_id"' not in line:
            with suppress(ValueError, RecursionError):
                role, content = _message_in(json.loads(line))
                if text := _text_of(content):
                    yield role.lower().startswith("user"), text


def _message_in(row: object) -> tuple[str, object]:
    match row:
        case {"isMeta": True} | {"isSidechain": True} | {"isCompactSummary": True}:
            pass
        case (
            {"type": "user" | "assistant" as role, "message": {"content": content}}  # Claude Code
            | {"role": "user" | "assistant" as role, "message": {"content": content}}  # Cursor
            | {"type": "user" | "gemini" as role, "content": content}  # Gemini CLI
            | {"type": "user.message" | "assistant.message" as role, "data": {"content": content}}
            | {
                "payload": {
                    "item": {"type": "UserMessage" | "AgentMessage" as role, "content": content}
                }
            }
            | {"payload": {"type": "user_message" | "agent_message" as role, "message": content}}
        ):
            return role, content
    return "", None


def _text_of(content: object) -> str:
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    blocks = (one for one in content if isinstance(one, dict) and not one.get("thought"))
    return "\n".join(text for one in blocks if isinstance(text := one.get("text"), str))
