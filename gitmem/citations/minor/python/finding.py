"""Finds the counterpart of pinned code, and where it stands if it differs only in minor ways.

Whole statements of a module or class are compared, so cited lines stand or fall with their
function. Counterparts are found by name: a guess could be a copy.
"""

import ast
import keyword
import re
import warnings
from functools import lru_cache
from typing import Any

from gitmem.citations.lexing.python import STRING
from gitmem.citations.matching import CodePlace, padded, whole_file
from gitmem.citations.minor.change import MinorChange
from gitmem.citations.minor.python.comparing import Comparison, Differs
from gitmem.citations.minor.python.run_time import Definition, Module
from gitmem.citations.old_code import OldCode
from gitmem.citations.pins import FILE, Pin
from gitmem.citations.source_file import SourceFile

_KEYWORDS = frozenset(keyword.kwlist) - {"None", "True", "False"}
_WORDS = re.compile(rf"(\w++)|\#[^\n]*+|{STRING}", re.DOTALL)


def minor_change(
    pin: Pin, old: OldCode, file: SourceFile, guess: tuple[int, int]
) -> MinorChange | None:
    if file.path.endswith(".pyi"):  # Its annotations are all that it says.
        return None
    if pin.is_whole_symbol and _skeleton(*old) != _skeleton(file, *guess):
        return None  # Most changes end here, and neither file is parsed.
    try:
        with warnings.catch_warnings(action="ignore"):
            comparison = _compared(pin, old, _module(old.file.text), _module(file.text))
    except (Differs, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    place = whole_file(file) if pin.kind == FILE else _place(pin, old, comparison, file)
    if not (place and comparison.words) or _directives(*old) != _directives(file, *place[1:3]):
        return None
    return MinorChange(place, comparison.words)


def _directives(file: SourceFile, first: int, last: int) -> list[str]:
    return [mark for mark in file.marks("python").between(first, last) if mark.startswith("#")]


@lru_cache(maxsize=8)
def _module(text: str) -> Module:
    return Module(text)


def _skeleton(file: SourceFile, first: int, last: int) -> list[str]:
    """The keywords and numbers of these lines, which a minor change leaves as they are."""
    words = _WORDS.findall("\n".join(file.lines[max(first - 1, 0) : last]))
    return [word for word in words if word in _KEYWORDS or word[:1].isdigit()]


def _compared(pin: Pin, old: OldCode, before: Module, after: Module) -> Comparison:
    comparison = Comparison(before, after)
    if pin.kind == FILE:
        comparison.compare(before.tree, after.tree, ([], []))
        return comparison
    scopes: tuple[list[Definition], list[Definition]] = [], []
    old_body, new_body = before.tree.body, after.tree.body
    while True:
        cited = [one for one in old_body if _top(one) <= old.last and old.first <= _bottom(one)]
        counterparts = _counterparts(cited, old_body, new_body)
        was, now = cited[0], counterparts[0]
        if not (isinstance(was, ast.ClassDef) and isinstance(now, ast.ClassDef)):
            break
        if len(cited) > 1 or old.first < _top(was.body[0]):
            break
        scopes[0].append(was)
        scopes[1].append(now)
        old_body, new_body = was.body, now.body
    comparison.compare(cited, counterparts, scopes)
    return comparison


def _counterparts(
    cited: list[ast.stmt], old_body: list[ast.stmt], new_body: list[ast.stmt]
) -> list[ast.stmt]:
    """As many statements of the new body, placed by the first of the cited that has a name."""
    named = next(filter(_name, cited), None)
    if named is None:
        raise Differs
    was, now = (
        [one for one in body if _name(one) == _name(named)] for body in (old_body, new_body)
    )
    if len(was) != len(now):
        raise Differs
    start = new_body.index(now[was.index(named)]) - cited.index(named)
    if start < 0:
        raise Differs
    return new_body[start : start + len(cited)]


def _name(node: ast.stmt) -> str:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    return node.name if isinstance(node, Definition) else ""


def _top(node: Any) -> int:
    return int(min(one.lineno for one in (node, *getattr(node, "decorator_list", ()))))


def _bottom(node: Any) -> int:
    return int(node.end_lineno)


def _place(pin: Pin, old: OldCode, comparison: Comparison, file: SourceFile) -> CodePlace | None:
    """Where the nodes that start or end on the cited lines now are."""
    cited = range(old.first, old.last + 1)
    starting = [now for was, now in comparison.pairs if was.lineno in cited]
    if all(isinstance(one, ast.Expr) for one in starting):
        return None  # Only a docstring was cited, so the memory is about it.
    lines = [one.lineno for one in starting]
    lines += [now.end_lineno for was, now in comparison.pairs if was.end_lineno in cited]
    first, last = min(lines), max(lines)
    lexed = file.lexed(pin.language)
    span = lexed.span_of(first, last)
    is_in_symbol = pin.parts > 1 or lexed.around(span).name == pin.symbol
    return CodePlace(file.path, *padded(pin, lexed, span), pin.symbol) if is_in_symbol else None
