"""The MCP reference memory server: JSON lines of entities and of relations between their names."""

from typing import Any

from gitmem.exchange.citations import cite, labelled_in
from gitmem.exchange.json_lines import read_objects
from gitmem.exchange.records import Damage, ImportRecord, ImportSource, take_text, values_of
from gitmem.model.fields import as_list
from gitmem.model.ids import fold
from gitmem.writes.add import title_from


def read(source: ImportSource) -> None:
    entities = source.records
    observations: dict[str, list[str]] = {}
    relations: list[tuple[str, str, str, str]] = []

    def take(where: str, line: dict[str, Any]) -> None:
        values = values_of(line)
        kind = fold(take_text(values, "type")) or kind_of(line)
        if kind == "entity":
            texts = [text for text in as_list(values.pop("observations", [])) if str(text).strip()]
            if not all(isinstance(text, str) for text in texts):
                raise Damage("`observations` is not a list of texts")
            name = take_text(values, "name", required=not texts) or title_from(str(texts[0]))
            fields = {"type": take_text(values, "entityType"), **values, "title": name}
            # Servers that shared a file may each have written the entity.
            if name not in entities:
                source.add(ImportRecord(where, name, fields))
            observations.setdefault(name, []).extend(map(str, texts))
        elif kind == "relation":
            start, end = (take_text(values, key, required=True) for key in ("from", "to"))
            relations.append((where, start, take_text(values, "relationType"), end))
        else:
            source.skips.add("neither an entity nor a relation", where)

    read_objects(source, take)
    for name, record in entities.items():
        record.body = _body(list(dict.fromkeys(observations[name])))
        cite(record.fields, labelled_in(record.body))
    # The server takes any text for a relation's end, and agents vary the case and spacing.
    alike = {fold(name): record for name, record in entities.items()}
    for where, start, rel, end in relations:
        origin, target = (entities.get(name) or alike.get(fold(name)) for name in (start, end))
        if origin:
            origin.relations.append((rel, target.key if target else end))
        else:
            source.skips.add("a relation from an entity that is not there", where)


def kind_of(line: dict[str, Any]) -> str:
    """Whether a line with no `type` is an "entity" or a "relation". Empty if it is neither."""
    if "entityType" in line or "observations" in line:
        return "entity"
    return "relation" if "relationType" in line else ""


def _body(observations: list[str]) -> str:
    if len(observations) == 1:
        return observations[0]
    return "\n".join("- " + text.strip().replace("\n", "\n  ") for text in observations)
