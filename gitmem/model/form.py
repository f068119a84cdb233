"""A memory as the texts of an editor's fields, and the merge of two people's changes to them."""

from dataclasses import asdict, dataclass, replace

from gitmem.model import editing
from gitmem.model.document import Document, with_line_ends
from gitmem.model.fields import as_list
from gitmem.model.header import Value
from gitmem.model.merging import merge_memory, without_conflicts
from gitmem.model.parsing import Parsed
from gitmem.model.rendering import inline, render_header
from gitmem.model.word_lists import as_line, from_line

_ONE_A_LINE = ("applies_to", "sources")


@dataclass(frozen=True)
class Form:
    """`tags` are on one line; `applies_to` and `sources` have an item a line.

    `file` is the whole file, which a person edits in place of all the rest.
    """

    title: str = ""
    type: str = ""
    tags: str = ""
    scope: str = ""
    tier: str = ""
    status: str = ""
    importance: str = ""
    confidence: str = ""
    when: str = ""
    applies_to: str = ""
    sources: str = ""
    body: str = ""
    file: str = ""


@dataclass(frozen=True)
class MergedForm:
    """`conflicts` says where both changed the same thing, and what became of it."""

    form: Form
    conflicts: tuple[str, ...]


def form_of(memory: Parsed) -> Form:
    fields, document = memory.fields, memory.document
    return Form(
        title=fields.title,
        type=fields.type,
        tags=as_line(fields.tags),
        scope=fields.scope,
        tier=fields.tier,
        status=fields.status,
        importance=str(fields.importance),
        confidence=f"{fields.confidence:g}",
        when=_typed(document, "when"),
        applies_to=_typed(document, "applies_to"),
        sources="\n".join(fields.sources),
        body=document.body,
        file=with_line_ends(document.text, "\n") if memory.has_text else "",
    )


def merge_forms(base: Form, draft: Form, saved: Form) -> MergedForm:
    """Bring what was saved since `base` into a draft. Of two values, the draft's stays."""
    is_file = draft.file != base.file
    old, mine, other = (one.file if is_file else _as_file(one) for one in (base, draft, saved))
    merged = merge_memory(old, ours=other, theirs=mine)
    document = without_conflicts(Document(merged.text), merged.conflicts)
    if is_file:
        return MergedForm(replace(saved, file=document.text), tuple(merged.conflicts))
    typed = {key: _typed(document, key) for key in _header_of(saved)}
    form = Form(**typed, body=document.body, file=saved.file)
    return MergedForm(form, tuple(merged.conflicts))


def _as_file(form: Form) -> str:
    """A file that holds just the form's texts. Unlike a save, this refuses no half-typed value."""
    header = {key: value for key, value in _header_of(form).items() if value}
    return editing.set_body(Document(render_header(header)), form.body).text


def _header_of(form: Form) -> dict[str, Value]:
    header = {key: text for key, text in asdict(form).items() if key not in ("body", "file")}
    for key in _ONE_A_LINE:
        header[key] = [line.strip() for line in header[key].split("\n") if line.strip()]
    return header | {"tags": [*from_line(form.tags)]}


def _typed(document: Document, key: str) -> str:
    entry = document.entry(key)
    value = entry.node.value if entry else ""
    if key == "tags":
        return as_line(map(_as_text, as_list(value)))
    return "\n".join(map(_as_text, as_list(value))) if key in _ONE_A_LINE else _as_text(value)


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else inline(value)
