"""The command that shows how memories connect."""

import sys
from collections import defaultdict
from typing import Any, NamedTuple

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import count_option, filter_options, memory_argument
from gitmem.frontends.cli.reports import report_nothing
from gitmem.frontends.cli.terminal import Piece, say
from gitmem.graph.results import Graph, GraphEdge, GraphNode
from gitmem.model.printable import counted, printable

_MOST_ON_A_TERMINAL = 200
_DEEPEST_BRANCH = 6
_MOST_MERMAID_EDGES = 500
_SHORTEST_LABEL = 12


@command(
    "graph",
    examples="""
    gitmem graph
    gitmem graph provider-dedup-window --depth 2
    gitmem graph --type decision --format mermaid
    gitmem graph --similar --format svg
    """,
)
@memory_argument(required=False)
@count_option("--depth", 1, "Steps from ID (1).")
@click.option("--similar", is_flag=True, help="Add edges by meaning. Needs `gitmem embed`.")
@click.option("--no-code", is_flag=True, help="Leave out the files that are cited.")
@click.option("--self", "self_", is_flag=True, help="Join what is about the user to a Self node.")
@click.option(
    "--format",
    "form",
    type=click.Choice(("tree", "json", "svg", "dot", "mermaid"), case_sensitive=False),
    help="Default: tree.",
)
@count_option("--limit", None, "At most N nodes (20,000; 200 in a tree on a terminal); 0 for all.")
@filter_options
def graph(app: App, form: str | None, no_code: bool, limit: int | None, **options: Any) -> None:
    """Show how memories connect, to each other and to code.

    Alone, the whole store; with an ID, what lies around that memory.
    """
    if app.json and form not in (None, "json"):
        raise click.UsageError(f"--json and --format {form} name two formats; give one.")
    form = form or ("json" if app.json else "tree")
    app.json = form == "json"
    if limit is None and form == "tree" and sys.stdout.isatty():
        limit = _MOST_ON_A_TERMINAL
    result = app.store.graph(code=not no_code, limit=limit, **options)
    if app.json:
        terminal.print_json(result)
        return
    if form == "tree":
        _print_trees(result)
    else:
        click.echo(result.draw(form), nl=False)
    if not result.nodes:
        report_nothing(app, "No memory matches.")
    terminal.warn(*result.summary.notes)
    if result.summary.truncated:
        terminal.hint("`--limit 0` shows all; an ID or filters show a part.")
    if form == "mermaid" and len(result.edges) > _MOST_MERMAID_EDGES:
        terminal.hint(f"Most Mermaid viewers refuse more than {_MOST_MERMAID_EDGES} edges.")


class _Branch(NamedTuple):
    """All the edges between two nodes, seen from one of them."""

    node: GraphNode
    edges: list[GraphEdge]
    repeated: bool


def _print_trees(result: Graph) -> None:
    """Print the graph as trees. Each edge shows once; a node is expanded where it is shallowest."""
    nodes = {node.id: node for node in result.nodes}
    unshown: dict[str, dict[str, list[GraphEdge]]] = defaultdict(dict)
    for edge in result.edges:
        unshown[edge.source].setdefault(edge.target, []).append(edge)
        unshown[edge.target][edge.source] = unshown[edge.source][edge.target]
    placed: set[str] = set()
    for root in sorted(result.nodes, key=lambda node: node.kind != "memory" and node.depth != 0):
        if unshown[root.id]:
            say(*_described(root, 0))
            _print_branches(root.id, _grow_tree(root, nodes, unshown, placed), "")
            say()
    if alone := [node for node in result.nodes if node.id not in placed]:
        if placed:
            say(("Not connected", "strong"))
        for node in alone:
            say(*_described(node, 0))
    if result.nodes:
        terminal.hint(f"{counted(len(nodes), 'node')}, {counted(len(result.edges), 'edge')}")


def _grow_tree(
    root: GraphNode,
    nodes: dict[str, GraphNode],
    unshown: dict[str, dict[str, list[GraphEdge]]],
    placed: set[str],
) -> dict[str, list[_Branch]]:
    """Move the edges near `root` from `unshown` to a tree, breadth first, up to a fixed depth."""
    branches: dict[str, list[_Branch]] = defaultdict(list)
    placed.add(root.id)
    level = [root.id]
    for _ in range(_DEEPEST_BRANCH):
        parents, level = level, []
        for parent in parents:
            for other, edges in unshown.pop(parent, {}).items():
                del unshown[other][parent]
                branches[parent].append(_Branch(nodes[other], edges, other in placed))
                if other not in placed:
                    placed.add(other)
                    level.append(other)
    return branches


def _print_branches(parent: str, branches: dict[str, list[_Branch]], indent: str) -> None:
    for branch in branches[parent]:
        is_last = branch is branches[parent][-1]
        line = indent + ("└─ " if is_last else "├─ ")
        relations = ", ".join(_relation(edge, parent) for edge in branch.edges) + " "
        if branch.repeated:
            say((line, "faint"), relations, (branch.node.id, "faint"))
        else:
            used = terminal.width_of(line + printable(relations))
            say((line, "faint"), relations, *_described(branch.node, used))
            _print_branches(branch.node.id, branches, indent + ("   " if is_last else "│  "))


def _relation(edge: GraphEdge, seen_from: str) -> str:
    if edge.weight is not None:
        return f"{edge.rel} {edge.weight:.2f} ~"
    return f"{edge.rel} →" if edge.source == seen_from else f"← {edge.rel}"


def _described(node: GraphNode, used: int) -> list[Piece]:
    if node.kind != "memory":
        return [(node.id, "commit")]
    state = f" ({', '.join(node.inactive)})" if node.inactive else ""
    label = printable(node.label)
    if sys.stdout.isatty():
        room = terminal.columns() - used - terminal.width_of(printable(node.id) + state) - 2
        label = terminal.clipped(label, room) if room >= _SHORTEST_LABEL else ""
    return [(node.id, "id"), (state, "warning"), "  ", label]
