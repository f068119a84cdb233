"""Takes the annotations out of some lines, and numbers their local variables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Tree

from gitmem.citations.lexing.tokens import word_set
from gitmem.citations.minor.change import WORD
from gitmem.citations.source_file import SourceFile

_ANNOTATIONS = word_set("type_annotation type_predicate_annotation asserts_annotation")
_ONLY_TYPES = word_set(
    "interface_declaration type_alias_declaration ambient_declaration object_type"
)
_FUNCTIONS = word_set(
    """function_declaration function_expression arrow_function method_definition
    generator_function generator_function_declaration"""
)
_TAKE_NAMES = _FUNCTIONS | {"class"}
_WRAPPERS = word_set(
    "parenthesized_expression as_expression satisfies_expression non_null_expression type_assertion"
)
_DECLARATIONS = {
    "variable_declarator": "name",
    "for_in_statement": "left",
    "catch_clause": "parameter",
}
_IMPORT = re.compile(r"""\bimport\b[^"';(]*|.*\brequire\(|@jsx.*""")
_PATTERNS = word_set("array_pattern object_pattern pair_pattern rest_pattern")
_VARIABLE_USES = word_set(
    """arguments array array_pattern assignment_expression augmented_assignment_expression
    await_expression binary_expression call_expression catch_clause computed_property_name
    expression_statement for_in_statement for_statement jsx_expression member_expression
    new_expression non_null_expression as_expression satisfies_expression pair pair_pattern
    parenthesized_expression rest_pattern return_statement spread_element subscript_expression
    switch_case template_substitution ternary_expression throw_statement unary_expression
    update_expression variable_declarator yield_expression sequence_expression arrow_function"""
)


class Erased(NamedTuple):
    """A file with its lines as they were, and what was taken out of some of them."""

    file: SourceFile
    annotations: list[str]
    """Each with the name that it is for, as `total: number`."""
    names: list[str]


def erased(file: SourceFile, first: int, last: int) -> Erased | None:
    tree = _tree(file.data, file.path.endswith(("x", "js")))
    if tree.root_node.has_error or ".d." in file.path:
        return None
    nodes = list(_nodes(tree.root_node, range(first - 1, last)))
    edits: dict[Node, bytes] = {}
    annotations = []
    # Decorators may be given the types, as metadata.
    for node in () if any(one.type == "decorator" for one in nodes) else nodes:
        if node.type in _ANNOTATIONS:
            edits[node] = b"\n" * _text(node).count("\n")
            owner = node.prev_named_sibling
            name = _text(owner) if owner and not owner.children else ""
            annotations.append(name + "".join(f"{one} " for one in _text(node).split()))
    variables = _private_locals(nodes, _used_unseen(file, nodes))
    for number, uses in enumerate(variables.values()):
        edits |= dict.fromkeys(uses, f"ĺocal{number}".encode())
    data = bytearray(file.data)
    for node in sorted(edits, key=lambda one: -one.start_byte):
        data[node.start_byte : node.end_byte] = edits[node]
    return Erased(SourceFile(file.path, bytes(data)), annotations, list(variables))


def _nodes(root: Node, rows: range) -> Iterator[Node]:
    """The nodes on these rows, and the decorators of those around them. Types are leaves."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.start_point.row in rows or node.type == "decorator":
            yield node
        is_type = node.type in _ANNOTATIONS or node.type in _ONLY_TYPES
        if not is_type and node.start_point.row < rows.stop and node.end_point.row >= rows.start:
            waiting += reversed(node.named_children)


def _used_unseen(file: SourceFile, nodes: list[Node]) -> set[str]:
    """The names that this code may use without writing them. JSX calls an imported factory."""
    has_elements = any(node.type.startswith("jsx_") for node in nodes)
    imports = _IMPORT.findall(file.text) if has_elements else ()
    return {"arguments", "React", *WORD.findall(" ".join(imports))}


def _private_locals(nodes: list[Node], unseen: set[str]) -> dict[str, list[Node]]:
    """The uses of each variable of a function that nothing else can know by its name."""
    uses: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        if node.type == "identifier" or node.type.startswith("shorthand_property"):
            uses[_text(node)].append(node)
    if "eval" in uses or any(node.type == "with_statement" for node in nodes):
        return {}
    functions = [node for node in nodes if node.type in _FUNCTIONS]
    found = {}
    for name, own in uses.items():
        if name in unseen:
            continue
        scopes = [one for one in map(_scope, own) if one and any(_holds(f, one) for f in functions)]
        if all(_is_variable(use) and any(_holds(one, use) for one in scopes) for use in own):
            found[name] = own
    return found


def _scope(name: Node) -> Node | None:
    """The block or loop for which this identifier is declared, if that is what it does."""
    while name.parent and name.parent.type in _PATTERNS:
        name = name.parent
    parent = name.parent
    if not parent or parent.child_by_field_name(_DECLARATIONS.get(parent.type, "none")) != name:
        return None
    if parent.type == "variable_declarator":
        return parent.parent and parent.parent.parent
    return parent if parent.type == "catch_clause" or parent.child_by_field_name("kind") else None


def _is_variable(use: Node) -> bool:
    """Whether a name is no parameter, key or tag, and is given to no function as its `name`."""
    parent = use.parent
    if use.type != "identifier" or parent is None or parent.type not in _VARIABLE_USES:
        return False
    values = (parent.child_by_field_name(field) for field in ("value", "right"))
    is_target = use in (parent.child_by_field_name("name"), parent.child_by_field_name("left"))
    if is_target and any(value and _takes_name(value) for value in values):
        return False
    while parent.parent and parent.type in _PATTERNS:
        parent = parent.parent
    is_parameter = (
        parent.type == "arrow_function" and parent.child_by_field_name("parameter") == use
    )
    return not is_parameter and parent.type in _VARIABLE_USES


def _takes_name(value: Node) -> bool:
    if value.type in _WRAPPERS:
        return any(map(_takes_name, value.named_children))
    return value.type in _TAKE_NAMES


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


@lru_cache(maxsize=8)
def _tree(data: bytes, has_elements: bool) -> Tree:
    return Parser(_language(has_elements)).parse(data)


@cache
def _language(has_elements: bool) -> Language:
    grammars = tree_sitter_typescript
    return Language(grammars.language_tsx() if has_elements else grammars.language_typescript())
