"""A memory's text in the form that the page shows and edits."""

from dataclasses import dataclass

from gitmem.frontends.web.markdown import Element, tree_of
from gitmem.model.form import Form, form_of
from gitmem.model.problems import Problem
from gitmem.reads.linked_text import LinkedText
from gitmem.reads.show import Link


@dataclass(frozen=True)
class Rendered:
    """`text` is the whole file, or null if it is not text. `tree` is the body.

    `form` is what an editor's fields hold.
    """

    id: str
    revision: str
    text: str | None
    title: str
    type: str
    tags: tuple[str, ...]
    scope: str
    tier: str
    importance: int
    confidence: float
    status: str
    sources: tuple[str, ...]
    body: str
    tree: list[Element | str]
    links: tuple[Link, ...]
    problems: list[Problem]
    form: Form


def rendered(text: LinkedText, title: str | None = None) -> Rendered:
    def target_of(destination: str, wiki: bool) -> tuple[str, str] | None:
        return text.targets.get((destination.removesuffix("\\").strip(), wiki))

    parsed = text.parsed
    fields, body = parsed.fields, parsed.document.body
    return Rendered(
        id=text.id,
        revision=text.revision,
        text=parsed.document.text if parsed.has_text else None,
        title=fields.title if title is None else title,
        type=fields.type,
        tags=fields.tags,
        scope=fields.scope,
        tier=fields.tier,
        importance=fields.importance,
        confidence=fields.confidence,
        status=fields.status,
        sources=fields.sources,
        body=body,
        tree=tree_of(body, target_of),
        links=text.links,
        problems=parsed.problems,
        form=form_of(parsed),
    )
