"""The names that a definition or a variable's declaration introduces."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from gitmem.source_index.syntax.outline import Reference
from gitmem.source_index.syntax.references import (
    NAMES,
    field_of,
    instance_of,
    is_nothing,
    parts_of,
    reference,
    text_of,
)

# A definition's lines include those of a parent of these types.
_WRAPPING = (
    *("decorated_definition", "export_statement", "template_declaration", "ambient_declaration"),
    *("lexical_declaration", "variable_declaration", "expression_statement", "type_declaration"),
)
_BEFORE_A_DEFINITION = ("attribute_item", "decorator")
_NAME_FIELDS = ("declarator", "pattern", "left", "name", "property", "alias")
_INFERRED = ("var", "auto")
_NOT_AN_ASSIGNMENT = r"parameter|^for_|_for_|range|assignment_pattern"
_NOT_PART_OF_A_NAME = ("prototype", "exports", "this")


def lines_of(node: Node) -> tuple[int, int, int]:
    """A definition's first and last line, and the first of the comment above it."""
    while (parent := node.parent) and parent.type in _WRAPPING and _is_alone(node, parent):
        node = parent
    row, column = node.end_point
    last = row + 1 if column else row
    while (before := node.prev_named_sibling) and before.type in _BEFORE_A_DEFINITION:
        node = before
    first = comment = node.start_point[0]
    while (before := node.prev_named_sibling) and "comment" in before.type:
        code = before.prev_sibling
        is_trailing = code and not code.is_extra and code.end_point[0] == before.start_point[0]
        if before.end_point[0] < comment - 1 or is_trailing:
            break
        node, comment = before, before.start_point[0]
    return first + 1, max(last, first + 1), comment + 1


def defined_name(node: Node, name: Node | None) -> Reference:
    """A definition's name as steps: both `A::f` and `A.prototype.f` give `("A", "f")`."""
    if name is None:
        return ("default",)
    declarator, name = name, _declared(name)
    if name.type == "string":
        return (text_of(name).strip("\"'") or "default",)
    if conversion := re.match(r"((?:\w+::)*)(operator\s[^(]+)", text_of(name)):
        return (*conversion[1].split("::")[:-1], " ".join(conversion[2].split()))
    steps = reference(name)
    if node.type == "assignment_expression":
        steps = steps[1:] if steps[:2] == ("module", "exports") else steps
        steps = tuple(step for step in steps if step not in _NOT_PART_OF_A_NAME)
        return ("default",) if not steps and text_of(name).endswith("exports") else steps
    if node.type == "function_definition" and steps and re.fullmatch(r"[A-Z]+_?[A-Z_]+", steps[0]):
        is_macro = declarator.type == "function_declarator" and not field_of(node, "type")
        if is_macro and len(steps) == 1 and name.type == "identifier":
            return (" ".join(text_of(declarator).split()),)  # As in `TEST(Pool, Closes) {}`.
    return steps


def parameter_count(node: Node) -> int:
    holder: Node | None = node
    while holder and not (parameters := field_of(holder, "parameters")):
        holder = _inside(holder) if holder is node or "declarator" in holder.type else None
    return len(parts_of(parameters)) if holder and parameters else 0


def variables(node: Node) -> Iterator[tuple[Reference, Reference]]:
    """Each name that a node declares (`x`, or `self.x`), with its type or value if evident."""
    declared = field_of(node, "type")
    typed = () if declared and text_of(declared) in _INFERRED else instance_of(declared)
    targets = next(filter(None, map(node.children_by_field_name, _NAME_FIELDS)), None)
    for target in targets or parts_of(node)[:1]:
        value = field_of(node, "value", "right")
        if target.type in ("init_declarator", "variable_declarator"):
            value = field_of(target, "value")
        if not target.is_named or _is_a_prototype(target) or (is_nothing(value) and not typed):
            continue
        # A default or an iterable tells nothing of what the name will hold.
        is_inferable = value and not re.search(_NOT_AN_ASSIGNMENT, node.type)
        yield from _unpacked(_declared(target), typed or (reference(value) if is_inferable else ()))


def names_within(pattern: Node) -> Iterator[str]:
    """The names that a pattern binds, without its types, keys and defaults."""
    waiting = [pattern]
    while waiting:
        node = waiting.pop()
        if node.type in NAMES:
            if node.type == "identifier" or node.type.startswith("shorthand"):
                yield text_of(node)
        elif node.type.endswith(("pattern", "list", "parameters", "target")):
            others = [field_of(node, name) for name in ("type", "right", "key", "condition")]
            waiting += [part for part in parts_of(node) if part not in others]


def _unpacked(target: Node, value: Reference) -> Iterator[tuple[Reference, Reference]]:
    if target.type == "expression_list":  # Go's `pool, err := open()`.
        for position, part in enumerate(parts_of(target)):
            yield from _unpacked(part, () if position else value)
    elif target.type == "object_pattern":
        for part in parts_of(target):
            key = reference(field_of(part, "key") or part)
            yield from _unpacked(field_of(part, "value") or part, value and key and value + key)
    elif steps := reference(target) if target.type not in ("tuple", "list") else ():
        yield steps, value
    else:
        yield from (((name,), ()) for name in names_within(target))


def _declared(node: Node) -> Node:
    """The name within C's pointers, parentheses and parameters."""
    while node.type.endswith("declarator") and (inner := _inside(node)):
        node = inner
    return node


def _inside(node: Node) -> Node | None:
    return field_of(node, "declarator", "name") or next(iter(parts_of(node)), None)


def _is_a_prototype(node: Node) -> bool:
    while node.type.endswith("declarator") and (inner := _inside(node)):
        if node.type == "function_declarator":
            return inner.type != "parenthesized_declarator"
        node = inner
    return False


def _is_alone(node: Node, parent: Node) -> bool:
    return sum(part.type == node.type for part in parent.named_children[:3]) == 1
