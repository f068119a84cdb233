"""Writes the core memories into a block of `AGENTS.md` or `CLAUDE.md`, leaving the rest alone.

Each memory is one list item, so its text cannot end the block or leave a code fence open.
"""

import re
import textwrap

from gitmem.delivery.visibility import Visibility, scope_at
from gitmem.errors import GitmemError
from gitmem.exchange.exporting import Export, escaped
from gitmem.exchange.managed_block import BEGIN, END, find_block
from gitmem.exchange.records import Damage
from gitmem.model.document import Document, tidy_body, with_line_ends
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed, parse
from gitmem.model.printable import printable
from gitmem.model.vocabulary import project_in

_OPENING = (
    "<!-- `gitmem export` replaces this block. Change the memories, not these lines. -->\n"
    "## Core memories"
)
# Claude Code and Gemini read the file that `@path` names into the prompt.
_IMPORT = re.compile(r"`[^`\n]*`|(?<![\w\\])@")


def write(export: Export, scope: str | None) -> tuple[int, bool]:
    earlier = export.earlier_file()
    document, block = _read(export, earlier)
    export = export._replace(selection=export.selection.active().core())
    # The file is read on every branch, so no branch's memories belong in it.
    scope = scope or project_in(scope_at(export.view.layout, str(export.target.parent)))
    visibility = Visibility(export.view, scope)
    items: list[tuple[int, str]] = []
    for row, data in export.memories():
        memory = parse(row.path, data)
        if not visibility.permits(row):
            export.skips.add(f"not for agents in the scope {scope}, or not reviewed", row.id)
        elif memory.errors:
            export.skips.add("`gitmem check` finds an error in it", row.id)
        else:
            items.append((row.importance, _item(memory, row.id)))
    texts = [text for _, text in sorted(items, key=lambda item: -item[0])]
    parts = [f"{BEGIN}\n{_OPENING}", *(texts or ["There are none yet."]), END]
    text, newline = document.text, document.newline
    new = with_line_ends("\n\n".join(parts), newline)
    if block:
        text = text[: block[0]] + new + text[block[1] :]
    else:
        if text.strip("\ufeff"):  # Leave a blank line before the block.
            text += newline * max(2 - text.count("\n", len(text.rstrip())), 0)
        text += new + newline
        if find_block(Document(text)) is None:
            message = f"{export.target} ends inside a code block"
            raise GitmemError(message, "Nothing was written. Close its fence.", code="damaged")
    return len(items), export.replace_file(earlier, text.encode())


def _read(export: Export, data: bytes) -> tuple[Document, tuple[int, int] | None]:
    try:
        document = Document(data.decode())
        return document, find_block(document)
    except UnicodeDecodeError:
        message = f"{export.target} is not UTF-8"
        raise GitmemError(message, "Save it as UTF-8 first.", code="encoding") from None
    except Damage as error:
        hint = "Nothing was written. Mend the markers, or delete them with the block."
        raise GitmemError(f"{export.target}:{error.line}: {error}", hint, code="damaged") from None


def _item(memory: Parsed, memory_id: str) -> str:
    document, title = memory.document, memory.fields.title
    pieces, done = [], document.body_start
    for start, end in memory.markup.code_blocks:
        pieces += [_without_imports(document.text[done:start]), document.text[start:end]]
        done = end
    pieces.append(_without_imports(document.text[done:]))
    body = printable(tidy_body("".join(pieces)), lines=True)
    first, _, rest = body.partition("\n")
    if fold(first.lstrip("# ")) == fold(title):
        body = rest.strip("\n")
    head = _without_imports(f"- **{escaped(title)}** ({escaped(memory_id)})")
    return "\n\n".join(filter(None, [head, textwrap.indent(body, "  ")]))


def _without_imports(text: str) -> str:
    return _IMPORT.sub(lambda found: "\\@" if found[0] == "@" else found[0], text)
