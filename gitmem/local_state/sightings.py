"""When each host last fired each hook or reached the MCP server, kept as mtimes of empty files."""

import os
from contextlib import suppress
from dataclasses import dataclass

from gitmem.files import names_in
from gitmem.model.dates import iso
from gitmem.vcs.layout import Layout

SERVER = "mcp"
"""The `event` for when a host listed the MCP server's tools."""


@dataclass(frozen=True)
class Sighting:
    """`event` is start, prompt, tool, failure, compact, stop or end for a hook, or else mcp."""

    host: str
    event: str
    last_fired: str


def record(layout: Layout, host: str, event: str) -> None:
    if os.path.isdir(layout.repository.git_dir):
        with suppress(OSError):
            os.makedirs(_folder(layout), exist_ok=True)
            with open(os.path.join(_folder(layout), f"{host}.{event}"), "wb") as file:
                os.utime(file.name)


def sightings(layout: Layout) -> tuple[Sighting, ...]:
    found = []
    with suppress(OSError):
        for name in names_in(_folder(layout)):
            host, _, event = name.partition(".")
            if host and event:
                time = os.path.getmtime(os.path.join(_folder(layout), name))
                found.append(Sighting(host, event, iso(time)))
    return tuple(found)


def forget(layout: Layout, host: str) -> None:
    for one in sightings(layout):
        if one.host == host:
            with suppress(OSError):
                os.unlink(os.path.join(_folder(layout), f"{host}.{one.event}"))


def _folder(layout: Layout) -> str:
    return os.path.join(layout.local, "hosts")
