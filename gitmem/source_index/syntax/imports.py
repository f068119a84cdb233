"""Reads each language's import statements as references and the names that they bind."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from gitmem.source_index.syntax.outline import EVERYTHING, MODULE, Reference
from gitmem.source_index.syntax.references import (
    field_of,
    module_step,
    parts_of,
    reference,
    text_of,
)


class ImportedName(NamedTuple):
    """An import of `target` that binds `name` to `value`, or with no `value` to the target.

    `import a.b` targets the module `a.b`, but binds `a` to the module `a`.
    """

    target: Reference
    name: str | None
    value: Reference | None = None


def _python(node: Node) -> Iterator[ImportedName]:
    module = field_of(node, "module_name")
    source = module and MODULE + "".join(text_of(module).split())
    names = node.children_by_field_name("name")
    if source and not names:
        yield ImportedName((source,), EVERYTHING)
    for name in names:
        alias = field_of(name, "alias")
        if steps := reference(field_of(name, "name") or name):
            target = (source, *steps) if source else (MODULE + ".".join(steps),)
            bound = target if source or alias else (MODULE + steps[0],)
            yield ImportedName(target, text_of(alias) if alias else steps[0], bound)


def _ecmascript(node: Node) -> Iterator[ImportedName]:
    literal = field_of(node, "source")
    source = (module_step(literal),) if literal else ()
    waiting = parts_of(node)
    if node.type == "export_statement" and all(part == literal for part in waiting):
        yield ImportedName(source, EVERYTHING)
    elif source:
        yield ImportedName(source, None)
    while waiting:
        part = waiting.pop()
        if part.type == "identifier":
            yield ImportedName((), text_of(part), (*source, "default"))
        elif part.type in ("namespace_import", "namespace_export"):
            yield from (ImportedName((), text_of(name), source) for name in parts_of(part))
        elif part.type == "import_require_clause" and (required := field_of(part, "source")):
            yield ImportedName((module_step(required),), text_of(parts_of(part)[0]))
        elif part.type.endswith("_specifier") and (name := field_of(part, "name")):
            alias = field_of(part, "alias")
            if source or alias:
                yield ImportedName((), text_of(alias or name), (*source, text_of(name)))
        elif part.type in ("import_clause", "named_imports", "export_clause"):
            waiting += parts_of(part)


def _go(node: Node) -> Iterator[ImportedName]:
    if path := field_of(node, "path"):
        step, alias = module_step(path), field_of(node, "name")
        last = re.sub(r"[./]v\d+$", "", step[1:]).rpartition("/")[2]
        name = text_of(alias) if alias else last.removeprefix("go-").replace("-", "")
        yield ImportedName((step,), EVERYTHING if name == "." else name)


def _rust(node: Node) -> Iterator[ImportedName]:
    if node.type == "mod_item":
        for name in reference(field_of(node, "name")):
            yield ImportedName((MODULE + name,), name)
        return
    arguments = node.children_by_field_name("argument")
    waiting: list[tuple[Reference, Node]] = [((), one) for one in arguments]
    while waiting:
        prefix, part = waiting.pop()
        if part.type == "use_list":
            waiting += [(prefix, inner) for inner in parts_of(part)]
        elif part.type == "scoped_use_list":
            path: Reference = prefix + reference(field_of(part, "path"))
            waiting += [(path, inner) for inner in part.children_by_field_name("list")]
        elif part.type == "use_wildcard":
            yield ImportedName(sum(map(reference, parts_of(part)), prefix), EVERYTHING)
        elif target := prefix + reference(field_of(part, "path") if "_as_" in part.type else part):
            target = target[:-1] if prefix and target[-1] == "self" else target
            yield ImportedName(target, (reference(field_of(part, "alias")) or target)[-1])


def _java(node: Node) -> Iterator[ImportedName]:
    parts = parts_of(node)
    if steps := parts and reference(parts[0]):
        yield ImportedName((MODULE, *steps), EVERYTHING if parts[1:] else steps[-1])


def _c(node: Node) -> Iterator[ImportedName]:
    if path := field_of(node, "path"):
        yield ImportedName((module_step(path),), None)
    elif steps := sum(map(reference, parts_of(node)), ()):  # C++'s `using`
        is_namespace = any(child.type == "namespace" for child in node.children)
        yield ImportedName((), EVERYTHING if is_namespace else steps[-1], steps)


READERS: dict[str, Callable[[Node], Iterator[ImportedName]]] = {
    "python": _python,
    "javascript": _ecmascript,
    "typescript": _ecmascript,
    "go": _go,
    "rust": _rust,
    "java": _java,
    "c": _c,
    "cpp": _c,
}
