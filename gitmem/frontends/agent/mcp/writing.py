"""What the tools that write share: some arguments, and the reply."""

import re
from typing import Annotated

from pydantic import Field

from gitmem.frontends.agent.mcp.calls import Words, is_personal, recorded
from gitmem.model.printable import shortened
from gitmem.model.written import Written
from gitmem.store import Store

_LONGEST_NOTE = 300
_MOST_NOTES = 3
# An id as `remember` makes it from the agent's own words. Others are a store's text.
_PLAIN_ID = r"[\w-]{1,30}/[\w-]{1,100}"

Citations = Annotated[
    Words,
    Field(description="The code it is about: PATH::symbol, PATH#L10-L24 or PATH; or a URL"),
]
Globs = Annotated[
    Words,
    Field(description="For a rule about many files, in place of cite: globs like src/**/*.py"),
]
When = Annotated[
    str, Field(description="One line: the situations in which it matters, as a user would ask")
]
Importance = Annotated[int, Field(ge=0, le=10, description="1 to 10; 5 is ordinary")]


def reply(store: Store, written: Written, done: str, not_done: str) -> str:
    where = "personal" if is_personal(store) else "project's"
    waits = ", not committed yet" if written.changed and not written.commit else ""
    first = (
        f"{done if written.changed else not_done} {written.id} "
        f"(revision {written.revision}, in the {where} store{waits})."
    )
    notes = [shortened(note, _LONGEST_NOTE) for note in written.notes[:_MOST_NOTES]]
    if notes or not written.changed or not re.fullmatch(_PLAIN_ID, written.id or ""):
        return recorded([first, *notes])
    return first
