"""Turns the matches of a grammar's queries into an `Outline`.

The captures are the same in every language:

| `@define.KIND` | with `@name`, and perhaps `@owner`, and `@callable` for the parameters |
| `@block` | bounds the variables that are declared in it |
| `@variable`, `@pattern` | declare variables; `@alias` with `@value` gives a value a second name |
| `@import`, `@call`, `@base`, `@package` | what they say; `@callee` is called with no brackets |
"""

import re
from typing import NamedTuple

from tree_sitter import Node, Parser, QueryCursor

from gitmem.source_index.syntax import declarations
from gitmem.source_index.syntax.grammars import Grammar, load
from gitmem.source_index.syntax.imports import READERS
from gitmem.source_index.syntax.outline import (
    CALL,
    CALLABLE_KINDS,
    INSTANCE,
    MODULE,
    TOP,
    TYPE_KINDS,
    UNKNOWN,
    Binding,
    Definition,
    NameUse,
    Outline,
    Reference,
    qualified,
)
from gitmem.source_index.syntax.references import (
    callee_name,
    field_of,
    instance_of,
    parts_of,
    reference,
)

# Of matches on one node, a definition is handled first and a block last.
_ROLES = (
    *("define", "package", "import", "base", "call", "callee", "variable", "pattern", "alias"),
    "block",
)
_HOLDS_METHODS = (*TYPE_KINDS, "impl", "object")
_FIELD_MODIFIERS = ("accessibility_modifier", "readonly")
_DEEPEST_NESTING = 40
# The grammar takes `class LIBRARY_EXPORT Pool {` for a function.
_EXPORT_MACRO = r"\b((?:class|struct) )[A-Z][A-Z\d_]+ (?=(?!final\b)\w+(?: final)?\s*[:{])"


class _Frame(NamedTuple):
    scope: int
    start: int
    end: int
    is_local: bool


def read_outline(grammar: Grammar, text: str) -> Outline:
    language, query = load(grammar)
    if grammar.language == "cpp":
        text = re.sub(_EXPORT_MACRO, r"\1", text)
    root = Parser(language).parse(text.encode(errors="replace")).root_node
    found = []
    for _, captures in QueryCursor(query).matches(root):
        for capture, (node, *_) in captures.items():
            if (role := capture.partition(".")[0]) in _ROLES:
                place = (node.start_byte, -node.end_byte, _ROLES.index(role))
                found.append((place, capture, node, captures))
    reader = _Reader(grammar.language, root)
    for _, capture, node, captures in sorted(found, key=lambda match: match[0]):
        reader.read(capture, node, captures)
    return reader.outline._replace(error_line=_first_error(root))


class _Reader:
    def __init__(self, language: str, root: Node) -> None:
        self.outline = Outline("", [], [], [], [], [], None)
        self._language = language
        self._frames = [_Frame(TOP, 0, root.end_byte + 1, False)]
        self._defined: set[int] = set()

    def read(self, capture: str, node: Node, captures: dict[str, list[Node]]) -> None:
        """Add a match to the outline. Nodes must come in text order, the outer ones first."""
        while node.start_byte >= self._frames[-1].end:
            self._frames.pop()
        role, _, kind = capture.partition(".")
        if role == "call":
            self._call(node)
        elif role == "define":
            self._define(kind, node, {name: nodes[0] for name, nodes in captures.items()})
        elif role == "block":
            self._enter(self._frames[-1].scope, node, is_local=True)
        elif role == "variable" and node.id not in self._defined:
            for name, value in declarations.variables(node):
                self._assign(name, value, node)
        elif role == "pattern":
            for variable in declarations.names_within(node):
                self._bind(variable, (), node)
        elif role == "alias":
            alias = ".".join(declarations.defined_name(node, captures.get("name", [None])[0]))
            if (value := reference(captures["value"][0])) != (alias,):
                self.outline.bindings.append(Binding(alias, value, TOP, node.end_byte, None))
        elif role == "import":
            self._import(node)
        elif role == "base" and (base := reference(node)):
            self.outline.bases.append(self._use(base, node))
        elif role == "callee" and (callee := reference(node)):
            self.outline.calls.append(self._use(callee, node))
        elif role == "package":
            self.outline = self.outline._replace(package=".".join(reference(node)))

    def _define(self, kind: str, node: Node, parts: dict[str, Node]) -> None:
        definitions, scope = self.outline.definitions, self._frames[-1].scope
        steps = declarations.defined_name(node, parts.get("name"))
        if steps == ("default",) and "callable" in parts:
            steps = reference(field_of(parts["callable"], "name")) or steps
        if not steps or node.id in self._defined or len(self._frames) > _DEEPEST_NESTING:
            return
        self._defined.add(node.id)
        steps = reference(parts.get("owner")) + steps
        around = definitions[scope] if scope != TOP else None
        owner = steps if kind == "impl" else () if kind == "namespace" else steps[:-1]
        if kind == "function" and (owner or (around and around.kind in _HOLDS_METHODS)):
            kind = "method"
        function = parts.get("callable", node)
        is_callable = kind in CALLABLE_KINDS
        returns = field_of(function, "return_type", "result", "type") if is_callable else None
        name = steps[-1] if kind == "impl" else ".".join(steps)
        definition = Definition(
            qualified(around.name if around else "", name),
            kind,
            *declarations.lines_of(node),
            scope,
            node.start_byte,
            owner,
            reference(parts["aliased"]) if "aliased" in parts else instance_of(returns),
            declarations.parameter_count(function) if is_callable else 0,
            kind == "macro" or (kind == "function" and any(map(_is_static, node.children[:3]))),
        )
        definitions.append(definition)
        self._enter(len(definitions) - 1, node, is_callable)

    def _enter(self, scope: int, node: Node, is_local: bool) -> None:
        self._frames.append(_Frame(scope, node.start_byte, node.end_byte, is_local))

    def _call(self, node: Node) -> None:
        if self._language == "c" and self._frames[-1].scope == TOP:
            return  # C has no such call: it is a prototype that a macro hid from the grammar.
        steps = reference(node)
        if len(steps) == 1 and steps[0].startswith(MODULE):
            self.outline.imports.append(self._use(steps, node))
            return
        if steps[-1:] == (INSTANCE,) and b"_cast<" in (node.text or b"")[:20]:
            return
        callee = steps[:-1] if steps[-1:] in ((CALL,), (INSTANCE,)) else steps
        callee = callee or (UNKNOWN, callee_name(node))
        if callee[-1] and callee[-1][0] != "(":
            arguments = field_of(node, "arguments")
            use = self._use(callee, node, len(parts_of(arguments)) if arguments else 0)
            # In a chain over several lines, a call is where its arguments start.
            self.outline.calls.append(use._replace(line=(arguments or node).start_point[0] + 1))

    def _import(self, node: Node) -> None:
        for target, name, value in READERS[self._language](node):
            if target:
                self.outline.imports.append(self._use(target, node))
            if name:
                self._bind(name, value or target, node, is_import=True)

    def _assign(self, name: Reference, value: Reference, node: Node) -> None:
        definitions, scope = self.outline.definitions, self._frames[-1].scope
        if len(name) == 1:
            self._bind(name[0], value, node)
        # TypeScript's `constructor(private pool: Pool)` declares a field as well.
        is_promoted = node.type.endswith("parameter") and node.children[0].type in _FIELD_MODIFIERS
        is_field = is_promoted or (len(name) == 2 and name[0] in ("self", "this"))
        if is_field and scope != TOP:
            method = definitions[scope]
            owner = method.name.rpartition(".")[0] if method.kind == "method" else method.name
            field = Binding(qualified(owner, name[-1]), value, scope, node.end_byte, None)
            self.outline.bindings.append(field)

    def _bind(self, name: str, value: Reference, node: Node, is_import: bool = False) -> None:
        frame = self._frames[-1]
        prefix = self.outline.definitions[frame.scope].name if frame.scope != TOP else ""
        within = (frame.start, frame.end) if frame.is_local else None
        # A loop's variable is bound from the start of its body, any other after its declaration.
        body = node.child_by_field_name("body")
        offset = body.start_byte if body else node.end_byte
        if node.type == "for_in_clause":  # A comprehension uses its variable before declaring it.
            offset = frame.start
        self.outline.bindings.append(
            Binding(qualified(prefix, name), value, frame.scope, offset, within, is_import)
        )

    def _use(self, target: Reference, node: Node, arguments: int = 0) -> NameUse:
        scope = self._frames[-1].scope
        return NameUse(target, scope, node.start_byte, node.start_point[0] + 1, arguments)


def _is_static(node: Node) -> bool:
    return node.type == "storage_class_specifier" and node.text == b"static"


def _first_error(node: Node) -> int | None:
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0] + 1
