"""Keeps a team's store up to date around a hook's answer, and tells the person what needs them."""

from collections.abc import Iterator

from gitmem.frontends.agent.hooks.answers import answer
from gitmem.frontends.agent.hooks.events import HookEvent, for_user
from gitmem.frontends.agent.hosts import CHECKING, PROMPT, START, STOP
from gitmem.model.printable import counted, printable, shortened
from gitmem.store import Store
from gitmem.store.clone import Clone
from gitmem.store.team import catch_up, untold_failures

_LONGEST_CAUSE = 300


def answer_with_notices(event: HookEvent, store: Store, remind: bool) -> dict[str, object]:
    is_real = CHECKING not in event.process.environment
    is_shown = bool(for_user(event, ""))
    lines = list(_at_start(store, is_shown)) if is_real and event.moment == START else []
    output = answer(event, store, remind)
    if is_real and event.moment in ((START, PROMPT, STOP) if is_shown else (START,)):
        for failure in untold_failures(store):
            # The cause may quote the remote, whose words must not reach an agent.
            cause = f": {shortened(failure.message, _LONGEST_CAUSE)}" if is_shown else ""
            lines.append(f"an automatic sync failed{cause.rstrip('.')}. Run `gitmem sync`.")
    if not lines:
        return output
    text = "\n".join(f"gitmem: {printable(line)}" for line in lines)
    if is_shown:
        return output | for_user(event, f"{text}\n{output.get('systemMessage', '')}".strip())
    # Cursor shows the person nothing from a hook, so the agent has to pass it on.
    told = f"{output.get('additional_context', '')}\n\nThe user has not been shown this:\n{text}"
    return output | {"additional_context": told.strip()}


def _at_start(store: Store, is_shown: bool) -> Iterator[str]:
    for fault in Clone(store).faults_of_place():
        yield f"{fault.message}. Run `{fault.fix}`."
    if (commits := catch_up(store)) and is_shown:
        yield f"merged {counted(commits, 'commit')} of memories, fetched with the code."
