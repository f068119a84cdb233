"""Diagnostics: `check`'s problems, links to inactive memories, and cited code that has changed."""

from collections.abc import Iterator
from typing import NamedTuple

from gitmem.frontends.editor import cited
from gitmem.frontends.editor.cards import why_inactive
from gitmem.frontends.editor.edited_store import EditedStore, ResolvedLink
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Location, Span
from gitmem.model.parsing import Parsed

_MOST_FILES = 200


class Diagnostic(NamedTuple):
    span: Span
    code: str
    severity: str
    """`error`, `warning`, `information` or `hint`."""
    message: str
    related: Location | None = None


def diagnostics(doc: OpenFile) -> Iterator[Diagnostic]:
    if not doc.memory:
        for citing in cited.citing(doc):
            if citing.warning:
                message = f"{citing.warning}: “{citing.row.title}” ({citing.row.id})"
                related = citing.entry(doc.store)
                yield Diagnostic(citing.first_line, "stale-memory", "hint", message, related)
        return
    data = doc.store.buffers.data_of(doc.file)
    for problem in doc.view.problems_of(doc.memory, data, doc.row):
        span = doc.lines(problem.line, problem.line)
        yield Diagnostic(span, problem.code, problem.severity, problem.message)
    yield from filter(None, (link_diagnostic(doc, doc.memory, link) for link in doc.links))


def link_diagnostic(doc: OpenFile, memory: Parsed, link: ResolvedLink) -> Diagnostic | None:
    target = link.target
    for problem in doc.view.link_problems([link.as_edge(memory.path)]):
        return Diagnostic(link.span, problem.code, problem.severity, problem.message)
    if target and target.inactive and target != doc.row and link.written.rel != "supersedes":
        message = f"{target.id} is {' and '.join(why_inactive(doc.store, target))}"
        return Diagnostic(link.span, "inactive-link", "information", message)
    return None


def files_with_problems(store: EditedStore) -> list[str]:
    return [store.file(path) for path in store.view.paths_with_problems()[:_MOST_FILES]]
