"""How cited code has changed."""

from difflib import SequenceMatcher

from gitmem.citations.old_code import OldCode
from gitmem.citations.source_file import SourceFile

_MOST_LINES_COMPARED = 5000


def diff_of(old: OldCode, file: SourceFile | None, first: int, last: int) -> str:
    """From the pinned code to these lines, or to nothing if there is no file. It may be empty."""
    was, now = old.file.shown(old.first, old.last), file.shown(first, last) if file else []
    hunks = _hunks(was, old.first, now, first)
    heads = [f"--- a/{old.file.path}", f"+++ b/{file.path}" if file else "+++ /dev/null"]
    return "\n".join([*heads, *hunks, ""]) if hunks else ""


def _hunks(old: list[str], old_first: int, new: list[str], new_first: int) -> list[str]:
    """The hunks as `diff -u` has them, with the lines numbered as in the files."""
    if max(len(old), len(new)) > _MOST_LINES_COMPARED:
        return []
    lines = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes():
        (_, was, _, now, _), (_, _, was_end, _, now_end) = group[0], group[-1]
        lines.append(f"@@ -{old_first + was},{was_end - was} +{new_first + now},{now_end - now} @@")
        for change, was, was_end, now, now_end in group:
            lines += [(" " if change == "equal" else "-") + line for line in old[was:was_end]]
            lines += ["+" + line for line in new[now:now_end] if change != "equal"]
    return lines
