"""Names inside the commands that hints offer, so that those can be pasted into a shell."""

import re


def for_shell(name: str) -> str:
    if re.fullmatch(r"[\w@%+=:,./-]+", name):
        return name
    import shlex

    return shlex.quote(name)
