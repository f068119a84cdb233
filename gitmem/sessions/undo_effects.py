"""What a drafted undo does to each memory, and which links of others it breaks."""

from collections.abc import Iterator

from gitmem.errors import some_of
from gitmem.model.ids import id_of, is_memory_path
from gitmem.model.links import Names, Resolver, names_after, resolve_link
from gitmem.model.parsing import Parsed, parse
from gitmem.sessions.results import UndoneMemory
from gitmem.writes.draft import Draft


class UndoEffects:
    def __init__(self, draft: Draft, session: str) -> None:
        self._draft, self._session = draft, session
        self._catalogue = draft.view.catalogue
        changes = {path: data for path, data in draft.changes.items() if is_memory_path(path)}
        self._gone = {id_of(path) for path, data in changes.items() if data is None}
        self._after = {
            id_of(path): parse(path, data) for path, data in changes.items() if data is not None
        }
        self._moved_to = {old: new for new, old in draft.former_ids.items()}

    def memories(self) -> Iterator[UndoneMemory]:
        root = self._draft.view.layout.root
        for memory_id in sorted(self._gone - self._moved_to.keys()):
            row = self._catalogue.get(memory_id)
            yield UndoneMemory(memory_id, row.title if row else memory_id, "deleted", root)
        for memory_id, memory in sorted(self._after.items()):
            if memory_id in self._draft.former_ids:
                effect = "moved back"
            else:
                effect = "changed back" if self._catalogue.get(memory_id) else "restored"
            yield UndoneMemory(memory_id, memory.fields.title, effect, root)

    def broken_links(self) -> Iterator[str]:
        """A warning for each memory that links will no longer find, by its name or its title."""
        names = self._names_after()
        for row in filter(None, map(self._catalogue.get, sorted({*self._gone, *self._after}))):
            sources = set()
            for edge in self._catalogue.edges_to(row.number):
                source = self._moved_to.get(edge.source, edge.source)
                stays = source not in self._gone and _has(self._after.get(source), edge.link.text)
                if stays and not resolve_link(edge.link, source, names)[0]:
                    sources.add(edge.source)
            if sources:
                where = some_of([self._with_writer(one) for one in sorted(sources)])
                yield f"This breaks links to {row.id}, in {where}."

    def _names_after(self) -> Names:
        named = {
            id_: (id_, one.fields.title, one.fields.aliases) for id_, one in self._after.items()
        }
        names = names_after(self._catalogue.names, named)
        return Resolver(lambda key: [one for one in names(key) if one[1] not in self._gone])

    def _with_writer(self, memory_id: str) -> str:
        history = self._draft.view.history
        events = (history.event_at(step.position) for step in history.steps(memory_id))
        if last := next((event for event in events if event.session != self._session), None):
            writer = f"in session {last.session}" if last.session else f"by {last.actor}"
            return f"{memory_id} (last changed {writer})"
        return memory_id


def _has(memory: Parsed | None, link: str) -> bool:
    """Whether a link is still there. `memory` is None if the undo leaves its file alone."""
    return memory is None or any(one.text == link for one in memory.markup.links)
