"""gitmem's own JSON lines. Each memory comes back with its id and its bytes."""

import base64
from contextlib import suppress
from typing import Any

from gitmem.exchange.exporters.jsonl import VERSION
from gitmem.exchange.json_lines import read_objects
from gitmem.exchange.records import Damage, ImportRecord, ImportSource, take_text, values_of
from gitmem.model.dates import parse_date
from gitmem.model.ids import EXTENSION, is_memory_name
from gitmem.model.parsing import parse
from gitmem.model.rendering import render_header
from gitmem.settings.config import READERS


def read(source: ImportSource) -> None:
    def take(where: str, line: dict[str, Any]) -> None:
        if isinstance(version := line.get("gitmem"), int) and version > VERSION:
            raise Damage("a newer gitmem wrote this line; upgrade gitmem")
        names = values_of({key: line.get(key) for key in ("path", "id", "created")})
        path = take_text(names, "path") or take_text(names, "id", required=True) + EXTENSION
        path += "" if is_memory_name(path) else EXTENSION
        data = _bytes_of(line)
        record = ImportRecord(where, path, note=parse(path, data), exact=data)
        with suppress(ValueError):
            record.date = parse_date(take_text(names, "created"))
        try:
            source.projects |= READERS["projects"](line.get("projects") or {})
        except ValueError:
            raise Damage("`projects` does not give each name its remotes and roots") from None
        source.add(record)

    read_objects(source, take)


def _bytes_of(line: dict[str, Any]) -> bytes:
    try:
        if isinstance(line.get("text"), str):
            return str(line["text"]).encode()
        if isinstance(line.get("base64"), str):
            return base64.b64decode(line["base64"], validate=True)
        fields = line.get("fields")
        if not isinstance(fields, dict):
            fields = {key: line.get(key) for key in ("type", "title", "tags", "scope")}
        body = take_text(values_of({"text": line.get("body")}), "text", required=True)
        return f"{render_header(values_of(fields))}\n{body}\n".encode()
    except ValueError:
        raise Damage("its text is neither Unicode nor base64", code="encoding") from None
