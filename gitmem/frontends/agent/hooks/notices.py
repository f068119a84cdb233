"""What a hook tells the person, and how that reaches them in each host."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.frontends.agent.hooks.events import HookEvent, for_agent
from gitmem.frontends.agent.hosts import CHECKING, CURSOR, PROMPT, START, STOP
from gitmem.model.printable import counted, printable, shortened
from gitmem.store import Store
from gitmem.store.clone import Clone
from gitmem.store.team import catch_up, untold_failures

_LONGEST_CAUSE = 300


class Notice(NamedTuple):
    line: str
    to_pass_on: str = ""
    """The same for an agent to pass on, if it needs the person. It quotes no store or remote."""


def output_of(event: HookEvent, text: str, notices: Sequence[Notice]) -> dict[str, object]:
    """The hook's output in its host's format, with a text for the agent and the notices."""
    shown = [printable(one.line) for one in notices] if _shows_notices(event) else []
    if not shown and (passed := [printable(one.to_pass_on) for one in notices if one.to_pass_on]):
        text = "\n".join([f"{text}\n\nThe user has not been shown this:", *passed]).strip()
    output = for_agent(event, text) if text else {}
    return output | {"systemMessage": "\n".join(shown)} if shown else output


def notices_of_start(event: HookEvent, store: Store) -> Iterator[Notice]:
    """Bring a team's store up to date, and say what keeps agents from the project's memories."""
    if event.moment != START:
        return
    clone = Clone(store)
    if not clone.is_trusted:
        yield Notice(
            f"gitmem: agents are told nothing of {store.path} until you run `gitmem trust`.",
            "gitmem: this project's store is not trusted yet. "
            "That is the user's to decide, with `gitmem trust`.",
        )
    if CHECKING in event.process.environment:
        return
    for fault in clone.faults_of_place():
        line = f"gitmem: {fault.message}. Run `{fault.fix}`."
        yield Notice(line, line)
    if commits := catch_up(store):
        merged = counted(commits, "commit")
        yield Notice(f"gitmem: merged {merged} of memories, fetched with the code.")


def notices_of_failed_syncs(event: HookEvent, store: Store) -> Iterator[Notice]:
    """Each is given once, so only at a moment when it will reach the person."""
    moments = (START, PROMPT, STOP) if _shows_notices(event) else (START,)
    if event.moment in moments and CHECKING not in event.process.environment:
        for failure in untold_failures(store):
            cause = shortened(failure.message, _LONGEST_CAUSE).rstrip(".")
            yield Notice(
                f"gitmem: an automatic sync failed: {cause}. Run `gitmem sync`.",
                "gitmem: an automatic sync failed. Run `gitmem sync`.",
            )


def _shows_notices(event: HookEvent) -> bool:
    return event.host is not CURSOR
