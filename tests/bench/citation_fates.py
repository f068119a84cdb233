"""What became of the functions of other languages than Python, by their syntax trees.

The rows are those of `../shared/tools/citation_truth.py`. tree-sitter is the judge here, and has
no part in what is judged.
"""

import ast
import re
import warnings
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

GRAMMARS = {
    **dict.fromkeys((".js", ".jsx", ".mjs"), ("javascript", "language")),
    ".ts": ("typescript", "language_typescript"),
    ".tsx": ("typescript", "language_tsx"),
    **{f".{name}": (name, "language") for name in ("go", "java", "c", "cpp")},
    ".rs": ("rust", "language"),
}
FUNCTIONS = {
    *("function_declaration", "function_expression", "method_definition", "function_item"),
    *("method_declaration", "constructor_declaration", "function_definition", "arrow_function"),
}
WRAPPERS = ("parenthesized_expression", "parenthesized_type", "formal_parameters")
LITERALS = ("string", "string_literal", "raw_string_literal", "interpreted_string_literal")


class Function(NamedTuple):
    name: str
    place: str
    text: str
    tree: str


@cache
def parser_for(suffix):
    from tree_sitter import Language, Parser

    grammar, function = GRAMMARS[suffix]
    return Parser(Language(getattr(import_module(f"tree_sitter_{grammar}"), function)()))


def parsed(path, data=None):
    return parser_for(path.suffix).parse(path.read_bytes() if data is None else data).root_node


def shape(node):
    """The tree without what a formatter may alter."""
    if "comment" in node.type or node.type in (",", ";", "(", ")", "empty_statement"):
        return ""
    if node.type in LITERALS:
        return re.sub(r"""\\(['"])""", r"\1", node.text.decode(errors="replace")[1:-1]) + " "
    if not node.children:
        return "".join(word + " " for word in node.text.decode(errors="replace").lower().split())
    inside = "".join(map(shape, node.children))
    return inside if node.type in WRAPPERS or not inside else f"[{inside}]"


def descendants(node):
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def statement_of(node):
    """The whole of `export const f = () => {}`, as that is what fills the cited lines."""
    holders = ("variable_declarator", "assignment_expression", "pair", "expression_statement")
    holders += ("lexical_declaration", "variable_declaration", "export_statement")
    while node.parent.type in holders:
        node = node.parent
    return node


def functions(folder, whole_lines=True):
    for path in sorted(Path(folder).rglob("*")):
        if path.suffix not in GRAMMARS or ".min." in path.name or (root := parsed(path)).has_error:
            continue
        lines = path.read_bytes().split(b"\n")
        for node in (statement_of(one) for one in descendants(root) if one.type in FUNCTIONS):
            (first, start), (last, end) = node.start_point, node.end_point
            if whole_lines and (lines[first][:start].strip() or lines[last][end:].strip(b" ,;\r")):
                continue
            head = re.sub(rb"@\w+(\(.*\))?", b"", node.text).partition(b"(")[0]
            name = [b"", *re.findall(rb"\w+", head.replace(b"function", b""))][-1].decode()
            place = f"{path.relative_to(folder)}#L{first + 1}-L{last + 1}"
            text = b"\n".join(lines[first : last + 1]).decode(errors="replace")
            yield Function(name, place, text, shape(node))


def fates(old, new):
    before, after = list(functions(old)), defaultdict(list)
    names = set()
    for function in functions(new, whole_lines=False):
        after[function.tree].append(function)
        names.add(function.name)
    counts = Counter(function.tree for function in before)
    for function in before:
        if function.name and function.text.count("\n") >= 3 and counts[function.tree] == 1:
            equal = after[function.tree]
            if equal:
                is_same = any(other.text == function.text for other in equal)
                fate = "same" if is_same else "reformatted"
            else:
                fate = "changed" if function.name in names else "gone"
            yield {"cite": function.place, "fate": fate, "now": [other.place for other in equal]}


def tree_of(path, data):
    """What the code means, or None if it does not parse."""
    if path.suffix != ".py":
        root = parsed(path, data)
        return None if root.has_error else shape(root)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(data))
    except SyntaxError:
        return None


def formatted(old, new):
    """A formatter changes no function, so each is its own successor, whatever its tree."""
    before, after = defaultdict(list), defaultdict(list)
    for folder, files in ((old, before), (new, after)):
        for function in functions(folder):
            files[function.place.partition("#")[0], function.name].append(function)
    for key, own in before.items():
        for was, now in zip(own, after[key], strict=False) if len(own) == len(after[key]) else ():
            if was.name and was.text.count("\n") >= 3:
                fate = "same" if was.text == now.text else "reformatted"
                yield {"cite": was.place, "fate": fate, "now": [now.place]}


def python_functions(file):
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return [(one.lineno, one.end_lineno) for one in nodes if isinstance(one, ast.FunctionDef)]
