"""Reads an expression or a type as a `Reference`.

The grammars' node types do not clash, so one set of tables serves every language.
"""

from tree_sitter import Node

from gitmem.source_index.syntax.outline import (
    BUILTIN,
    CALL,
    INSTANCE,
    MODULE,
    THIS_MODULE,
    UNWRAP,
    WRAP,
    Reference,
)

_DEEPEST = 24


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NAMES = _set("""identifier type_identifier field_identifier property_identifier package_identifier
    private_property_identifier namespace_identifier shorthand_property_identifier_pattern
    shorthand_field_identifier this self super crate destructor_name operator_name""")
_MEMBERS = _set("""attribute member_expression selector_expression field_expression field_access
    scoped_identifier scoped_type_identifier qualified_type nested_type_identifier dotted_name
    qualified_identifier nested_identifier nested_namespace_specifier method_reference""")
_CONSTRUCTIONS = _set("""new_expression object_creation_expression composite_literal
    struct_expression cast_expression type_assertion_expression""")
_PATHS = _set("scoped_identifier scoped_type_identifier scoped_use_list use_wildcard")
_GENERICS = _set("generic_type template_type subscript")
# A node of these types means what its first child means.
_TRANSPARENT = _set("""parenthesized_expression await await_expression non_null_expression type
    type_annotation pointer_type pointer_expression unary_expression generic_function
    expression_list template_function template_method parameter_list dynamic_type abstract_type
    bounded_type struct_specifier class_specifier union_specifier type_elem""")
# A node of these types means what the named field means.
_STANDS_FOR = {
    "reference_type": "type",
    "reference_expression": "value",
    "parameter_declaration": "type",
    "type_descriptor": "type",
    "assignment_expression": "left",
}
_UNIONS = _set("union_type binary_operator")
_NOTHING = _set("none null undefined nil literal_type null_literal")
_LITERALS = _set("""string concatenated_string list dictionary set tuple list_comprehension integer
    dictionary_comprehension set_comprehension template_string array regex number array_type
    string_literal primitive_type integral_type predefined_type slice_type map_type""")
_POINTERS = _set("Optional Final ClassVar Annotated Promise Box Rc Arc unique_ptr shared_ptr")
_MAKERS = _set("static_cast dynamic_cast reinterpret_cast const_cast make_unique make_shared")
_WRAPPERS = _set("Option Result")


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def field_of(node: Node, *names: str) -> Node | None:
    """The first of these fields that the node has."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def is_nothing(node: Node | None) -> bool:
    while node and node.type == "type":
        node = node.named_child(0)
    return node is not None and node.type in _NOTHING


def instance_of(type_node: Node | None) -> Reference:
    """The reference for a value of a declared type."""
    steps = reference(type_node)
    return steps and (*steps, INSTANCE)


def reference(node: Node | None, depth: int = 0) -> Reference:
    if node is None or depth > _DEEPEST:
        return ()
    kind = node.type
    if kind == "self" and node.parent and node.parent.type in _PATHS:
        return (THIS_MODULE,)
    if kind in NAMES:
        return (text_of(node),) if node.end_byte > node.start_byte else ()
    if kind == "string" and node.parent and node.parent.type == "type":
        names = tuple(text_of(node).strip("\"'").partition("[")[0].split("."))
        return names if all(map(str.isidentifier, names)) else ()
    if kind in _LITERALS:
        return (BUILTIN,)

    def inner(child: Node | None, *then: str) -> Reference:
        steps = reference(child, depth + 1)
        return steps and steps + then

    if kind in _STANDS_FOR:
        return inner(node.child_by_field_name(_STANDS_FOR[kind]))
    if kind in ("call", "call_expression"):
        function = node.child_by_field_name("function")
        callee = inner(function)
        if callee and callee[-1] in _MAKERS:
            return inner(_template_argument(function), INSTANCE)
        return _required(node, function) or (callee and (*callee, CALL))
    if kind in _CONSTRUCTIONS:
        return inner(field_of(node, "constructor", "type", "name"), INSTANCE)
    if kind == "method_invocation":
        owner, name = field_of(node, "object"), inner(field_of(node, "name"), CALL)
        return inner(owner, *name) if owner else name
    parts = parts_of(node)
    if not parts:
        return ()
    if kind in _MEMBERS:
        members = [inner(part) for part in parts if part.type != "optional_chain"]
        return sum(members, ()) if all(members) else ()
    if kind in _TRANSPARENT:
        return inner(parts[0])
    if kind == "try_expression":
        return inner(parts[0], UNWRAP)
    if kind == "as_expression":
        return inner(parts[-1], INSTANCE)
    if kind in _UNIONS:
        others = [part for part in parts if not is_nothing(part)]
        return inner(others[0]) if len(others) == 1 < len(parts) else ()
    if kind in _GENERICS:
        outer = inner(parts[0])
        arguments = parts[1:] if kind == "subscript" else parts_of(parts[-1])
        if outer and arguments and outer[-1] in _POINTERS:
            return inner(arguments[0])
        if outer and arguments and outer[-1] in _WRAPPERS:
            return inner(arguments[0], WRAP) or (BUILTIN,)
        return outer if kind != "subscript" or _is_in_a_type(node) else ()
    return ()


def callee_name(call: Node) -> str:
    """The method's name where the receiver cannot be a `Reference`, as in `items[0].close()`."""
    function = field_of(call, "function", "name")
    if function and function.type in _MEMBERS:
        function = parts_of(function)[-1]
    return (reference(function) or ("",))[-1]


def module_step(literal: Node) -> str:
    return MODULE + text_of(literal).strip("\"'`")


def _is_in_a_type(subscript: Node) -> bool:
    """Whether a subscript is generic, as `Pool[int]` is, and not an index such as `pools[0]`."""
    parent = subscript.parent
    if parent and parent.type == "argument_list":
        parent = parent.parent
    return parent is not None and parent.type in ("type", "class_definition")


def _template_argument(function: Node | None) -> Node | None:
    while function and function.type == "qualified_identifier":
        function = field_of(function, "name")
    arguments = function and field_of(function, "arguments")
    return arguments and arguments.named_child(0)


def _required(call: Node, function: Node | None) -> Reference:
    """The module that JavaScript's `require("x")` or `import("x")` names, if the call is one."""
    if call.type == "call" or function is None or function.type not in ("identifier", "import"):
        return ()
    arguments = function.text in (b"require", b"import") and field_of(call, "arguments")
    first = parts_of(arguments)[:1] if arguments else []
    return (module_step(first[0]),) if first and first[0].type == "string" else ()
