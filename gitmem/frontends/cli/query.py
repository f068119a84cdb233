"""The `query` command."""

import json
import sys
from contextlib import suppress
from typing import Any

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import KEY_VALUE, count_option, repeated
from gitmem.frontends.cli.terminal import Piece, say
from gitmem.graph.cypher.results import GraphSchema, Rows
from gitmem.model.printable import counted, printable

_CUT_HINTS = {
    "rows": "`--limit 0` gives all.",
    "size": "The answer reached its bound on size: return properties in place of whole nodes.",
}
_WIDEST_CELL = 80


@command(
    "query",
    examples="""
    gitmem query 'MATCH (x)-[:depends_on]->(y) RETURN x.id, y.id'
    gitmem query 'MATCH (m:Memory) WHERE $tag IN m.tags RETURN m.title' --param tag=payments
    gitmem query --schema
    """,
)
@click.argument("cypher", metavar="[CYPHER|-]", required=False)
@click.option("--schema", is_flag=True, help="Print what can be asked.")
@repeated("--param", type=KEY_VALUE, help="The value of $KEY: JSON, or else text.")
@count_option("--limit", 1000, "At most N rows (1000); 0 for all.")
@click.option(
    "--timeout", type=float, default=10, metavar="SECONDS", help="Stop it after this long (10)."
)
def query(
    app: App, cypher: str | None, schema: bool, param: tuple[tuple[str, str], ...], **bounds: Any
) -> None:
    """Ask the graph of memories and indexed source in Cypher.

    It only reads: writing, files, other databases and extensions are refused.
    """
    if schema == (cypher is not None):
        raise click.UsageError("Give a query, or --schema to see what can be asked.")
    if cypher is None:
        app.show(app.store.query_schema(), _print_schema)
        return
    if cypher == "-":
        cypher = sys.stdin.buffer.read().decode(errors="surrogateescape")
    answer = app.store.query(cypher, {key: _value(text) for key, text in param}, **bounds)
    app.show(answer, _print_rows)
    if answer.cut_by:
        terminal.warn(f"Cut after {counted(len(answer.rows), 'row')}. {_CUT_HINTS[answer.cut_by]}")
    elif not app.json:
        terminal.hint(counted(len(answer.rows), "row"))


def _value(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _print_rows(answer: Rows) -> None:
    on_terminal = terminal.is_terminal(sys.stdout)

    def cell(value: object) -> Piece:
        text = printable(_text(value))
        if on_terminal:
            text = terminal.clipped(text, _WIDEST_CELL)
        return (text, "faint") if value is None else text

    heading: list[Piece] = [(column, "strong") for column in answer.columns]
    terminal.table([heading, *([cell(value) for value in row] for row in answer.rows)])


def _text(value: object) -> str:
    match value:
        case {"node": node, "label": _, "properties": _}:
            return f"({node})"
        case {"edge": label, "source": source, "target": target}:
            return f"({source})-[:{label}]->({target})"
        case {"nodes": list(nodes), "edges": list(edges)}:
            return _path(nodes, edges)
        case dict():
            return "{" + ", ".join(f"{key}: {_text(one)}" for key, one in value.items()) + "}"
        case list():
            return f"[{', '.join(map(_text, value))}]"
    return value if isinstance(value, str) else json.dumps(value)


def _path(nodes: list[Any], edges: list[Any]) -> str:
    """A path as text. A variable-length edge comes without its end nodes, so shows only edges."""
    if len(nodes) != len(edges) + 1 or not all(isinstance(one, dict) for one in (*nodes, *edges)):
        return _text(edges)
    text = _text(nodes[0])
    for edge, node in zip(edges, nodes[1:], strict=True):
        arrow = "-[:{}]->" if edge.get("target") == node.get("node") else "<-[:{}]-"
        text += arrow.format(edge.get("edge")) + _text(node)
    return text


def _print_schema(schema: GraphSchema) -> None:
    def described(properties: dict[str, str]) -> str:
        return ", ".join(
            name if kind == "STRING" else f"{name}:{kind}" for name, kind in properties.items()
        )

    say(("Nodes", "strong"), (" (a property is a STRING unless it says otherwise)", "faint"))
    rows: list[list[Piece]] = [
        [(node.label, "id"), f"{node.count:,}", described(node.properties)] for node in schema.nodes
    ]
    terminal.table(rows, indent="  ")
    say()
    say(("Edges", "strong"), (f" (each has {described(schema.edges[0].properties)})", "faint"))
    rows = [
        [(edge.label, "id"), f"{edge.count:,}", ", ".join(f"{a}->{b}" for a, b in edge.ends)]
        for edge in schema.edges
    ]
    terminal.table(rows, indent="  ")
    terminal.heading("Functions")
    terminal.say_text("  " + " ".join(schema.functions), "faint", wrap=True)
    terminal.heading("Examples")
    for example in schema.examples:
        say("  ", example)
