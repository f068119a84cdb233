"""`surface.txt` pins all that is public. A line may be added, and never changed or removed.

After a deliberate addition, run this file to add its lines.
"""

import dataclasses
import inspect
from pathlib import Path

import click

import gitmem
from gitmem.frontends.agent.mcp import read_tools as reading
from gitmem.frontends.agent.mcp import write_tools as writing
from gitmem.frontends.cli.root import gitmem as root
from gitmem.frontends.web.api import build_api

PINNED = Path(__file__).with_name("surface.txt")


def command_line():
    context = click.Context(root)
    for name in ["", *root.list_commands(context)]:
        command = root.get_command(context, name) or root
        yield f"command {command.name}"
        flags = (flag for one in command.params for flag in (*one.opts, *one.secondary_opts))
        yield from (f"flag {command.name} {flag}" for flag in flags if flag[0] == "-")


def python():
    """The fields of results are the JSON's keys too."""
    for name in gitmem.__all__:
        found = getattr(gitmem, name)
        yield f"name {name}"
        if dataclasses.is_dataclass(found):
            yield from (f"key {name} {field.name}" for field in dataclasses.fields(found))
        yield from (f"key {name} {key}" for key in getattr(found, "__optional_keys__", ()))
    for name, member in inspect.getmembers(gitmem.Store):
        if name[0] != "_":
            yield f"method {name}"
            parameters = inspect.signature(member).parameters.values() if callable(member) else ()
            for place, one in enumerate(one for one in parameters if one.name != "self"):
                is_placed = one.kind == one.POSITIONAL_OR_KEYWORD
                if one.kind != one.VAR_KEYWORD:
                    yield f"argument {name} {one.name}" + f" at {place}" * is_placed


def routes():
    """Results that Python has too are pinned there."""
    description = build_api().openapi()
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"route {route}"
            yield from (
                f"parameter {route} {one['name']}" for one in operation.get("parameters", ())
            )
    for name, schema in description["components"]["schemas"].items():
        if name not in gitmem.__all__:
            yield from (f"http-key {name} {key}" for key in schema.get("properties", ()))


def tools():
    for tool in (*reading.TOOLS, *writing.TOOLS):
        yield f"tool {tool.name}"
        yield from (f"tool-argument {tool.name} {name}" for name in tool.inputs()["properties"])


def surface():
    return {*command_line(), *python(), *routes(), *tools()}


def pinned():
    return set(PINNED.read_text().splitlines())


def test_nothing_public_is_lost():
    assert sorted(pinned() - surface()) == []


def test_nothing_becomes_public_by_accident():
    assert sorted(surface() - pinned()) == []


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())))
