"""Whether a program may read an annotation, a docstring or the name of a local as it runs."""

import ast
import re
import symtable
import sys
from collections.abc import Sequence
from functools import cached_property

from gitmem.citations.lexing.tokens import word_set
from gitmem.citations.minor.change import WORD

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

_STANDARD = sys.stdlib_module_names | {"typing_extensions"}
_ACCESSORS = word_set("setter getter deleter")
_PROPERTIES = _ACCESSORS | {"property", "cached_property"}
_INERT_DECORATORS = _PROPERTIES | word_set(
    """staticmethod classmethod abstractmethod contextmanager asynccontextmanager wraps cache
    lru_cache total_ordering overload override final"""
)
_INERT_BASES = word_set("object ABC Generic Exception")
_TAKE_TYPES = word_set("isinstance issubclass cast super")
_CALLED_OR_TYPES = word_set("func annotation returns bases type exc cls decorator_list")
# Libraries that read the signatures of plain functions, which another file may hand to them.
_READERS = re.compile(
    r"""^\s*(?:from|import)\s+(?:fastapi|typer|pydantic|litestar|ninja|strawberry|msgspec|cython
    |numba|fire|docopt|defopt|argh|cyclopts|tyro|cmd|ply|sly|dspy|langchain|llama_index|mcp|fastmcp
    |injector|beartype|typeguard)(?![a-z])""",
    re.MULTILINE | re.VERBOSE,
)
_READS_ANNOTATIONS = re.compile(
    r"__annotat|get_type_hints|get_annotations|getfullargspec|\bsignature(?:\(| as )|singledispatch"
)
_READS_DOCSTRINGS = re.compile(r"__doc__|getdoc")
_READS_FRAMES = re.compile(
    r"\b(?:locals|vars|eval|exec|dir)\b|f_locals|_getframe|currentframe|co_varnames|\.stack\("
)


class Module:
    """A file's tree. A `scope` is the definitions around some code, outermost first."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)

    def may_read_annotations(self, scope: Sequence[Definition]) -> bool:
        if scope and isinstance(owner := scope[-1], ast.ClassDef):
            # These are fields, to a dataclass, a named tuple or a model.
            is_plain = all(_last_name(base) in _INERT_BASES for base in owner.bases)
            if not is_plain or owner.decorator_list:
                return True
        return self._reads_annotations or self._is_handed_over(scope)

    def may_read_docstring(self, scope: Sequence[Definition]) -> bool:
        is_command = bool(scope) and scope[-1].name.startswith("do_")  # The help of `cmd.Cmd`.
        return is_command or self._reads_docstrings or self._is_handed_over(scope)

    @cached_property
    def _reads_annotations(self) -> bool:
        return bool(_READERS.search(self.text) or _READS_ANNOTATIONS.search(self.text))

    @cached_property
    def _reads_docstrings(self) -> bool:
        return bool(_READERS.search(self.text) or _READS_DOCSTRINGS.search(self.text))

    def _is_handed_over(self, scope: Sequence[Definition]) -> bool:
        """Whether unknown code gets hold of the definition: as a decorator, or as an argument."""
        for one in scope:
            decorators = set(map(self._standard_name, one.decorator_list))
            if isinstance(one, ast.ClassDef):
                metaclasses = {_last_name(keyword.value) for keyword in one.keywords}
                if decorators - _INERT_DECORATORS - {"dataclass"} or metaclasses - {"ABCMeta"}:
                    return True
            elif decorators - _INERT_DECORATORS:
                return True
        if not scope or set(map(_last_name, scope[-1].decorator_list)) & _PROPERTIES:
            return False
        names = [one.name for one in scope]
        if names[-1] in ("__init__", "__new__", "__call__") and len(names) > 1:
            names.pop()
        as_names, as_attributes = self._values
        if len(names) > 1 and isinstance(scope[len(names) - 2], ast.ClassDef):
            return names[-1] in as_attributes
        return names[-1] in as_names

    def _standard_name(self, decorator: ast.expr) -> str:
        """A decorator's last name, or nothing if it is not Python's own, as `app.cache` is not."""
        name, first = _last_name(decorator), WORD.findall(ast.unparse(decorator))[:1]
        return name if name in _ACCESSORS or self._own_names.isdisjoint(first) else ""

    @cached_property
    def _own_names(self) -> set[str]:
        """The names that the file defines, or imports from outside the standard library."""
        names = set[str]()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for one in node.names:
                    source = getattr(node, "module", one.name) or ""
                    if getattr(node, "level", 0) or source.partition(".")[0] not in _STANDARD:
                        names.add(one.asname or one.name.partition(".")[0])
        for node in self.tree.body:
            if isinstance(node, Definition):
                names.add(node.name)
            elif isinstance(node, ast.Assign):
                names.update(map(_last_name, node.targets))
        return names

    @cached_property
    def _values(self) -> tuple[set[str], set[str]]:
        """The names, and the attributes, that are used other than by calling them or as types."""
        names, attributes = set[str](), set[str]()
        waiting: list[tuple[ast.AST, bool]] = [(self.tree, False)]
        while waiting:
            node, is_value = waiting.pop()
            if is_value and isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                names.add(node.id)
            elif is_value and isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                attributes.add(node.attr)
            for field, held in ast.iter_fields(node):
                children = held if isinstance(held, list) else [held]
                are_values = _holds_values(node, field, is_value)
                waiting += [(one, are_values) for one in children if isinstance(one, ast.AST)]
        return names, attributes


def _holds_values(node: ast.AST, field: str, is_value: bool) -> bool:
    """Whether what stands in this field of a node may be handed on."""
    if isinstance(node, ast.Tuple | ast.BinOp):  # As in `except (A, B)` and `A | None`.
        return is_value
    if isinstance(node, ast.Call) and field == "args":
        return _last_name(node) not in _TAKE_TYPES
    return field not in _CALLED_OR_TYPES and not isinstance(node, ast.Attribute | ast.Subscript)


def is_inert(annotation: ast.expr) -> bool:
    """Whether an annotation only names types. `Annotated` and calls are for run time."""
    acts = (ast.Call, ast.NamedExpr, ast.Lambda, ast.Await, ast.Yield, ast.YieldFrom)
    has_metadata = "Annotated" in ast.unparse(annotation)
    return not (has_metadata or any(isinstance(node, acts) for node in ast.walk(annotation)))


def has_marker_defaults(function: Function) -> bool:
    """Whether a default is a call, as `Depends(...)` and `Option(...)` are."""
    defaults = (*function.args.defaults, *function.args.kw_defaults)
    return any(isinstance(default, ast.Call) for default in defaults)


def variables_of(function: Function) -> tuple[set[str], set[str]]:
    """All variables of a function and of those within it; and those that nothing knows by name."""
    text = ast.unparse(function)
    own, others = set[str](), set[str]()
    tables = [symtable.symtable(text, "<cited>", "exec")]
    for table in tables:  # This goes on into what it appends.
        tables += table.get_children()
        for one in table.get_symbols():
            is_variable = not (one.is_parameter() or one.is_imported() or one.is_namespace())
            is_own = isinstance(table, symtable.Function) and is_variable and not one.is_global()
            (own if is_own else others).add(one.get_name())
    if _READS_FRAMES.search(text):
        return own | others, set()
    # Any string but a docstring may name a variable, as in pandas' `query("a > @limit")`.
    nodes = list(ast.walk(function))
    unused = {one.value for one in nodes if isinstance(one, ast.Expr)}
    strings = (one.value for one in nodes if isinstance(one, ast.Constant) and one not in unused)
    quoted = set(WORD.findall(" ".join(map(str, strings))))
    # Python and its tools give meaning to names with two underscores: `__class__`, `_Cart__total`.
    return own | others, {name for name in own - others - quoted if "__" not in name}


def _last_name(node: ast.expr) -> str:
    """`wraps` for `functools.wraps(f)`, and `Generic` for `Generic[T]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
