"""What the person must hear of the store itself. No text of the store is in it."""

from gitmem.frontends.agent.hooks.events import HookEvent, for_user
from gitmem.frontends.agent.hosts import START
from gitmem.model.printable import printable
from gitmem.store import Store
from gitmem.store.clone import Clone


def with_notices(event: HookEvent, store: Store, output: dict[str, object]) -> dict[str, object]:
    if event.moment != START:
        return output
    faults = Clone(store).faults_of_place()
    lines = [printable(f"gitmem: {fault.message}. Run `{fault.fix}`.") for fault in faults]
    if not lines:
        return output
    if shown := for_user(event, "\n".join([*lines, str(output.get("systemMessage", ""))]).strip()):
        return output | shown
    # Cursor shows the person nothing from a hook, so the agent has to pass it on.
    told = [str(output.get("additional_context", "")), "The user has not been shown this:", *lines]
    return output | {"additional_context": "\n".join(told).strip()}
