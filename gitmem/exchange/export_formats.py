"""The formats that can be exported, and which one a target's name asks for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gitmem.errors import InvalidInput
from gitmem.exchange.exporters import jsonl, okf, rules
from gitmem.exchange.exporting import Export
from gitmem.exchange.host_places import RULES_NAMES
from gitmem.exchange.results import Exported, Skips
from gitmem.index.cache import View
from gitmem.index.filters import Filters, selection_of


def export(view: View, target: Path, format: str | None, filters: Filters) -> Exported:
    writers: dict[str, Callable[[Export], tuple[int, bool]]] = {
        "jsonl": jsonl.write,
        "okf": okf.write,
        "rules": partial(rules.write, scope=filters.get("scope")),
    }
    if str(target) == "-":
        hint = "Name a file or a folder. `gitmem list --json` prints."
        raise InvalidInput("an export does not go to standard output", hint)
    choices = f"--format takes {', '.join(writers)}."
    format = format or _format_of(target)
    if format is None:
        raise InvalidInput(f"the name {target.name} does not tell a format", choices)
    if format not in writers:
        raise InvalidInput(f"'{format}' is not a format that can be exported", choices)
    # `CLAUDE.md` is often a link to `AGENTS.md`, and must stay one.
    job = Export(view, selection_of(filters), target.resolve(), Skips())
    count, changed = writers[format](job)
    return Exported(format, str(job.target), count, job.skips.count, job.skips.reasons, changed)


def _format_of(target: Path) -> str | None:
    suffix = target.suffix.lower()
    if target.is_dir():
        return "okf"
    if suffix in (".md", ".mdc") or target.name.lower() in RULES_NAMES:
        return "rules"
    if suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    return "okf" if suffix in ("", ".okf") else None
