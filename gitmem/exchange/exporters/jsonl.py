"""JSON lines: one memory per line, with its parsed fields and its file's exact text."""

import base64
import re

from gitmem.errors import Conflict
from gitmem.exchange.exporting import Export
from gitmem.model.dates import iso
from gitmem.model.printable import to_json
from gitmem.model.vocabulary import project_in
from gitmem.settings.config import load_settings

VERSION = 1
_EARLIER_EXPORT = re.compile(rb'(\xef\xbb\xbf)?\s*(\{"gitmem":|\Z)')


def write(export: Export) -> tuple[int, bool]:
    earlier = export.earlier_file()
    if not _EARLIER_EXPORT.match(earlier):
        message = f"{export.target} exists, and is not an earlier export"
        raise Conflict(message, "Name another file, or delete that one.", code="name-taken")
    projects = load_settings(export.view.layout).projects
    lines = []
    for row, data in sorted(export.memories(), key=lambda pair: pair[0].path):
        contents = export.view.catalogue.contents(row.number)
        line: dict[str, object] = {
            "gitmem": VERSION,
            **{key: getattr(row, key) for key in ("id", "path", "title", "type", "tags", "scope")},
            "created": iso(row.created),
            "updated": iso(row.updated),
            "inactive": row.inactive,
            "fields": contents.fields,
            "body": contents.body,
        }
        if (name := project_in(row.scope)) in projects:
            line["projects"] = {name: projects[name]._asdict()}
        try:
            line["text"] = data.decode()
        except UnicodeDecodeError:
            line["base64"] = base64.b64encode(data).decode()
        lines.append(to_json(line) + "\n")
    return len(lines), export.replace_file(earlier, "".join(lines).encode())
