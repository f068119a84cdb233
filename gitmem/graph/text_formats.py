"""Writes a graph for other programs to draw: in Graphviz's DOT, or in Mermaid."""

import re
from collections.abc import Sequence

from gitmem.graph import styles
from gitmem.graph.styles import EdgeToDraw, NodeToDraw, drawable
from gitmem.model.printable import to_json

_LONGEST_NOTE = 400


def dot(nodes: Sequence[NodeToDraw], edges: Sequence[EdgeToDraw], notes: Sequence[str]) -> str:
    types, relations = styles.type_keys(nodes), styles.relation_keys(edges)
    lines = [
        "graph [rankdir=LR, overlap=false]",
        'node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11]',
        'edge [fontname="Helvetica", fontsize=9]',
    ]
    if notes:
        lines.append(f"label={_dot_text(' '.join(notes), _LONGEST_NOTE)}")
    for node in nodes:
        colour = types[node.type].colour
        look = f'color="{colour}", fillcolor="{colour}26"'
        look += ', style="rounded,dashed"' if styles.is_inactive(node) else ""
        texts = f"label={_dot_text(node.label)}, tooltip={_dot_text(node.type)}"
        lines.append(f"{_dot_id(node.id)} [{texts}, {look}]")
    for edge in edges:
        look = f'label={_dot_text(edge.rel)}, color="{relations[edge.rel].colour}"'
        look += ", style=dashed" if styles.is_derived(edge.rel) else ""
        look += "" if styles.has_direction(edge.rel) else ", dir=none"
        lines.append(f"{_dot_id(edge.source)} -> {_dot_id(edge.target)} [{look}]")
    return "digraph gitmem {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def mermaid(nodes: Sequence[NodeToDraw], edges: Sequence[EdgeToDraw], notes: Sequence[str]) -> str:
    """A flowchart whose nodes and classes are numbered, as Mermaid cannot quote an id."""
    names = {node.id: f"n{number}" for number, node in enumerate(nodes)}
    types = styles.type_keys(nodes)
    classes = {name: f"t{number}" for number, name in enumerate(types)}
    lines = [f"%% {_mermaid_text(note, _LONGEST_NOTE)}" for note in notes]
    for node in nodes:
        lines.append(f'{names[node.id]}["{_mermaid_text(node.label)}"]:::{classes[node.type]}')
    for edge in edges:
        arrow = "-.->" if styles.is_derived(edge.rel) else "-->"
        arrow = arrow if styles.has_direction(edge.rel) else "-.-"
        label = f'|"{_mermaid_text(edge.rel)}"|'
        lines.append(f"{names[edge.source]} {arrow}{label} {names[edge.target]}")
    for name, (colour, _) in types.items():
        lines.append(f"classDef {classes[name]} fill:{colour}26,stroke:{colour}")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _dot_id(node_id: str) -> str:
    """Quote and escape an id for DOT, keeping different ids distinct and valid in XML."""
    return re.sub("[\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], to_json(node_id))


def _dot_text(text: str, most: int = 80) -> str:
    # In a label Graphviz expands entities, and escapes such as \N.
    return _dot_id(drawable(text, most).replace("&", "&amp;"))


def _mermaid_text(text: str, most: int = 80) -> str:
    """Escape markdown and HTML syntax as entities, as Mermaid reads both in a label."""
    marks = r"[!-'*+:-@\[-`{-~]|(?<![^\W_])[-_]|(?<=\d)[.)](?!\w)|(?<=www)\."
    marks = rf"(?!(?<=[^\W_])_(?=[^\W_]))(?:{marks})"  # `_` inside a word is not syntax.
    return re.sub(marks, lambda mark: f"#{ord(mark[0])};", drawable(text, most).strip()) or " "
