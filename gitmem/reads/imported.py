"""What an imported memory says of where it came from, and whether it has been touched since."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.vocabulary import STAMP_KEY

if TYPE_CHECKING:
    from gitmem.model.header import Value


class ImportStamp(NamedTuple):
    """A memory's `imported_from` header. `digest` is that of the record when it was imported."""

    format: str
    source: str
    id: str
    digest: str
    file: str = ""
    """A rules file's path in the store's project, which is the same in every clone."""
    via: tuple[str, ...] = ()
    """The rules files that included it, outermost first, as paths from its folder."""

    def as_value(self) -> "Value":
        parts = {**self._asdict(), "via": list(self.via)}
        return {key: part for key, part in parts.items() if part}

    def has_source_of(self, other: "ImportStamp") -> bool:
        return self.source == other.source or (bool(self.file) and self.file == other.file)


def stamp_in(header: Mapping[str, object]) -> ImportStamp | None:
    if not isinstance(value := header.get(STAMP_KEY), dict):
        return None
    format, source, id_, digest, file = (str(value.get(key, "")) for key in ImportStamp._fields[:5])
    via = value.get("via")
    includers = tuple(map(str, via)) if isinstance(via, list) else ()
    return ImportStamp(format, source, id_, digest, file, includers)


def is_as_imported(view: View, row: Row) -> bool:
    """Whether nothing has touched the file since an import wrote it."""
    steps = view.history.steps(row.id)
    if not steps or steps[0].after != row.revision:
        return False
    return view.history.event_at(steps[0].position).action == "import"
