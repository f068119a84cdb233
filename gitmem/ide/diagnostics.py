"""What `check` would say of a buffer, links to inactive memories, and code that makes one stale."""

from collections.abc import Iterator
from typing import NamedTuple

from gitmem.ide import cited
from gitmem.ide.cards import why_inactive
from gitmem.ide.page import Page
from gitmem.ide.results import Location, Span
from gitmem.ide.snapshot import Link, Snapshot
from gitmem.model.ids import name_key
from gitmem.model.parsing import Parsed
from gitmem.model.problems import Problem
from gitmem.reads import problems

_MOST_FILES = 200


class Finding(NamedTuple):
    span: Span
    code: str
    severity: str
    """`error`, `warning`, `information` or `hint`."""
    message: str
    related: Location | None = None


def findings(page: Page) -> Iterator[Finding]:
    if not page.memory:
        for citing in cited.citing(page):
            if citing.warning:
                message = f"{citing.warning}: “{citing.row.title}” ({citing.row.id})"
                yield Finding(
                    citing.head, "stale-memory", "hint", message, citing.entry(page.store)
                )
        return
    for found in _problems(page, page.memory):
        yield Finding(page.lines(found.line, found.line), found.code, found.severity, found.message)
    yield from filter(None, (link_finding(page, link) for link in page.links))


def link_finding(page: Page, link: Link) -> Finding | None:
    """A link has at most one."""
    store, target = page.store, link.target
    if not page.memory:
        return None
    for found in problems.link_problems(store.view, [link.as_edge(page.memory.path)]):
        return Finding(link.span, found.code, found.severity, found.message)
    if target and target.inactive and target != page.row and link.written.rel != "supersedes":
        message = f"{target.id} is {' and '.join(why_inactive(store, target))}"
        return Finding(link.span, "inactive-link", "information", message)
    return None


def files_with_problems(store: Snapshot) -> list[str]:
    catalogue = store.view.catalogue
    found = [*catalogue.problems(), *problems.link_problems(store.view, catalogue.edges_to_check())]
    return [store.file(path) for path in sorted({one.path for one in found})[:_MOST_FILES]]


def _problems(page: Page, memory: Parsed) -> Iterator[Problem]:
    from gitmem.reads.hand_edits import new_secret

    view, row = page.store.view, page.row
    yield from memory.problems
    if secret := new_secret(view, page.store.buffers.data_of(page.file), [memory.path]):
        yield problems.secret_problem(memory.path, secret)
    if row is None:
        return
    if not memory.problems:  # An editor decodes what gitmem will not.
        yield from (one for one in view.catalogue.problems(row.number) if one.code == "encoding")
    if row in view.catalogue.in_cycles():
        yield problems.cycle_problem(view, row)
    if len(page.store.names(name_key(row.id))) > 1 and row in view.catalogue.sharing_an_id():
        yield problems.duplicate_problem(row)
