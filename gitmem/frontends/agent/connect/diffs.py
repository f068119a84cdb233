"""Shows a change to a host's settings without what stays, which may be another server's token."""

import difflib
import re

from gitmem.model.printable import printable

_HIDDEN = "…"
# A comment, a string or a bare word, in JSON or TOML. The second group follows a key.
_WORD = re.compile(
    r"""((?://|#).*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'{}\[\],:=]+)(\s*[:=])?"""
)


def discreet_diff(path: str, before: str, after: str) -> str:
    """A unified diff with no context. Values that a changed line only carries along are hidden."""
    diff = difflib.unified_diff(
        before.splitlines(), after.splitlines(), path, path, n=0, lineterm=""
    )
    lines = list(diff)
    names, hunks = lines[:2], lines[2:]
    removed, added = (
        {word[1] for line in hunks if line[0] == sign for word in _WORD.finditer(line, 1)}
        for sign in "-+"
    )

    def shown(word: re.Match[str]) -> str:
        if word[2] or word[1] not in removed or word[1] not in added:
            return word[0]
        return f'"{_HIDDEN}"' if word[1][0] in "\"'" else _HIDDEN

    hunks = [line if line[0] == "@" else line[0] + _WORD.sub(shown, line[1:]) for line in hunks]
    return printable("\n".join([*names, *hunks]), lines=True)
